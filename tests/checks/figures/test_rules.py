import pytest
from builders import DATA, make_context
from pdfs import MIDDLE, NARROW, Sheets

from paperaudit.modules.checks import figures
from paperaudit.modules.checks.figures import legibility
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.pdf.pages import Bitmap
from paperaudit.modules.inputs.paper.pdf.reader import read_pdf


def found(paper):
    return [(finding.rule, finding.observation) for finding in figures.rules(make_context(paper)).findings]


def scores(columns):
    return [[name, *["80.1"] * columns] for name in ("Base", "Old", "Ours")]


def test_the_corrected_sample_has_no_fault():
    assert found(read_pdf(DATA / "sample-corrected" / "paper.pdf", Limits())) == []


@pytest.mark.parametrize(
    ("figure", "expected"),
    [
        ({}, []),
        ({"labels": 3.2}, []),
        ({"labels": 2.5}, [("tiny-text", "The labels are too small to read in print: 2.5 pt in Figure 1.")]),
        ({"labels": 2.5, "unit": ""}, []),
        ({"pixels": (1200, 600)}, []),
        ({"pixels": (28, 28)}, []),
        (
            {"pixels": (300, 150)},
            [("low-resolution", "The picture has too few pixels for its printed size: 72 dpi in Figure 1.")],
        ),
    ],
)
def test_legibility(tmp_path, figure, expected):
    assert found(Sheets().prose().figure("Figure 1: Heights.", **figure).prose().read(tmp_path)) == expected


def test_a_coarse_texture_that_reaches_far_past_its_figure_is_left_alone(tmp_path, monkeypatch):
    paper = Sheets().prose().figure("Figure 1: Heights.").prose().read(tmp_path)
    left, top, right, bottom = paper.figures[0].bbox
    for reach, rules in ((0, ["low-resolution"]), (150, [])):
        bitmap = Bitmap(1, (left - reach, top - reach, right + reach, bottom + reach), 400, 50.0)
        monkeypatch.setattr(legibility, "page_bitmaps", lambda *_, bitmap=bitmap: [bitmap])
        assert [rule for rule, _ in found(paper)] == rules


@pytest.mark.parametrize(("columns", "tables", "rules"), [(5, 1, []), (7, 1, ["margin-overflow"]), (7, 3, [])])
def test_a_table_in_the_margin_unless_the_style_has_wide_tables(tmp_path, columns, tables, rules):
    sheets = Sheets().prose(24)
    for number in range(1, tables + 1):
        sheets.turn().prose().table(f"Table {number}: Scores.", scores(columns)).prose()
    assert [rule for rule, _ in found(sheets.read(tmp_path))] == rules


def test_a_figure_in_the_margin_is_pointed_at(tmp_path):
    paper = Sheets().prose(24).turn().figure("Figure 1: Heights.", width=500).prose().read(tmp_path)
    (finding,) = figures.rules(make_context(paper)).findings
    assert (finding.rule, finding.evidence[0].page, finding.evidence[0].bbox) == (
        "margin-overflow",
        2,
        paper.figures[0].bbox,
    )


@pytest.mark.parametrize(("columns", "rules"), [(2, []), (4, ["overlap"])])
def test_a_table_over_the_next_column(tmp_path, columns, rules):
    sheets = Sheets().prose(10, NARROW).table("Table 1: Scores.", scores(columns)).prose(10, NARROW)
    sheets.x, sheets.y = MIDDLE, 160
    assert [rule for rule, _ in found(sheets.prose(30, NARROW).read(tmp_path))] == rules
