"""Where an output gives the paper's numbers. A number that merely occurs in it is not placed."""

import math
from collections.abc import Iterator, Sequence

from paperaudit.modules.checks.shared.matching.labels import label_words
from paperaudit.modules.checks.shared.matching.outputs import Datum, Output
from paperaudit.modules.checks.shared.matching.stated import Placement, Stated, stated_sentences, stated_tables
from paperaudit.modules.checks.shared.matching.tables import TableMatcher
from paperaudit.modules.core.records.paper import Paper

_PROOF = 2.0
_WORTH_OF_A_WORD = 0.9
_MOST_WORDS = 3
_FEWEST_NUMBERS = 30
"""However short an output is, the paper has many numbers to try on it."""
_NEARBY_ROWS = 6
_MOST_ALIKE = 30
_COMMON = label_words("a an as by with we our are was be this that it from or not than which value result data number")


def match(paper: Paper, output: Output, tolerance: float | None = None) -> list[Placement]:
    """A sentence's number is placed only where it is equal. A table's cell may also be placed where it differs."""
    if not output.data:
        return []
    tables = TableMatcher(output, tolerance)
    placements = [placement for cells in stated_tables(paper) for placement in tables.place(cells)]
    for numbers in stated_sentences(paper):
        placements += _in_sentence(numbers, paper.passages[numbers[0].passage].text, output)
    return placements


def _in_sentence(numbers: Sequence[Stated], text: str, output: Output) -> Iterator[Placement]:
    """Its words must label the number, or its other numbers stand close by, beyond what chance would give."""
    words = {word for word in label_words(text) - _COMMON if not word[0].isdecimal()}
    equal = {stated: _equal(stated, output) for stated in numbers}
    # Where results crowd together, several round to the same number, and agreement is cheap.
    rivals = {stated: len({datum.number.value for datum, _ in places}) for stated, places in equal.items()}
    worth = {stated: stated.information - math.log10(max(rivals[stated], 1)) for stated in numbers}
    chance = math.log10(max(len(output.data), _FEWEST_NUMBERS))

    def proof(stated: Stated, datum: Datum) -> float:
        shared = words & label_words(" ".join(facet.label for facet in datum.facets[1:]))
        beside = {
            other.number.value: max(worth[other] - 1.3, 0)
            for other, places in equal.items()
            if other.number.value != stated.number.value and any(_is_near(datum, place) for place, _ in places)
        }
        # A small whole number may be a line number, a count of files or anything else.
        telling = stated.number.decimals > 0 or stated.information > _PROOF or beside
        support = _WORTH_OF_A_WORD * min(len(shared), _MOST_WORDS) * bool(telling) + sum(beside.values())
        return worth[stated] + support - chance if support >= _WORTH_OF_A_WORD else 0

    for stated, places in equal.items():
        scored = [(proof(stated, datum), datum, scale) for datum, scale in places]
        if scored and (best := max(scored, key=lambda found: found[0]))[0] >= _PROOF:
            yield Placement(stated, *best[1:])


def _equal(stated: Stated, output: Output) -> list[tuple[Datum, float]]:
    places = [place for place in stated.found_in(output, 2 * stated.number.slack) if stated.equals(*place)]
    return places if len(places) <= _MOST_ALIKE else []


def _is_near(one: Datum, other: Datum) -> bool:
    return one is not other and one.path == other.path and abs(one.at - other.at) <= _NEARBY_ROWS
