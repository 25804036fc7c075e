from statistics import fmean

import pytest
from builders import make_context, make_paper
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.checks import consistency, statistics, writing
from paperaudit.modules.checks.shared.mentions import mentions
from paperaudit.modules.core.records.paper import Cell, Equation, Figure, Passage, Row, Section, Table

SCORES = [
    "Method | North | South | East | Avg.",
    "Tables | 61.0 | 72.0 | 50.0 | 61.0",
    "Harmonic | 70.2 | 71.4 | 60.3 | 67.3",
    "Linear | 65.0 | 66.0 | 67.0 | 66.0",
    "Ours | 80.4 | 69.1 | 75.5 | 75.0",
]


def findings(paper):
    return consistency.rules(make_context(paper)).findings


def with_table(lines, sentence="Table 1 has the scores.", caption="Table 1: Scores."):
    """A cell that starts with * is bold."""
    rows = tuple(
        Row(
            cells=tuple(Cell(text=text.lstrip("*"), bold=text.startswith("*")) for text in line.split(" | ")),
            passage=at,
        )
        for at, line in enumerate(lines, 2)
    )
    passages = [Passage(text=line.replace("*", ""), kind="row") for line in lines]
    table = Table(number="1", caption=caption, passage=1, rows=rows)
    return make_paper(sentence, Passage(text=caption, kind="caption"), *passages, tables=(table,))


def with_figures(numbers, *sentences, caption="Results."):
    captions = [Passage(text=f"Figure {number}: {caption}", kind="caption") for number in numbers]
    figures = tuple(Figure(number=number, caption=caption, passage=at) for at, number in enumerate(numbers))
    return make_paper(*captions, *sentences, figures=figures)


def edited(**changes):
    text = "\n".join(SCORES)
    for old, new in changes.values():
        text = text.replace(old, new, 1)
    return text.splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "See Figs. 1–3.",
        "See Figures 1, 2 and 3.",
        "See Figure 1 - Figure 3.",
        "See Fig. 1 to Fig. 3.",
        "See figure 1a, Fig. 2(b) and Fig.3.",
        "See Figures 1–3, and Figure 7 of Marsh et al.",
        "See Figures 1–3, and Supplementary Figure 9.",
        "See Figures 1–3 and Figure S2.",
        "See Figures 1–3, and App. F (Fig. 4).",
        "See Figures 1–3. Words: main (900), figures (220).",
    ],
)
def test_every_way_of_mentioning_figures_counts(text):
    assert findings(with_figures("123", text)) == ()


def test_a_named_series_is_mentioned_and_named_as_printed():
    numbers = ["Extended Data 1", "Extended Data 2"]
    assert findings(with_figures(numbers, "See Extended Data Figs. 1–2.")) == ()
    (finding,) = findings(with_figures(numbers, "See Extended Data Fig. 1."))
    assert finding.observation == "The text never refers by number to Extended Data Figure 2."


def test_many_unmentioned_figures_are_counted_and_not_all_named():
    (finding,) = findings(with_figures([str(number) for number in range(1, 31)], "See Figure 1."))
    assert finding.observation.endswith("Figure 8, Figure 9 and 21 more.")


def test_missing_and_unmentioned_figures():
    missing, alone = findings(with_figures("12", "See Figure 1 and Figure 5."))
    assert (missing.rule, missing.subject) == ("missing-target", "Figure 5")
    assert (alone.rule, alone.evidence[0].quote) == ("unmentioned-float", "Figure 2: Results.")


def test_an_illustration_needs_no_mention():
    assert findings(with_figures("12", "See Figure 1.", caption="A gauge.")) == ()


@pytest.mark.parametrize(
    "parts", [("And Fig.", "2. It is clear."), ("Fig-", "ure 2 is clear."), ("It is shown in 2A.",)]
)
def test_a_mention_may_be_broken_or_lack_its_word(parts):
    assert findings(with_figures("12", "See Figure 1.", *parts)) == ()


def test_a_supplement_may_go_on_with_the_numbering():
    assert findings(with_figures("12", "The appendix has more.", "See Figures 1 and 2, and Figure 5.")) == ()


