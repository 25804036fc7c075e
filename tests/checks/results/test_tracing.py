import random

import pytest
from studies import write_study

from paperaudit import api
from paperaudit.modules.results.report.coverage import coverage

TABLE = """Table 1: Scores.

| Data | AUC | Recall | Loss |
|---|---|---|---|
| Wine | 0.941 | 0.608 | 0.222 |
| Iris | 0.887 | 0.734 | 0.316 |
| Yeast | 0.753 | 0.413 | 0.527 |

On Glass the accuracy is 71.3%.
"""
STORED = "data,auc,recall,loss\nwine,0.9412,0.6083,0.2217\niris,0.8871,0.7342,0.3159\nyeast,0.7534,0.4127,0.5268\n"


def checked(folder, text=TABLE, files=None):
    paper, code = write_study(folder, {"run.py": "print(1)"} | (files or {"results/scores.csv": STORED}), text)
    return api.check(paper, code, checks=["results"])


def test_each_number_is_traced_or_has_no_source(tmp_path):
    audit = checked(tmp_path)
    assert audit.findings == ()
    assert [row.standing for row in coverage(audit)] == ["traced"] * 9 + ["no source"]
    (source,) = audit.results[4].code
    assert (source.path, source.line, source.quote) == ("results/scores.csv", 3, "iris,0.8871,0.7342,0.3159")


def test_a_cell_that_differs_is_reported_until_the_file_agrees(tmp_path):
    text = TABLE.replace("0.734", "0.794")
    (finding,) = checked(tmp_path, text).findings
    assert "Iris, Recall is 0.794 in the paper and 0.7342 in the file" in finding.observation
    assert checked(tmp_path, text, {"results/scores.csv": STORED.replace("0.7342", "0.7942")}).findings == ()


@pytest.mark.parametrize(
    "changes",
    [
        {"0.734": "0.735"},
        {"0.316": "-0.316"},
        {"0.316": "-0.376"},
        {"0.734": "0.281"},
        {"0.734": "0.794", "Iris": "Iris large"},
        {"0.734": "0.794", "Recall": "Macro recall"},
        {"0.734": "0.794", "0.608": "0.648", "0.753": "0.713", "0.527": "0.507"},
    ],
)
def test_rounding_a_sign_another_quantity_or_another_run_accuses_nobody(tmp_path, changes):
    text = TABLE
    for old, new in changes.items():
        text = text.replace(old, new)
    assert checked(tmp_path, text).findings == ()


def test_two_digits_that_changed_places_are_a_slip(tmp_path):
    assert len(checked(tmp_path, TABLE.replace("0.734", "0.743")).findings) == 1


def test_a_row_that_no_label_names_is_not_accused(tmp_path):
    text = TABLE.replace("0.734", "0.794")
    assert checked(tmp_path, text, {"results/scores.csv": STORED.replace("iris", "average")}).findings == ()


@pytest.mark.parametrize("name", ["README.md", "draft.tex"])
def test_a_typed_copy_of_the_table_is_no_source(tmp_path, name):
    copy = "\\section{Results}\n" + STORED.replace(",", " & ")
    assert {row.match for row in checked(tmp_path, files={name: copy}).results} == {"unchecked"}


@pytest.mark.parametrize(("source", "matches"), [("talk.txt", {"unchecked"}), ("table.Rmd", {"matched", "unchecked"})])
def test_a_titled_document_is_a_source_only_if_code_made_it(tmp_path, source, matches):
    files = {"table.md": f"---\ntitle: Scores\n---\n\n{TABLE.partition('On Glass')[0]}", source: "Text."}
    assert {row.match for row in checked(tmp_path, files=files).results} == matches


@pytest.mark.parametrize(("wrong", "count"), [({(1, 2)}, 1), ({(1, 2), (3, 2)}, 0)])
def test_a_lone_cell_needs_no_label_for_its_column(tmp_path, wrong, count):
    draw, names = random.Random(0), ("Wine", "Iris", "Yeast", "Glass", "Seeds")
    stored = [[draw.randint(110, 880) for _ in range(4)] for _ in names]
    rows = [
        [name, *(f"0.{value + 100 * ((y, x) in wrong)}" for x, value in enumerate(stored[y]))]
        for y, name in enumerate(names)
    ]
    text = "Table 1: Scores.\n\n| Data | AUC | Recall | Loss | Gap |\n|---|---|---|---|---|\n"
    text += "".join(f"| {' | '.join(row)} |\n" for row in rows)
    lines = (" & ".join([name, *(f"0.{value}" for value in row)]) for name, row in zip(names, stored, strict=True))
    assert len(checked(tmp_path, text, {"results/table.tex": "\\\\\n".join(lines)}).findings) == count
