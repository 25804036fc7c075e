"""The lines of a table as rows and columns."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.paper import Cell
from paperaudit.modules.inputs.paper.grids import BLANK, Slot, spanned, text_in
from paperaudit.modules.inputs.paper.pdf.boxes import union
from paperaudit.modules.inputs.paper.pdf.lines import Line, line_of
from paperaudit.modules.inputs.paper.pdf.sheets import Run
from paperaudit.modules.inputs.paper.pdf.spans import (
    VALUE,
    Span,
    heading_spans,
    is_ruled,
    reach_down,
    repeated_spans,
    rules_between,
    settle_labels,
)

_CELL_GAP = 0.62
_NUMBER = re.compile(r"[-−+]?\.?\d")
_MOST_HEAD_ROWS = 5


class GridRow(NamedTuple):
    cells: tuple[Cell, ...]
    box: Box
    ruled: bool


def grid(lines: list[Line], rules: list[Box]) -> list[GridRow]:
    rows = _rows(drawn := [cell for line in lines for cell in split_cells(line)])
    columns = _columns(rows)
    rows, extent = _unwrapped(rows, drawn), (columns[0][0], columns[-1][1])
    under = [rules_between(max(c.base for c in above), row[0], rules, extent) for above, row in pairwise(rows)]
    ruled = [False, *(is_ruled(found, extent) for found in under)]
    slots = [_aligned(row, columns) for row in rows]
    if stub := _stub(slots):
        head = next(at for at, row in enumerate(slots) if any(map(_is_value, row[stub:])))
        for at in range(min(head, _MOST_HEAD_ROWS)):
            spans = repeated_spans(rows[at], rows[at + 1], columns) or heading_spans(rows[at], columns, stub, under[at])
            tiled = sum(len(span) for span in spans if span.stop > stub) >= len(columns) - stub and len(spans) > 1
            fuller = [row for row in rows[at + 1 : head + (at == 0)] if len(row) > len(rows[at])]
            apart = _aligned(rows[at], columns, _words)
            if at + 1 == head and all(map(text_in, apart[stub:])):
                slots[at] = apart
            elif fuller or (tiled and all(len(span) > 1 for span in spans if span.stop > stub)):
                slots[at] = _spanning(rows[at], spans, len(columns))
        head -= head > 1 and not any(text_in(slot) for slot in slots[head - 1][stub:]) and ruled[head - 1]
        for x in range(max(stub - 1, 1)):
            crossed = [False, *(is_ruled(found, columns[x]) for found in under)]
            reach_down(slots[head:], crossed[head:], x, stub)
        settle_labels(slots, [row[0] for row in rows], ruled, stub)
    kept = [at for at, row in enumerate(slots) if any(map(text_in, row))]
    return [
        GridRow(cells, union(cell.box for cell in rows[at]), any(ruled[before + 1 : at + 1]))
        for cells, (before, at) in zip(spanned([slots[at] for at in kept]), pairwise([0, *kept]), strict=True)
    ]


def _is_value(slot: Slot) -> bool:
    return isinstance(slot, Cell) and bool(VALUE.match(slot.text))


def _stub(slots: list[list[Slot]]) -> int:
    """How many columns of labels come before the first of numbers. None do in a table without numbers."""
    counts = [sum(map(_is_value, column)) for column in zip(*slots, strict=True)]
    return next((at for at, count in enumerate(counts) if at and 2 * count > max(counts)), 0)


def _spanning(row: list[Line], spans: list[range], width: int) -> list[Slot]:
    slots: list[Slot] = [BLANK] * width
    for span in spans:
        slots[span.start : span.stop] = ["left"] * len(span)
        slots[span.start] = _cell([cell for cell, own in zip(row, spans, strict=True) if own.start in span])
    return slots


def _unwrapped(rows: list[list[Line]], drawn: list[Line]) -> list[list[Line]]:
    """A label's further lines join its row. They are told from a subheading by being drawn before the next cell."""
    following = dict(pairwise(drawn))
    joined = rows[:1]
    for above, row in pairwise(rows):
        label = above[0]
        if len(joined[-1]) > 1 and row == [following.get(label)] and row[0].follows(label, 1.5 * label.size):
            joined[-1] = [*joined[-1], *row]
        else:
            joined.append(row)
    return joined


def split_cells(line: Line) -> list[Line]:
    groups: list[list[Run]] = [[]]
    right = line.runs[0].right
    for run in line.runs:
        if run.left - right > _CELL_GAP * line.size and "±" not in (run.text[0], groups[-1][-1].text[-1]):
            groups.append([])
        groups[-1].append(run)
        right = max(right, run.right)
    return [line_of(group, line.page) for group in groups]


def _rows(cells: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for cell in sorted(cells, key=lambda cell: cell.base):
        if not rows or cell.base - rows[-1][0].base > 0.4 * cell.size:
            rows.append([])
        rows[-1].append(cell)
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _columns(rows: list[list[Line]]) -> list[Span]:
    """The fullest rows set the columns. A cell that reaches over several is a spanning head, and changes none."""
    columns: list[Span] = []
    alike = Counter(map(len, rows))
    for row in sorted(rows, key=lambda row: (alike[len(row)] == 1, -len(row))):
        for cell in row:
            touched = [at for at, column in enumerate(columns) if _shared(column, cell) > 0]
            if not touched:
                between = columns and columns[0][1] < cell.left and cell.right < columns[-1][0]
                if not between or sum(any(_shared((cell.left, cell.right), c) > 0 for c in r) for r in rows) > 2:
                    columns = sorted([*columns, (cell.left, cell.right)])
            elif len(touched) == 1 and len(row) > len(columns) / 2:
                left, right = columns[touched[0]]
                columns[touched[0]] = min(left, cell.left), max(right, cell.right)
    return columns


def _shared(column: Span, cell: Line) -> float:
    return min(column[1], cell.right) - max(column[0], cell.left)


def _aligned(row: list[Line], columns: list[Span], apart: Callable[[Line], list[Line]] | None = None) -> list[Slot]:
    placed: list[list[Line]] = [[] for _ in columns]
    for cell in row:
        shares = [_shared(column, cell) for column in columns]
        touched = [at for at, share in enumerate(shares) if share > 0] or [shares.index(max(shares))]
        crowded = (apart or _numbers)(cell) if len(touched) > 1 else []
        for at, part in zip(touched, crowded if len(crowded) == len(touched) else [cell], strict=False):
            placed[at].append(part)
    return [_cell(parts) if parts else BLANK for parts in placed]


def _words(cell: Line) -> list[Line]:
    """In a tight table no more than a space parts one heading from the next."""
    return [replace(cell, text=word) for word in cell.text.split()]


def _numbers(cell: Line) -> list[Line]:
    """In a tight table no more than a space parts one number from the next."""
    groups: list[list[Run]] = []
    right = 0.0
    for run in cell.runs:
        for at, word in enumerate(run.text.split()):
            apart = at or run.left - right > 0.15 * cell.size
            if not groups or (apart and _NUMBER.match(word) and groups[-1][-1].text[-1] not in "±=,/(×"):
                groups.append([])
            groups[-1].append(replace(run, text=word))
        right = run.right
    return [line_of(group, cell.page) for group in groups] if _NUMBER.match(cell.text) else []


def _cell(parts: list[Line]) -> Cell:
    """A cell is bold if its first number is, or lacking one its first word."""
    runs = [run for part in parts for run in part.runs]
    marked = [run for run in runs if re.search(r"\d", run.text)] or runs
    return Cell(text=" ".join(part.text for part in parts), bold=bool(marked) and marked[0].face.bold)
