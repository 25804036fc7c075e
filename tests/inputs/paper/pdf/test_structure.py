import pytest
from pdfs import LEFT, RIGHT, Sheets, texts


def test_an_appendix_follows_the_references(tmp_path):
    sheets = Sheets().prose().heading("2 Method").prose().heading("2.1 Gauges").prose().heading("References")
    sheets.line("[1] Ann Marsh. Tides of", "lagoons. In Ocean, 2019.", "[2] Bo Reed. Salt water. Nature, 2001.")
    paper = sheets.turn().heading("A. Proofs").prose().read(tmp_path)
    assert [(section.number, section.level, section.part) for section in paper.sections] == [
        ("1", 1, "body"),
        ("2", 1, "body"),
        ("2.1", 2, "body"),
        ("", 1, "back"),
        ("A", 1, "appendix"),
    ]
    assert [reference.title for reference in paper.references] == ["Tides of lagoons", "Salt water"]
    assert [paper.passages[reference.passage].kind for reference in paper.references] == ["reference"] * 2


def test_an_entry_in_italics_does_not_end_the_references(tmp_path):
    sheets = Sheets().prose().heading("2 Method").prose().heading("References")
    sheets.line("A. Marsh. Tides of lagoons. In Ocean, 2019.").skip()
    sheets.page.insert_text((LEFT, sheets.y), "D. Reed. Foundations of Salt Water, 2010.", fontsize=10, fontname="tiit")
    paper = sheets.skip(26).line("J. Vale. Wind and dunes. Nature, 2001.").read(tmp_path)
    assert [reference.year for reference in paper.references] == [2019, 2010, 2001]


def test_an_authors_initial_opens_no_appendix(tmp_path):
    paper = Sheets(author="A. Marsh").prose().heading("2 Method").prose().read(tmp_path)
    assert [section.title for section in paper.sections] == ["Introduction", "Method"]


def test_table_cells_line_up_and_know_their_weight(tmp_path):
    rows = [["Model", "Dev", "Test"], ["Base", "", "80.1"], ["Ours", "88.0", "*91.2"]]
    paper = Sheets().prose().table("Table 1: Accuracy.", rows).prose().read(tmp_path)
    (table,) = paper.tables
    assert [["*" * cell.bold + cell.text for cell in row.cells] for row in table.rows] == rows
    assert paper.passages[table.passage].text == "Table 1: Accuracy."
    assert paper.passages[table.rows[2].passage].text == "Ours | 88.0 | 91.2"


def test_a_label_of_several_lines_stays_in_its_row(tmp_path):
    rows = [["Model", "Dev", "Test"], ["Base,\nrandom\nstart", "79.5", "80.1"], ["Ours", "88.0", "91.2"], ["tuned"]]
    rows += [["Base", "81.0", "82.3"]]
    paper = Sheets().prose().table("Table 1: Accuracy.", rows).prose().read(tmp_path)
    assert texts(paper, "row")[1:4] == ["Base, random start | 79.5 | 80.1", "Ours | 88.0 | 91.2", "tuned | |"]


@pytest.mark.parametrize("caption", ["Figure 1: Heights.", "Figure 1. Heights.", "Fig. 1. Heights."])
def test_a_figure_owns_its_labels(tmp_path, caption):
    paper = Sheets().prose().figure(caption).prose().read(tmp_path)
    (figure,) = paper.figures
    assert (figure.number, paper.passages[figure.passage].text) == ("1", caption)
    assert figure.bbox[2] - figure.bbox[0] == pytest.approx(300, abs=3)
    assert not any("cm" in text for text in texts(paper))


@pytest.mark.parametrize("opening", ["Figure 1. It is so.", "Figure 1 shows it."])
def test_a_mention_at_the_top_of_a_page_is_no_caption(tmp_path, opening):
    paper = Sheets().prose().figure("Figure 1: Heights.").prose().turn().line(opening).prose().read(tmp_path)
    assert [figure.page for figure in paper.figures] == [1]


