import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.inputs.paper.references import parse_reference

PIECES = ["A. ", "Marsh", ", ", ". ", "“", "”", "2019", "(", ")", " and ", "et al.", "[1] ", "tides ", "?", "doi:"]


@pytest.mark.parametrize(
    "entry",
    [
        "[3] A. Marsh and B. Reed, “Tides of lagoons,” Ocean, vol. 3, pp. 2001–2010, 2019.",
        "A. Marsh and B. Reed, “Tides of lagoons,” 2019.",
        "Marsh, A., & Reed, B. (2019). Tides of lagoons. Ocean, 3(1), 1-9.",
        "Ann Marsh and Bo Reed. 2019. Tides of lagoons. In Proceedings of Ocean.",
        "Ann Marsh and Bo K. Reed. Tides of lagoons. arXiv preprint arXiv:1801.00001, 2019.",
        "Marsh, A. and Reed, B. Tides of lagoons. In Ocean, pp. 1–9, 2019.",
        "3. Marsh A, Reed BK. Tides of lagoons. Ocean. 2019;3:1-9.",
        "A. Marsh and B. Reed, Tides of lagoons, Ocean 3 (2019) 1–9.",
    ],
)
def test_usual_styles(entry):
    reference = parse_reference(entry)
    assert (reference.title, reference.year, len(reference.authors)) == ("Tides of lagoons", 2019, 2)


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("A. B, “Some title,” 2021.", "Some title"),
        ("Ann Marsh, B. Reed, and C. D. Fen. Tides of lagoons. Ocean, 2019.", "Tides of lagoons"),
        ("A. Marsh, Bo Li Reed, and C. Fen. Tides of lagoons. Ocean, 2019.", "Tides of lagoons"),
        ("Ann Marsh. What Do Tides Do? In Ocean, 2019. Full version online.", "What Do Tides Do?"),
    ],
)
def test_where_a_title_starts_and_ends(entry, title):
    assert parse_reference(entry).title == title


@pytest.mark.parametrize("year", ["", " 2019."])
def test_full_names_and_initials_mix(year):
    reference = parse_reference(f"Ann Marsh, B. Reed, Cy Fen, and D. Moor.{year} Tides of lagoons. Ocean.")
    assert reference.authors == ("Ann Marsh", "B. Reed", "Cy Fen", "D. Moor")


def test_identifiers():
    reference = parse_reference("[7] Ann Marsh. Tides. arXiv:1801.00001, 2018 (https://doi.org/10.5555/a(1)b).")
    assert (reference.label, reference.arxiv, reference.doi) == ("7", "1801.00001", "10.5555/a(1)b")


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text())
def test_a_title_is_never_made_up(entry):
    reference = parse_reference(entry)
    assert (reference.title or "") in reference.text