def test_the_average_of_a_ratio_may_be_the_ratio_of_averages():
    lines = ["Count | A | B | C | Average", "All | 12 | 30 | 90 | 44.0", "Wet | 2 | 10 | 60 | 24.0"]
    lines += ["Dry | 10 | 20 | 30 | 20.0", "Wet to dry | 0.20 | 0.50 | 2.00 | 1.20"]
    assert findings(with_table(lines)) == ()
    assert len(findings(with_table([*lines[:-1], lines[-1].replace("1.20", "1.40")]))) == 1


def test_bold_by_column_in_a_table_that_repeats_its_methods():
    lines = ["Labels | Few | Some | Many | All", "Base | 4.1 | 7.2 | 13.6 | 20.1", "Wide | 5.1 | 8.2 | 14.6 | 21.1"]
    lines += [
        "Deep | 5.3 | 8.4 | 14.9 | 21.4",
        "Tall | *6.3 | 8.6 | 15.2 | 21.9",
        "Focal Loss | 6.1 | *9.2 | *16.6 | *22.1",
    ]
    lines += ["Base | 1.1 | 2.2 | 3.6 | 4.1", "Wide | 1.2 | 2.4 | 3.8 | 4.4", "Deep | 1.3 | 2.5 | 3.9 | 4.6"]
    lines += ["Tall | 1.4 | 2.6 | *4.9 | *5.9", "Focal Loss | *2.1 | *3.2 | 4.2 | 5.1"]
    caption = "Table 1: F1 scores."
    assert findings(with_table(lines, caption=caption)) == ()
    (finding,) = findings(
        with_table([line.replace("4.6", "6.6") if "1.3 " in line else line for line in lines], caption=caption)
    )
    assert "5.9 (Tall) is bold under All, but 6.6 (Deep)" in finding.observation


def test_a_gap_in_the_numbering_is_blamed_on_the_reader():
    assert findings(with_figures("13", "See Figures 1, 2 and 3.")) == ()


def test_a_missing_equation():
    equation, numbered = Passage(text="h = a t (1)", kind="equation"), (Equation(number="1", passage=0),)
    (finding,) = findings(make_paper(equation, "Eq. (1) leads to Eq. (4).", equations=numbered))
    assert finding.subject == "Equation 4"
    assert findings(make_paper(equation, "We solve the equation V = h / t.", equations=numbered)) == ()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("We see a 30% improvement (from 50.0 to 60.0).", "20.0%"),
        ("It rises by 4.5 points (71.0 vs. 68.5).", "2.5"),
        ("It held at 12 of 48 gauges (40%).", "is 25%"),
        ("We see a 20% improvement (from 50.0 to 60.0).", None),
        ("We see a 10% improvement (from 0.50 to 0.60).", None),
        ("We see a 50% reduction in error, from 90.0 to 95.0.", None),
        ("It held at 1,200 of 4,800 gauges (25%).", None),
    ],
)
def test_a_gain_is_wrong_only_if_no_reading_gives_it(text, said):
    assert [said in finding.observation for finding in findings(make_paper(text))] == ([True] if said else [])


def test_a_wrong_average_is_found_by_row_and_by_column():
    lines = edited(average=("75.0", "77.0"))
    turned = [" | ".join(cells) for cells in zip(*(line.split(" | ") for line in lines), strict=True)]
    for table in (lines, turned):
        (finding,) = findings(with_table(table))
        assert "Ours: the 3 values average 75.0, but the table gives 77.0" in finding.observation


def test_an_average_that_few_rows_obey_may_be_weighted():
    assert findings(with_table(edited(one=("75.0", "77.0"), two=("67.3", "68.8")))) == ()


@pytest.mark.parametrize(("number", "count"), [("80.9", 1), ("80.4", 0), ("about 80.9", 0), ("12.5", 0)])
def test_a_number_copied_from_a_named_row(number, count):
    found = findings(with_table(SCORES, f"In Table 1, Ours reaches {number} in the north."))
    assert [finding.evidence[1].quote for finding in found] == SCORES[4:] * count


@pytest.mark.parametrize("cell", ["80.9", "80.9 ± 0.2 12.4 ± 0.1"])
def test_a_number_that_a_table_holds_is_never_accused(cell):
    lines = [*SCORES, f"Older | - | - | {cell} | -"]
    assert findings(with_table(lines, "In Table 1, Ours reaches 80.9 in the north.")) == ()


def test_the_value_that_a_result_rose_from_may_be_another_works():
    assert findings(with_table(SCORES, "In Table 1, we raise the score in the north from 68.9 to 80.4.")) == ()


