"""The printed rows and columns of a table, gaps included, which sums run along."""

from dataclasses import dataclass

from paperaudit.modules.checks.shared.cells import value_in
from paperaudit.modules.core.numbers import Printed
from paperaudit.modules.core.records.paper import Table


@dataclass(frozen=True)
class Entry:
    text: str
    number: Printed | None
    passage: int


Line = tuple[Entry, ...]


def rows_of(table: Table) -> list[Line]:
    width = max((len(row.cells) for row in table.rows), default=0)
    return [
        tuple(Entry(cell.text.strip(), value_in(cell.text), row.passage) for cell in row.cells)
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
