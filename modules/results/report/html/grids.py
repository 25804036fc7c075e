"""The tables of a paper that is shown as text, with the marks of findings inside their cells."""

from collections.abc import Sequence
from typing import NamedTuple

from paperaudit.modules.core.records.paper import Cell, Paper, Row
from paperaudit.modules.results.report.html.marks import Segment


class ShownRow(NamedTuple):
    cells: list[tuple[Cell, list[Segment]]]
    """Without the places that another cell covers."""
    ruled: bool


def shown_rows(paper: Paper, segments: Sequence[Sequence[Segment]]) -> dict[int, ShownRow]:
    """By passage."""
    shown = {}
    for table in paper.grids if segments else ():
        covered = table.covered()
        for y, row in enumerate(table.rows):
            parts = _by_cell(row, paper.passages[row.passage].text, segments[row.passage])
            cells = [pair for x, pair in enumerate(zip(row.cells, parts, strict=True)) if (y, x) not in covered]
            shown[row.passage] = ShownRow(cells, row.ruled)
    return shown


def _by_cell(row: Row, text: str, segments: Sequence[Segment]) -> list[list[Segment]]:
    owners = [at for at, segment in enumerate(segments) for _ in segment.text]
    cells, end, badged = [], 0, 0
    for cell in row.cells:
        start = max(text.find(cell.text, end), end)
        end = start + len(cell.text)
        parts = []
        for at in sorted(set(own := owners[start:end])):
            left = start + own.index(at)
            starting = [mark for segment in segments[badged : at + 1] for mark in segment.starting]
            parts.append(Segment(text[left : left + own.count(at)], segments[at].marks, starting))
            badged = at + 1
        cells.append(parts)
    return cells
