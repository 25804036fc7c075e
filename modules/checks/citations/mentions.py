"""Citations in the text, by number or by author and year."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from paperaudit.modules.core.records.paper import Paper

_RUN = r"\d{1,3}(?: ?(?:[,;]|[–−—-]{1,2}|\] ?[–−—-]{1,2} ?\[) ?\d{1,3}){0,60}"
_BRACKETS = re.compile(rf"\[ ?({_RUN}) ?(?:[,;:] ?[^\[\]\d][^\[\]]{{0,40}})?\]")
_RANGE = re.compile(r"(\d+)(?:[\] ]*[–−—-]+[\[ ]*(\d+))?")
_LONGEST_RANGE = 50
_MATHS_BEFORE = re.compile(
    r"(?:[∈=×∼<>≤≥+*/^_\]]|\b(?:in|of|to|is|are|at|as|over|from|within|between|ranges?|intervals?|sizes?|shapes?"
    r"|values?|epochs?|layers?|steps?|dimensions?|channels?|CI|\w)):? ?$"
)
_NAME = r"[A-ZÀ-ÞĀ-Ž][^\W\d_]{1,30}(?:[-'’][^\W\d_]{1,30})?"
_AUTHOR_YEAR = re.compile(
    rf"(?<![\w'’´¨`ˇ˜-])(?P<name>{_NAME})(?P<others> et al\.?| (?:and|&) {_NAME})?(?P<gap>,? [(\[]?)"
    r"(?P<year>(?:19|20)\d\d)[a-z]?(?=[)\];,])"
)
_MONTH = re.compile(r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber")


@dataclass(frozen=True)
class Numbered:
    passage: int
    text: str
    numbers: tuple[int, ...]
    sure: bool
    """False where the brackets may hold an interval, an index or a list of values."""


@dataclass(frozen=True)
class Named:
    passage: int
    text: str
    name: str
    year: str
    sure: bool
    """False where it may be a dated thing, as in "ImageNet (2012)"."""


def numbered(paper: Paper) -> Iterator[Numbered]:
    for index, text, prose in _texts(paper):
        for found in _BRACKETS.finditer(text):
            numbers = tuple(number for run in _RANGE.findall(found[1]) for number in _expanded(*run))
            before = text[max(found.start() - 20, 0) : found.start()]
            sure = prose and 0 not in numbers and before.endswith(" ") and not _MATHS_BEFORE.search(before)
            yield Numbered(index, found[0], numbers, sure)


def named(paper: Paper) -> Iterator[Named]:
    for index, text, prose in _texts(paper):
        for found in _AUTHOR_YEAR.finditer(text):
            if not _MONTH.fullmatch(found["name"]):
                before = text[max(found.start() - 2, 0) : found.start()]
                listed = before.endswith(("(", "[", "; ")) and found["gap"] == ", " and not found["name"].isupper()
                sure = prose and (listed or "et al" in (found["others"] or ""))
                shown = f"{found['name']}{found['others'] or ''} ({found['year']})"
                yield Named(index, shown, found["name"], found["year"], sure)


def _texts(paper: Paper) -> Iterator[tuple[int, str, bool]]:
    for index, passage in enumerate(paper.passages):
        if passage.kind != "reference":
            # A supplement may have a list of references of its own.
            yield index, passage.text, passage.kind in ("sentence", "caption", "footnote") and not paper.file_of(index)


def _expanded(first: str, last: str) -> list[int]:
    low, high = int(first), int(last or first)
    return list(range(low, high + 1)) if 0 <= high - low <= _LONGEST_RANGE else [low, high]
