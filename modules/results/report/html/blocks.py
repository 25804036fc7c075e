"""A paper that is shown as text, in paragraphs, list items, tables and displays."""

from collections.abc import Container
from dataclasses import dataclass, field

from paperaudit.modules.core.records.paper import Paper, Passage


@dataclass(frozen=True)
class Block:
    kind: str
    """That of its passages, or `grid` for a table's rows."""
    marker: str = ""
    passages: list[int] = field(default_factory=list)


def blocks(paper: Paper, first: int, rows: Container[int]) -> list[Block]:
    """From the passage `first` on. `rows` are the passages that stand in a table."""
    found: list[Block] = []
    tops = {table.rows[0].passage for table in paper.grids if table.rows}
    captions = {item.passage for item in (*paper.figures, *paper.tables)}
    for index, passage in enumerate(paper.passages[first:], first):
        kind = "grid" if index in rows else passage.kind
        if kind in ("grid", "caption"):
            goes_on = index not in (tops if kind == "grid" else captions)
        else:
            goes_on = _goes_on(paper.passages[index - 1], passage)
        if not (found and found[-1].kind == kind and goes_on):
            found.append(Block(kind, passage.marker))
        found[-1].passages.append(index)
    return found


def _goes_on(before: Passage, passage: Passage) -> bool:
    line, last = passage.place.line, before.place.end_line
    apart = passage.opens or passage.marker or (line and last and line > last + 1)
    return passage.kind == "sentence" and not apart
