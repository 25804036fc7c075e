"""The rows of a table as every reader hands them over: a grid with spans."""

from collections.abc import Iterable, Sequence
from typing import Literal

from paperaudit.modules.core.records.paper import Cell

Slot = Cell | Literal["left", "above"]
"""A cell, or the side of the cell that reaches over this place."""
BLANK = Cell(text="")


def spanned(slots: Sequence[Sequence[Slot]]) -> list[tuple[Cell, ...]]:
    """Each cell with the number of columns and rows that it covers. The covered places stay, empty."""
    grid = []
    for y, row in enumerate(slots):
        cells = []
        for x, slot in enumerate(row):
            if isinstance(slot, str):
                cells.append(BLANK)
                continue
            columns, rows = 1, 1
            while x + columns < len(row) and row[x + columns] == "left":
                columns += 1
            while y + rows < len(slots) and x < len(slots[y + rows]) and slots[y + rows][x] == "above":
                rows += 1
            cells.append(slot if columns == rows == 1 else slot.model_copy(update={"columns": columns, "rows": rows}))
        grid.append(tuple(cells))
    return grid


def text_in(slot: Slot) -> str:
    return slot.text if isinstance(slot, Cell) else ""


def row_text(cells: Iterable[Cell]) -> str:
    """An empty cell keeps its place, as in "Forest | | 71.5"."""
    return " ".join(" | ".join(cell.text for cell in cells).split())
