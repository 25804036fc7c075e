"""Numbers of the text against tables, and bold print."""

import pytest
from builders import make_context, make_paper

from paperaudit.modules.checks import consistency
from paperaudit.modules.core.records.paper import Cell, Passage, Row, Table

TIDES = [
    "Method | North | South | East",
    "Almanac | 61.35 | 72.15 | 50.45",
    "Harmonic | 70.25 | 71.45 | 60.35",
    "HN-2 | 80.45 | 69.15 | 75.55",
]


def said(lines, *sentences):
    """A cell that starts with * is bold."""
    rows = tuple(
        Row(cells=tuple(Cell(text=text.lstrip("*"), bold=text[:1] == "*") for text in line.split(" | ")), passage=at)
        for at, line in enumerate(lines, 1)
    )
    table = Table(number="1", caption="Table 1: Scores.", passage=0, rows=rows)
    printed = [Passage(text=line.replace("*", ""), kind="row") for line in lines]
    caption = Passage(text=table.caption, kind="caption")
    paper = make_paper(caption, *printed, "Table 1 has the scores.", *sentences, tables=(table,))
    return [finding.observation for finding in consistency.rules(make_context(paper)).findings]


@pytest.mark.parametrize(
    ("sentence", "cell"),
    [
        ("The larger network scores 80.45 in the north and 69.85 in the south.", "69.15 for HN-2, South"),
        ("The larger network scores 80.45 on the open coast, and Harmonic 70.95.", "70.25 for Harmonic, North"),
        ("The scores rise from 70.25 to 80.45 on one coast and from 60.35 to 75.95 on another.", "75.55 for HN-2"),
    ],
)
def test_the_other_numbers_of_a_sentence_fix_the_cell(sentence, cell):
    (observation,) = said(TIDES, sentence)
    assert cell in observation


def test_a_spread_fixes_the_cell():
    lines = ["Method | North | South", "Almanac | 61.3 ± 0.42 | 72.1 ± 0.77", "Harmonic | 70.2 ± 0.35 | 71.4 ± 0.18"]
    (observation,) = said(lines, "Harmonic stays at 70.9 ± 0.18 in calm weather.")
    assert "71.4 for Harmonic, South" in observation
    assert said(lines, "Harmonic stays at 70.9 ± 0.55 in calm weather.") == []


@pytest.mark.parametrize(
    "sentences",
    [
        ["The larger network scores 80.45 in the north and 69.15 in the south."],
        ["The larger network scores 80.45 in the north and 41.85 in the south."],
        ["The larger network scores 80.45 in the north, 69.85 in the south and 75.95 in the east."],
        ["The larger network scores 80.45 in the north and 69.85 in the south.", "At neap tide it is 69.85."],
        ["Harmonic scores 70.25 in the north.", "At neap tide Harmonic scores 70.95 in the north."],
        ["Harmonic scores 70.95 in the north of Lake Ormen."],
        ["Harmonic scores 70.95 in the north without the wind."],
        ["Harmonic scores 70.95."],
        ["Harmonic North 70.95 71.45 60.35 12.55"],
    ],
)
def test_a_number_with_another_reading_is_left_alone(sentences):
    assert said(TIDES, *sentences) == []


def test_names_alone_must_single_out_the_row():
    lines = ["Coast | Measure | Almanac | Harmonic", "Rocky | Lag | 10.4 | 21.3", "Rocky | Drift | 31.6 | 42.7"]
    lines += ["Sandy | Lag | 12.8 | 25.1", "Sandy | Drift | 33.9 | 47.2"]
    assert said(lines, "On the rocky coast Almanac counts 10.9 gauges.") == []
    assert len(said(lines, "On the rocky coast the lag of Almanac is 10.9.")) == 1


@pytest.mark.parametrize(
    ("sentence", "change"),
    [
        ("The larger network scores 80.45, which beats Harmonic by 11.4 points.", "10.20"),
        ("The larger network scores 80.45, which beats Harmonic by 10.2 points.", None),
        ("HN-2 beats Almanac by 19.1 points in the north and 27.3 points in the east.", "25.10"),
        ("HN-2 beats Almanac by 21.7 points in the north and 27.3 points in the east.", None),
        ("HN-2 beats Harmonic by 11.4 points.", None),
        ("HN-2 beats Harmonic by 19.1 points in the north.", "10.20"),
        ("HN-2 beats Harmonic by 8.4 points to 12.9 points in the north.", None),
        ("The two networks score 80.45 and 70.25, and so gain 8.7 points over earlier work.", None),
    ],
)
def test_a_gain_needs_one_pair_of_cells(sentence, change):
    assert [f"a change of {change}" in one for one in said(TIDES, sentence)] == ([True] if change else [])


def test_a_column_of_settings_does_not_compete():
    lines = ["Gauge | Hours | Almanac | Harmonic | Linear", "Pier | 6 | 0.61 | *0.92 | 0.90"]
    lines += ["Buoy | 12 | 0.63 | 0.81 | *0.84", "Dock | 24 | 0.58 | *0.77 | 0.74", "Reef | 48 | 0.55 | 0.71 | *0.79"]
    assert said(lines) == []
    (observation,) = said([line.replace("0.55", "0.85") for line in lines])
    assert "0.85 (Almanac) is better" in observation


def test_values_that_point_in_opposite_directions_do_not_compete():
    lines = ["Run | Lag ↓ | Fit ↑ | Hit ↑", "A | *11.5 | 52.5 | 62.5", "B | *12.5 | 53.5 | 63.5"]
    lines += ["C | *13.5 | 54.5 | 64.5", "D | 14.5 | 55.5 | *65.5"]
    assert not any("(Lag ↓) is better" in observation for observation in said(lines))