@pytest.mark.parametrize(("gain", "count"), [("11.2", 1), ("10.2", 0), ("11", 0), ("34.6", 0)])
def test_a_gain_against_a_table_must_be_exact_and_near(gain, count):
    lines = edited(name=("Tables", "Almanac"))
    assert len(findings(with_table(lines, f"In Table 1, Ours beats Harmonic by {gain}% in the north."))) == count


@pytest.mark.parametrize(("marked", "count"), [("model for each task", 0), ("value", 1)])
def test_the_best_model_of_a_task_need_not_win_each_metric(marked, count):
    lines = [" | Ebb | Ebb | Flood | Flood", "Method | AUC | F1 | AUC | F1", "Base | 0.61 | 0.41 | 0.62 | 0.42"]
    lines += ["Wide | *0.83 | *0.55 | 0.71 | 0.58", "Deep | 0.72 | 0.48 | *0.84 | *0.53"]
    assert len(findings(with_table(lines, caption=f"Table 1: The best {marked} is in bold."))) == count


def test_bold_that_is_not_the_best():
    best = {"north": ("80.4", "*80.4"), "east": ("75.5", "*75.5"), "mean": ("75.0", "*75.0")}
    assert findings(with_table(edited(**best, south=("72.0", "*72.0")))) == ()
    lines = edited(**best, south=("71.4", "*71.4"))
    assert [(one.rule, one.subject) for one in findings(with_table(lines))] == [("bold-not-best", "71.4")]
    assert findings(with_table([line.replace("72.0", "72") for line in lines])) == ()
    assert findings(with_table(lines, caption="Table 1: Bold is significant.")) == ()
    assert findings(with_table(edited(**best, south=("69.1", "*69.1")))) == ()  # a whole row, highlighted


@given(st.lists(st.lists(st.floats(0, 100), min_size=3, max_size=3), min_size=4, max_size=8), st.integers(0, 3))
def test_rounding_never_makes_an_average_wrong(rows, decimals):
    lines = [" | ".join(["A", *(f"{value:.{decimals}f}" for value in (*row, fmean(row)))]) for row in rows]
    assert findings(with_table([SCORES[0], *lines])) == ()


@given(st.floats(1, 99), st.floats(1, 99), st.integers(0, 2))
def test_rounding_never_makes_a_gain_wrong(old, new, decimals):
    text = f"It is a {abs(new / old - 1) * 100:.1f}% gain (from {old:.{decimals}f} to {new:.{decimals}f})."
    assert findings(make_paper(text)) == ()


@given(st.integers(1, 40), st.integers(1, 20), st.sampled_from(["-", "–", " to ", " - Table "]))
def test_a_range_covers_all_its_tables(first, more, join):
    (mention,) = mentions(0, f"See Table {first}{join}{first + more}.")
    assert mention.possible == set(map(str, range(first, first + more + 1)))


PIECES = st.sampled_from(
    [
        *("Table 1", "Figs. ", "Eq. (", "from ", " to ", "by ", "% gain ", " of ", "the ", "??", "Ours ", "95% CI "),
        *("t(", "F(1, ", "r(", ") = ", ", p < ", "0", "1", "0.00", "999999999", ".", ",", "(", ")", "[", "−", " ", "%"),
    ]
)


@given(st.lists(PIECES, min_size=1, max_size=40).map("".join), st.lists(PIECES, min_size=5, max_size=5))
def test_any_text_gives_only_quotes_that_are_in_it(text, cells):
    paper = with_table([*SCORES, " | ".join(cells)], text)
    whole = " ".join(" ".join(passage.text for passage in paper.passages).split())
    found = [one for check in (writing, consistency, statistics) for one in check.rules(make_context(paper)).findings]
    assert all(item.quote in whole for one in found for item in one.evidence)


def test_a_full_stop_after_the_word_still_makes_a_reference():
    assert findings(with_figures("12", "See Figure. 1 and Figure-2.")) == ()


def test_nobody_is_asked_to_mention_the_floats_of_an_appendix():
    paper = with_figures("12", "See Figure 1.")
    passages = tuple(passage.model_copy(update={"section": 0}) for passage in paper.passages)
    for part, count in (("body", 1), ("appendix", 0)):
        placed = paper.model_copy(update={"passages": passages, "sections": (Section(title="More", part=part),)})
        assert len(findings(placed)) == count
