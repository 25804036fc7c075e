"""A table is a grid with spans in the record, the prompt, the page and the index of its cells."""

import pymupdf
from pdfs import Sheets

from paperaudit.modules.checks.shared.cells import result_cells
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.results.report.html.grids import shown_rows
from paperaudit.modules.results.report.html.marks import segments

LATEX = r"""\documentclass{article}\begin{document}\section{Results}
\begin{table}\caption{Scores.}\begin{tabular}{llcccc}\hlineB{4}
 & & \multicolumn{2}{c}{Moths} & \multicolumn{2}{c}{Ferns} \\ \cmidrule(lr){3-4} \cmidrule(lr){5-6}
Size & Method & Acc. (\%) & Error & Acc. (\%) & Time (s) \\ \Xhline{2\arrayrulewidth}
\multirow{2}{*}{Small} & Forest & & 7.5 & 95.2 & 3.0 \\
 & LeafNet (ours) & \textbf{80.1} $\pm$ 0.2 & 6.1 & 96.0 & 4.5 \\ \clineB{1-6}{2}
 & Forest & 81.0 & 5.5 & 95.9 & 7.0 \\
\multirow{-2}{*}{Large} & LeafNet (ours) & 83.3 & 5.1 & 97.0 & 8.5 \\ \hlineB{4}
\end{tabular}\end{table}\end{document}"""


def read(folder, text=LATEX, name="paper.tex"):
    (folder / name).write_text(text, encoding="utf-8")
    return read_paper(str(folder / name), Limits())


def test_each_cell_knows_its_headings_metric_and_unit(tmp_path):
    cells = {cell.number.text: cell for cell in result_cells(read(tmp_path))}
    ours, other = cells["80.1"], cells["7.0"]
    assert ours.headings == ("Small", "LeafNet (ours)", "Moths", "Acc. (%)")
    assert (ours.metric, ours.unit, ours.direction, ours.spread.text) == ("accuracy", "%", "higher", "0.2")
    assert ours.ours and ours.bold and not other.ours and ours.block != other.block
    assert (other.headings, other.unit, other.direction) == (("Large", "Forest", "Ferns", "Time (s)"), "s", "lower")


def test_the_prompt_keeps_every_column_and_its_rows_can_be_quoted(tmp_path):
    paper = read(tmp_path)
    rows = [line for line in paper_text(paper).splitlines() if line.startswith("|")]
    assert len(rows) == 6  # no rule has left a row
    assert rows[0] == "|  |  | Moths | < | Ferns | < |"
    assert rows[2] == "| Small | Forest |  | 7.5 | 95.2 | 3.0 |"
    assert rows[5].startswith("| ^ | LeafNet")
    assert PaperAnchors(paper).find(rows[2]).quote == "Small | Forest | | 7.5 | 95.2 | 3.0"


def test_a_table_needs_no_caption(tmp_path):
    paper = read(tmp_path, "# Leaves\n\n| Method | A | B |\n|-|-|-|\n| Forest | | 71.5 |\n", "paper.md")
    assert [cell.headings for cell in result_cells(paper)] == [("Forest", "B")]


def test_the_page_marks_cells_also_of_a_paper_stored_without_empty_cells_in_its_text(tmp_path):
    stored = read(tmp_path).model_dump(exclude_defaults=True)
    for passage in stored["passages"]:
        passage["text"] = passage["text"].replace("| |", "|")
    paper = Paper.model_validate(stored)
    row = paper.tables[0].rows[2].passage
    finding = Rule("consistency", "x", "warning", 0.3).finding("", "", "", PaperAnchors(paper).find("Forest | 7.5"))
    shown = shown_rows(paper, segments(paper, [finding]))
    marked = [[part.text for part in parts if part.marks] for _, parts in shown[row].cells]
    assert marked == [[], ["Forest"], [], ["7.5"], [], []]
    assert (shown[row].cells[0][0].rows, len(shown[row + 1].cells)) == (2, 5)


def test_spans_are_read_from_where_a_pdf_sets_its_headings(tmp_path):
    sheets = Sheets().prose().skip().line("Table 1: Scores.").skip(8)
    rows = [
        {245: "Moths", 365: "Ferns"},
        {140: "Method", 220: "Acc.", 280: "Error", 340: "Acc.", 400: "Error"},
        {140: "Linear", 220: "61.2", 280: "9.1", 340: "70.3", 400: "8.2"},
        {72: "Small", 140: "Forest", 220: "66.9", 280: "7.5", 340: "74.8", 400: "6.4"},
        {140: "Ours", 220: "70.4", 280: "6.1", 340: "79.5", 400: "5.5"},
        {72: "Large", 140: "Ours", 220: "72.4", 280: "5.1", 340: "80.5", 400: "4.5"},
    ]
    for at, row in enumerate(rows):
        if at in (2, 5):
            sheets.page.draw_line(pymupdf.Point(70, sheets.y - 10), pymupdf.Point(430, sheets.y - 10))
        for x, text in row.items():
            sheets.put(x, sheets.y, text)
        sheets.skip(14)
    cells = {cell.number.text: cell for cell in result_cells(sheets.skip(20).prose().read(tmp_path))}
    assert cells["9.1"].headings == ("Small", "Linear", "Moths", "Error")
    assert cells["80.5"].headings == ("Large", "Ours", "Ferns", "Acc.")
