"""Where the text names a figure, table or equation by its number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from paperaudit.modules.core.records.paper import Paper

_KINDS = {"f": "Figure", "t": "Table", "e": "Equation"}
_NUMBER = r"(?:(?:[A-Z][.-]?)?\d{1,3}(?:\.\d{1,2})?(?!\d)|[IVX]{1,6}\b)"
_ITEM = rf"\(?{_NUMBER}(?:[a-zA-Z]\b)?\)?(?: ?\([a-z, –-]{{1,12}}\))?"
_RANGE = r" ?(?:--|[–—−-]) ?| to | through "
_JOIN = rf"(?:{_RANGE}|,? (?:and|&|or|vs\.?) |, ?|/)"
_WORD = r"(?i:fig(?:ure)?s?|tab(?:le)?s?|tbl|eq(?:uation|n)?s?)"
_MENTION = re.compile(
    rf"(?<![A-Za-z])(?P<word>{_WORD})(?:[.:]?[\s~]{{0,2}}|-)"
    rf"(?P<items>{_ITEM}(?:(?:(?:{_RANGE})(?P=word)\.? ?|{_JOIN}){_ITEM}){{0,20}})"
)
_SYMBOL = re.compile(r"[IVX]+\b(?![.-]\d)")
"""An equation's number may be Roman in brackets, but a bare letter opens the equation itself."""
_SUPPLEMENT = re.compile(r"\b(?:appendi[xc]|supplement(?:ary|al)?\b|App\. ?[A-Z?])", re.IGNORECASE)
_ROMAN = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ARABIC = {"X" * (value // 10) + _ROMAN[value % 10]: str(value) for value in range(1, 40)}


@dataclass(frozen=True)
class Mention:
    kind: str
    passage: int
    match: re.Match[str]
    certain: tuple[str, ...]
    """After a singular, only the first: in "Table 2, 40 runs" the second number is none."""
    possible: frozenset[str]
    """With every later number, and all that a range spans."""


def plain(number: str) -> str:
    """One spelling for "IV" and "4", for "A.1" and "A1", and for "Extended Data 2" and "2"."""
    number = number.rpartition(" ")[2]
    return _ARABIC.get(number) or re.sub(r"(?<=[A-Z])[.-]", "", number)


def mentions(index: int, text: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(text):
        if match["word"][0] in "Ee" and _SYMBOL.match(match["items"]):
            continue
        items = list(re.finditer(_NUMBER, match["items"]))
        numbers = [plain(item[0]) for item in items]
        possible = set(numbers)
        for at in range(1, len(items)):
            if re.search(_RANGE, match["items"][items[at - 1].end() : items[at].start()]):
                possible.update(_between(numbers[at - 1], numbers[at]))
        certain = numbers if match["word"].lower().endswith("s") and " and " in match["items"] else numbers[:1]
        yield Mention(_KINDS[match["word"][0].lower()], index, match, tuple(certain), frozenset(possible))


def has_a_part_elsewhere(paper: Paper) -> bool:
    """An appendix that is published apart often shares the list of references, and goes on with the numbering."""
    if any(section.part == "appendix" for section in paper.sections):
        return False
    return any(_SUPPLEMENT.search(passage.text) for passage in paper.passages if passage.kind != "reference")


def series_of(number: str) -> tuple[str, int]:
    """ "A3" is the third of series "A", and "2.10" the tenth of "2."."""
    prefix = number.rstrip("0123456789")
    return prefix, int(number[len(prefix) :] or 0)


def _between(first: str, last: str) -> list[str]:
    prefix, start = series_of(first)
    return [f"{prefix}{position}" for position in range(start, series_of(last)[1] + 1)]
