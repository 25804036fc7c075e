"""A table as lines of numbers, read by row or by column."""

import re
from dataclasses import dataclass

from paperaudit.modules.core.numbers import NUMBER, Printed
from paperaudit.modules.core.records.paper import Table

# One value, perhaps with a unit, a spread, a bracketed rank or a footnote mark.
_VALUE = re.compile(rf"({NUMBER}) ?%?(?: ?(?:_?\(?±|\+/-) ?[\d.]+%?\)?| ?\([^()]*\))?[ ^*†‡]*")


@dataclass(frozen=True)
class Entry:
    text: str
    number: Printed | None
    bold: bool
    passage: int


Line = tuple[Entry, ...]


def rows_of(table: Table) -> list[Line]:
    width = max((len(row.cells) for row in table.rows), default=0)
    return [
        tuple(Entry(cell.text.strip(), _number(cell.text), cell.bold, row.passage) for cell in row.cells)
        for row in table.rows
        if len(row.cells) == width
    ]


def both_ways(table: Table) -> tuple[list[Line], list[Line]]:
    """The rows and the columns. Tables are laid out either way, so one rule serves for both."""
    rows = rows_of(table)
    return rows, list(zip(*rows, strict=True))


def label_of(line: Line) -> str:
    """The words before the line's first number: a row's name, or a column's heading."""
    words = []
    for entry in line:
        if entry.number:
            break
        words.append(entry.text)
    return " ".join(filter(None, words))


def _number(text: str) -> Printed | None:
    match = _VALUE.fullmatch(text.strip())
    return Printed.read(match[1]) if match else None
