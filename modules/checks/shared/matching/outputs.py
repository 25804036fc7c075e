"""Each number of an output, with the file, section, row and column that say what it is."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paperaudit.modules.checks.shared.matching.layouts import Field, Row, rows_of
from paperaudit.modules.core.numbers import Printed, find_logged
from paperaudit.modules.core.redaction import masked

_IN_A_NAME = re.compile(r"(?:[A-Za-z][-_@]|\d[:/])$")
_UNIT = re.compile(r"(?![A-Za-z_]{3}|:\d)")
_NAMES_NEXT = re.compile(r"[:=]\s*(?:tensor|array|np\.float\d+)?[(\[]*$")
_MARGIN = 200
_DIGITS = "0123456789."
_HEAD_ROWS = 2
_LONGEST_LABEL = 120


class Facet(NamedTuple):
    """One of the four things that place a number."""

    key: object
    label: str


@dataclass(frozen=True, eq=False, slots=True)
class Datum:
    number: Printed
    path: str
    line: int
    facets: tuple[Facet, Facet, Facet, Facet]
    """Its file, section, row and column."""
    at: int
    """Which row of its file holds it."""


class Output:
    """The numbers of one run, or of one repository's result files."""

    def __init__(self, data: Iterable[Datum]) -> None:
        self.data = list(data)
        self._sorted = sorted(self.data, key=lambda datum: datum.number.value)
        self._values = [datum.number.value for datum in self._sorted]

    def between(self, low: float, high: float) -> list[Datum]:
        return self._sorted[bisect_left(self._values, low) : bisect_right(self._values, high)]


def data_of(name: str, text: str) -> Iterator[Datum]:
    """Lines without numbers head a section, and the last of them may name its columns."""
    file, section = Facet(name, name), Facet(0, "")
    heads: list[Row] = []
    seen: Counter[object] = Counter()
    in_body = parted = False
    for at, row in enumerate(rows_of(name, text)):
        numbers = [_numbers(field.text) for field in row]
        if not row:
            parted = True
            continue
        if not any(numbers) or (len(row) > 1 and (parted or not heads) and _is_head(row, numbers)):
            heads = [row] if in_body or parted else [*heads[-_HEAD_ROWS:], row]
            titles = [head[0].text for head in heads if len(head) == 1]
            carried = [section.label] if parted and not in_body and len(row) > 1 else []
            section, in_body, parted = Facet(at + 1, " ".join(carried + titles)[-_LONGEST_LABEL:]), False, False
            continue
        if parted and in_body:
            heads, section = [], Facet(at + 1, "")
        in_body, parted = True, False
        group, label = _labels(row, numbers)
        own = Facet((section.key, group), f"{section.label} {group}") if group else section
        named = re.sub(r"[-\d.]{3,}", "", label)
        seen[own.key, named] += 1
        line = Facet((named, seen[own.key, named]), label)
        for number, field, column in _columns(row, numbers, heads):
            yield Datum(number, name, field.line, (file, own, line, column), at)


def quote_at(line: str, at: int) -> str:
    """The line, or the part of a long one around a place. No number is cut in two, and no secret is shown."""
    before, after = masked(line[max(at - 10 * _MARGIN, 0) : at]), masked(line[at : at + 10 * _MARGIN])
    before = before if len(before) <= _MARGIN else before[-_MARGIN:].lstrip(_DIGITS)
    after = after if len(after) <= _MARGIN else after[:_MARGIN].rstrip(_DIGITS)
    return f"{before}{after}".strip()


def quote_of(datum: Datum, lines: Sequence[str]) -> str:
    line = lines[datum.line - 1]
    return quote_at(line, max(line.find(datum.number.text), 0))


def _numbers(text: str) -> list[Printed]:
    """Not the digits of a name or a time of day."""
    return [
        number
        for number in (find_logged(text) if re.search(r"\d", text) else ())
        if not _IN_A_NAME.search(text, max(number.start - 2, 0), number.start)
        and _UNIT.match(text, number.end)
        and abs(number.value) < float("inf")
    ]


def _is_value(field: Field, numbers: list[Printed]) -> bool:
    return bool(numbers) and not re.search(r"[^\W\d_]", field.text[: numbers[0].start])


def _is_head(row: Row, numbers: list[list[Printed]]) -> bool:
    """Headings may hold numbers, such as sizes or a list's indices, but no measurements."""
    pairs = list(zip(row, numbers, strict=True))
    values = [found[0] for field, found in pairs if _is_value(field, found)]
    worded = not values and not any(_NAMES_NEXT.search(field.text[: found[0].start]) for field, found in pairs if found)
    return worded or (not row[0].text.strip() and all(value.digits < 3 for value in values))


def _labels(row: Row, numbers: list[list[Printed]]) -> tuple[str, str]:
    """The group that a row belongs to, if it names one, and its own label."""
    if len(row) == 1:
        text, found = row[0].text, numbers[0]
        first = next((number for number in found if "." in number.text and number.start), found[-1])
        return "", text[: first.start or first.end].strip()[-_LONGEST_LABEL:]
    texts = [field.text.strip() for field, found in zip(row, numbers, strict=True) if not found and field.text.strip()]
    texts = [text for text in texts if text.lower() not in ("na", "nan", "null", "none", "-", "--")]
    if numbers[0] and not (texts and row[0].text.strip().isdecimal()):
        texts.insert(0, row[0].text.strip())
    return " ".join(texts[:-1])[:_LONGEST_LABEL], " ".join(texts[-1:])[:_LONGEST_LABEL]


def _columns(row: Row, numbers: list[list[Printed]], heads: list[Row]) -> Iterator[tuple[Printed, Field, Facet]]:
    seen: Counter[str] = Counter()
    for index, (field, found) in enumerate(zip(row, numbers, strict=True)):
        done = 0
        for number in found:
            before, done = field.text[done : number.start], number.end
            if len(row) > 1:
                above = [head[index - len(row)].text for head in heads if 0 <= len(row) - len(head) <= min(index, 1)]
                name, label = str(index), f"{' '.join(above)} {before}"
            elif (above_it := _above(number, field.text, heads)) is not None:
                name = label = above_it
            else:
                # What stands before a line's first number names its row as well.
                label = before[-_LONGEST_LABEL:]
                name = "".join(re.findall(r"[^\W\d]\w*", label)[-1:]) if seen else ""
            seen[name] += 1
            yield number, field, Facet((name, seen[name]), label)


def _above(number: Printed, line: str, heads: list[Row]) -> str | None:
    """The heading over a number, in a table that is set with spaces."""
    if not heads or len(heads[-1]) > 1 or _NAMES_NEXT.search(line, 0, number.start) or "  " not in heads[-1][0].text:
        return None
    over = (word for word in re.finditer(r"\S+", heads[-1][0].text) if number.start < word.end())
    return " ".join(word[0] for word in over if word.start() < number.end) or None
