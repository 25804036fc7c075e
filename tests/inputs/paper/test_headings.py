import pytest

from paperaudit.modules.core.records.paper import Section
from paperaudit.modules.inputs.paper.headings import assign_parts, split_number


@pytest.mark.parametrize(
    ("heading", "parts"),
    [
        ("3.1 Setup", ("3.1", "Setup")),
        ("IV. Results", ("IV", "Results")),
        ("Appendix B: Proofs", ("B", "Proofs")),
        ("A Study of Tides", ("", "A Study of Tides")),
        ("2019 in Review", ("", "2019 in Review")),
    ],
)
def test_numbers(heading, parts):
    assert split_number(heading) == parts


def test_a_lettered_section_after_numbered_ones_is_an_appendix():
    headings = [("", "Abstract"), ("1", "Tides"), ("A", "Proofs"), ("", "References")]
    sections = assign_parts(Section(number=number, title=title) for number, title in headings)
    assert [section.part for section in sections] == ["front", "body", "appendix", "back"]