@pytest.mark.parametrize("parts", [[(260, "y = a + b"), (RIGHT - 50, "(3)")], [(LEFT, "(3)"), (260, "y = a + b")]])
def test_an_equation_has_its_number_on_either_side(tmp_path, parts):
    sheets = Sheets().prose().skip()
    for x, text in parts:
        sheets.put(x, sheets.y, text)
    paper = sheets.skip(26).prose().read(tmp_path)
    (equation,) = paper.equations
    assert equation.number == "3"
    assert "y = a + b" in paper.passages[equation.passage].text


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_sideways_table_is_read_and_placed_as_it_is_displayed(tmp_path, turn):
    wide = Sheets().turn().table("Table 1: Heights at all of the gauges.", [["Gauge", "10.5", "11.5"]] * 4)
    sheets = Sheets().prose().turn()
    sheets.page.show_pdf_page(sheets.page.rect, wide.document, 1, rotate=turn)
    paper = sheets.read(tmp_path)
    (table,) = paper.tables
    assert (len(table.rows), paper.pages[1].width) == (4, 612)
    assert sheets.page.get_textbox(paper.passages[table.passage].place.boxes[0]).strip() == table.caption
    assert sheets.page.get_textbox(table.bbox).count("Gauge") == 4


def test_a_title_in_small_capitals_ends_in_part_of_a_word(tmp_path):
    sheets = Sheets().prose()
    x = LEFT
    for text, size in (("T", 20), ("IDAL ", 16), ("M", 20), ("OD", 16), ("-", 20)):
        x = sheets.put(x, 40, text, size)
    sheets.put(LEFT, 62, "ELS", 16)
    assert sheets.read(tmp_path).title == "TIDAL MODELS"


def test_the_contents_and_the_authors_open_no_section(tmp_path):
    sheets = Sheets().prose().heading("2 Method").prose().skip()
    x = LEFT
    for name, mark in (("Ann Marsh", "1"), (" and Bo Reed", "2")):
        x = sheets.put(sheets.put(x, sheets.y, name, 12, bold=True), sheets.y - 4, mark, 8, bold=True)
    sheets.skip(30)
    sheets.put(LEFT, sheets.y, "References", 12, bold=True)
    sheets.put(RIGHT - 12, sheets.y, "21", 12, bold=True)
    paper = sheets.skip(30).prose().read(tmp_path)
    assert [section.title for section in paper.sections] == ["Introduction", "Method"]


def test_short_indented_lines_continue_their_reference(tmp_path):
    sheets = Sheets().prose(20).heading("References")
    for year in range(2001, 2007):
        sheets.line(f"Marsh, A. ({year}). Tides of shallow lagoons and the gauges that record their height. Journal of")
        sheets.put(LEFT + 15, sheets.y, "Coastal Research, 18(3), 91-93. Ocean Press" + ", Venice" * (year % 4))
        sheets.skip(12)
    assert [reference.year for reference in sheets.read(tmp_path).references] == list(range(2001, 2007))


def test_a_sideways_table_on_an_upright_page_is_named_as_unread(tmp_path):
    sheets = Sheets().prose(12)
    for at, text in enumerate(["Table 2: Heights.", "North 1.5 2.5", "South 3.5 4.5"]):
        sheets.put(100 + 14 * at, 600, text, rotate=90)
    paper = sheets.read(tmp_path)
    assert [part.part for part in paper.unread] == ["Table 2 on page 1"]
    assert not paper.is_whole


def test_a_tight_heading_does_not_end_its_table(tmp_path):
    sheets = Sheets().prose().skip().line("Table 1: Heights.").skip(8)
    x = 110
    for word in ["Station", "Spring height", "Neap height", "Winter surge", "Summer surge", "Yearly mean"]:
        x = sheets.put(x, sheets.y, word) + 11
    for row in ("North", "South"):
        sheets.skip(12)
        for at, text in enumerate([row, "1.5", "2.5", "3.5", "4.5", "5.5"]):
            sheets.put(110 + 60 * at, sheets.y, text)
    assert len(sheets.skip(30).prose().read(tmp_path).tables[0].rows) == 3


def test_a_title_whose_second_line_is_smaller_is_whole(tmp_path):
    sheets = Sheets()
    sheets.document.delete_page(0)
    sheets.turn().line("Tides of Shallow Lagoons:", size=17, bold=True).line("A Study of Six Gauges", size=14)
    paper = sheets.skip().line("Ida Moss").heading("1 Introduction").prose().read(tmp_path)
    assert paper.title == "Tides of Shallow Lagoons: A Study of Six Gauges"
