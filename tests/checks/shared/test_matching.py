import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paperaudit.modules.checks.shared.matching.match import match
from paperaudit.modules.checks.shared.matching.outputs import Output, data_of
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.reader import read_paper

ROWS = {"Wine": (0.9412, 0.6083, 0.2217), "Iris": (0.8871, 0.7342, 0.3159), "Yeast": (0.7534, 0.4127, 0.5268)}
COLUMNS = ("AUC", "Recall", "Loss")
RECORDS = {name.lower(): dict(zip(("auc", "recall", "loss"), row, strict=True)) for name, row in ROWS.items()}


def each(form):
    return "".join(form.format(name.lower(), *row) for name, row in ROWS.items())


def notebook(kind, text):
    output = {"output_type": "execute_result", "data": {kind: text.splitlines(keepends=True)}}
    return json.dumps({"cells": [{"cell_type": "code", "outputs": [output], "source": ["x = 0.7342"]}]}, indent=1)


SPACED = "          auc  recall    loss\n" + each("{:<6} {}  {}  {}\n")
PAGE = "<table>\n<tr><th></th><th>auc</th><th>recall</th><th>loss</th></tr>\n"
PAGE += each("<tr><th>{}</th>\n<td>{}</td>\n<td>{}</td>\n<td><b>{}</b></td></tr>\n") + "</table>"
LAYOUTS = {
    "spaced": {"run.log": SPACED},
    "named": {"run.log": each("{} auc: {}, recall: {}, loss: {}\n")},
    "bare": {"run.log": each("{} {} {} {}\n")},
    "sections": {"run.log": each("== {} ==\nepoch 1 done\nauc = {}\nrecall = {}\nloss = {}\n\n")},
    "csv": {"r.csv": "data,auc,recall,loss\n" + each("{},{},{},{}\n")},
    "semicolons": {"r.csv": "data;auc;recall;loss\n" + each('"{}";{};{};{}\n')},
    "long": {"r.csv": "data,metric,value\n" + each("{0},auc,{1}\n{0},recall,{2}\n{0},loss,{3}\n")},
    "transposed": {
        "r.tsv": "\twine\tiris\tyeast\n"
        + "".join("\t".join(map(str, row)) + "\n" for row in zip(COLUMNS, *ROWS.values(), strict=True))
    },
    "json": {"r.json": json.dumps(RECORDS, indent=1)},
    "records": {"r.jsonl": "\n".join(json.dumps({"data": name} | row) for name, row in RECORDS.items())},
    "files": {f"{name}/scores.json": json.dumps(row) for name, row in RECORDS.items()},
    "latex": {"t.tex": "& AUC & Recall & Loss \\\\\n\\midrule\n" + each("{} & \\textbf{{{}}} & ${}$ & {} \\\\\n")},
    "markdown": {"r.md": "| | auc | recall | loss |\n|---|---|---|---|\n" + each("| {} | {} | {} | {} |\n")},
    "knitted": {"r.md": "".join(f"## {line}\n" for line in SPACED.splitlines())},
    "html": {"r.html": PAGE},
    "notebook": {"n.ipynb": notebook("text/plain", SPACED)},
    "frame": {"n.ipynb": notebook("text/html", PAGE)},
}


def paper_of(folder, text):
    (file := folder / "paper.md").write_text(f"# A study\n\n## Results\n\n{text}\n")
    return read_paper(str(file), Limits())


def table(rows=ROWS, form="{:.3f}", factor=1):
    lines = [f"| {name} | {' | '.join(form.format(value * factor) for value in row)} |" for name, row in rows.items()]
    return "\n".join(["Table 1: Scores.", "", f"| Data | {' | '.join(COLUMNS)} |", "|---|---|---|---|", *lines])


def placed(paper, files, tolerance=None):
    output = Output(datum for name, text in files.items() for datum in data_of(name, text))
    return match(paper, output, tolerance)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_is_placed_and_its_edited_cell_found(tmp_path, layout):
    files = LAYOUTS[layout]
    found = placed(paper_of(tmp_path, table(ROWS | {"Iris": (0.8871, 0.7942, 0.3159)})), files)
    assert len(found) == 9
    (wrong,) = (item for item in found if not item.equal)
    assert (wrong.stated.name, wrong.measured) == ("Table 1, Iris, Recall", 0.7342)
    assert all(item.datum.number.text in files[item.datum.path].split("\n")[item.datum.line - 1] for item in found)


def test_percentages_are_matched_to_fractions(tmp_path):
    found = placed(paper_of(tmp_path, table(form="{:.1f}", factor=100)), LAYOUTS["csv"])
    assert [(item.equal, item.scale) for item in found] == [(True, 100)] * 9


def test_another_data_sets_row_is_never_quoted(tmp_path):
    log = each("{} {} {} {}\n").replace("yeast 0.7534 0.4127 0.5268", "glass 0.7011 0.4127 0.5519")
    found = placed(paper_of(tmp_path, table()), {"run.log": log}, tolerance=0.01)
    assert {item.stated.cell.row_headings for item in found} == {("Wine",), ("Iris",)}


def test_the_section_that_agrees_is_chosen(tmp_path):
    other = "wine 0.5113 0.3318 0.9012\niris 0.4471 0.2209 0.8833\nyeast 0.6655 0.1194 0.7071\n"
    log = f"Small model\n{other}\nLarge model\n{each('{} {} {} {}' + chr(10))}\nAblation\n{other}"
    assert [item.equal for item in placed(paper_of(tmp_path, table()), {"run.log": log})] == [True] * 9


def test_labels_alone_place_nothing(tmp_path):
    rows = {name: tuple(value / 3 for value in row) for name, row in ROWS.items()}
    assert placed(paper_of(tmp_path, table(rows)), LAYOUTS["csv"], tolerance=0.01) == []


def test_a_sentence_needs_more_than_the_number(tmp_path):
    paper = paper_of(tmp_path, "The correlation of height and weight is 0.412.")
    assert placed(paper, {"run.log": "step 7 lr 0.4121"}) == []
    assert [item.measured for item in placed(paper, {"run.log": "correlation with weight: 0.4121"})] == [0.4121]


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 10**6))
def test_unrelated_numbers_place_nothing(tmp_path_factory, seed):
    draw = random.Random(seed).random
    noise = "\n".join(f"{name}," + ",".join(f"{draw():.4f}" for _ in range(6)) for name in list(RECORDS) * 60)
    assert placed(paper_of(tmp_path_factory.mktemp("paper"), table()), {"data.csv": noise}, tolerance=0.01) == []


PIECES = [
    "<table>",
    "<tr>",
    "<td>",
    "</table>",
    "<![",
    '"outputs"',
    '"text"',
    *'{}[]:,"&|\t\n\\²',
    "1.5",
    "1e999",
    "a ",
]


@given(st.sampled_from(["log", "csv", "json", "html", "ipynb", "tex"]), st.lists(st.sampled_from(PIECES)))
def test_any_text_is_read(suffix, pieces):
    text = "".join(pieces)
    assert all(1 <= datum.line <= text.count("\n") + 1 for datum in data_of(f"f.{suffix}", text))
