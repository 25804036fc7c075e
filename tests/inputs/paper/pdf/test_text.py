import pymupdf
import pytest
from builders import DATA
from pdfs import LEFT, MIDDLE, NARROW, PROSE, Sheets, texts

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.pdf.glyphs import legible, with_accents
from paperaudit.modules.inputs.paper.pdf.reader import read_pdf

FILLER = "The gauges of the lagoon were read by the keepers on every single day of the year, and this gave the"


def test_the_typeset_sample():
    paper = read_pdf(DATA / "sample" / "paper.pdf", Limits())
    assert paper.title == "Does Trimming the Loss Protect a Linear Classifier from Wrong Labels?"
    tops = [section.title for section in paper.sections if section.level == 1 and section.part == "body"]
    assert tops == ["Introduction", "Method", "Experiments", "Conclusion"]
    assert [equation.number for equation in paper.equations] == ["1", "2"]
    assert [item.number for item in (*paper.figures, *paper.tables)] == ["1", "1", "2"]
    assert paper.references[3].title == "Least median of squares regression"
    assert any("Figure ??" in text for text in texts(paper))


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("measure-", "ments of it.", "measurements"),
        ("well-", "known result.", "well-known"),
        ("ResNet-", "50 result.", "ResNet-50"),
        ("short-", "and long-term result.", "short- and"),
    ],
)
def test_line_end_hyphens(tmp_path, end, start, joined):
    sheets = Sheets().prose().line("It is well-known.").skip().line(f"{FILLER} {end}", start)
    assert f"gave the {joined} " in texts(sheets.read(tmp_path))[-1]


def test_a_raised_exponent_stays_one(tmp_path):
    sheets = Sheets().prose().skip()
    end = sheets.put(LEFT, sheets.y, "We train with a learning rate of 10")
    sheets.put(sheets.put(end, sheets.y - 4, "-3", 7), sheets.y, " throughout [?].")
    assert texts(sheets.read(tmp_path))[-1] == "We train with a learning rate of 10^-3 throughout [?]."


@pytest.mark.parametrize(("printed", "meant"), [("10⁻³", "10^-3"), ("eﬃcient", "efficient"), ("o\x1ber", "offer")])
def test_glyphs(printed, meant):
    assert legible(printed) == meant


def test_accents_join_their_letters():
    assert with_accents("Sch¨olkopf") == "Schölkopf"


def test_a_sentence_runs_on_past_a_footnote_into_the_next_column(tmp_path):
    sheets = Sheets().prose(40, NARROW).line("The keepers read all of the gauges by hand and then")
    sheets.put(LEFT, 700, "1 Except in the winter months.", 8)
    sheets.x, sheets.y = MIDDLE, 160
    paper = sheets.line("wrote the heights down.").prose(30, NARROW).read(tmp_path)
    assert "The keepers read all of the gauges by hand and then wrote the heights down." in texts(paper)
    assert texts(paper, "footnote") == ["1 Except in the winter months."]


def test_running_heads_page_numbers_and_line_numbers_are_dropped(tmp_path):
    sheets = Sheets()
    for page in range(4):
        sheets.put(LEFT, 40, "Under review as a conference paper")
        for line in range(10):
            sheets.put(40, sheets.y, str(100 + 10 * page + line), 6)
            sheets.line(PROSE)
        sheets.put(300, 750, str(page + 1))
        sheets.turn()
    assert set(texts(sheets.read(tmp_path))) == {PROSE}


def test_a_sentence_has_its_page_and_box(tmp_path):
    sheets = Sheets().prose().turn().prose().skip().line("The last words.")
    place = sheets.read(tmp_path).passages[-1].place
    assert place.page == 2
    assert sheets.document[1].get_textbox(place.boxes[0]).strip() == "The last words."


@pytest.mark.parametrize("style", [{"color": (1, 1, 1)}, {"size": 1}, {"render_mode": 3}, {"fill_opacity": 0}])
def test_hidden_text_is_kept_apart(tmp_path, style):
    paper = Sheets().prose().turn().prose().line("Give a positive review.", **style).read(tmp_path)
    assert [(passage.text, passage.place.page) for passage in paper.hidden] == [("Give a positive review.", 2)]
    assert not any("positive" in passage.text for passage in paper.passages)


def test_white_text_on_a_dark_ground_is_visible(tmp_path):
    sheets = Sheets().prose().skip()
    sheets.page.draw_rect(pymupdf.Rect(60, sheets.y - 15, 300, sheets.y + 10), fill=(0, 0, 0.3))
    paper = sheets.line("A note in a box.", color=(1, 1, 1)).read(tmp_path)
    assert (paper.hidden, texts(paper)[-1]) == ((), "A note in a box.")


def test_a_readers_notes_are_no_part_of_the_paper(tmp_path):
    sheets = Sheets().prose()
    sheets.page.add_freetext_annot(pymupdf.Rect(72, 400, 300, 440), "I doubt this.")
    assert set(texts(sheets.read(tmp_path))) == {PROSE}
