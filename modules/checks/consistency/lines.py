"""A table as rows and columns that have names, and what one sentence says of them."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from paperaudit.modules.checks.shared.cells import ResultCell, cells_of
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.core.records.paper import Table

_TOKEN = re.compile(r"[^\W_]+(?:\.\d+)?\+*")
_CITATION = re.compile(r"[(\[][^()[\]]*(?:(?:19|20)\d\d[a-z]?|et al)[^()[\]]*[)\]]?|\[[\d, –-]+\]| et al\b")
_AVERAGE = frozenset({"avg", "ave", "averaged", "averages", "mean", "overall"})
_CLEARLY_FEWER = 0.3


@lru_cache(maxsize=8192)
def tokens(text: str) -> tuple[str, ...]:
    """Its words in lower case, without citations."""
    return tuple("average" if word in _AVERAGE else word for word in _TOKEN.findall(uncited(text).lower()))


def uncited(text: str) -> str:
    return _CITATION.sub("", text)


@dataclass(eq=False)
class Line:
    """A row (axis 0) or a column (axis 1)."""

    grid: "Grid"
    axis: int
    headings: tuple[str, ...]
    cells: dict["Line", ResultCell] = field(default_factory=dict)
    """By the line that crosses it there."""
    telling: tuple[str, ...] = ()
    """The headings that it shares with the fewest other lines."""
    repeat: int = 0
    """How many lines before it have the same headings, as where a table lists its methods again for other data."""

    @cached_property
    def name(self) -> str:
        return " ".join(" ".join(map(uncited, self.headings)).split())


class Grid:
    def __init__(self, table: Table) -> None:
        self.table, self.cells = table, list(cells_of(table))
        self.name = f"Table {table.number}" if table.number else "the table"
        self.place: dict[ResultCell, tuple[Line, Line]] = {}
        self.own: list[Line] = []
        """The lines of the authors' method."""
        rows: dict[int, Line] = {}
        columns: dict[tuple[int, tuple[str, ...]], Line] = {}
        for cell in self.cells:
            key = cell.column, cell.column_headings
            row = rows.get(cell.row) or rows.setdefault(cell.row, Line(self, 0, cell.row_headings))
            column = columns.get(key) or columns.setdefault(key, Line(self, 1, cell.column_headings))
            row.cells[column] = column.cells[row] = cell
            self.place[cell] = row, column
        self.lines = list(rows.values()), list(columns.values())
        self.namesakes = [Counter(text for line in lines for text in line.headings) for lines in self.lines]
        for lines, counts in zip(self.lines, self.namesakes, strict=True):
            seen: Counter[tuple[str, ...]] = Counter()
            for line in lines:
                line.repeat = seen[line.headings]
                seen[line.headings] += 1
                rarest = min((counts[text] for text in line.headings), default=0)
                line.telling = tuple(text for text in line.headings if counts[text] == rarest)

    @cached_property
    def method_axes(self) -> tuple[int, ...]:
        """Whether it is rows or columns that are compared with each other, or perhaps either."""
        if self.own:
            return tuple(sorted({line.axis for line in self.own}))
        # Nearly every data set has a winner, but few methods win.
        won = [sum(any(c.bold for c in line.cells.values()) for line in lines) / len(lines) for lines in self.lines]
        if abs(won[0] - won[1]) > _CLEARLY_FEWER:
            return (int(won[1] < won[0]),)
        measured = [any(metrics_in(text) for line in lines for text in line.headings[-1:]) for lines in self.lines]
        return (0, 1) if measured[0] == measured[1] else (int(measured[0]),)


@dataclass
class View:
    """What one sentence says of one table."""

    grid: Grid
    cited: int = 0
    """2 if the sentence cites it, 1 if it is the last that the text before has cited."""
    touched: dict[Line, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Each line that shares words with the sentence, with those words."""
    whole: dict[Line, str] = field(default_factory=dict)
    """The lines that are named in full, each with the name that is used. That may be "ours"."""

    def naming(self, line: Line) -> int:
        """2 for a line that is named, 1 for one that is alluded to or has no rival, -1 where another is named."""
        if line in self.named[line.axis]:
            if line in self.whole:
                return 2
            if line.axis not in self.grid.method_axes or line in self.grid.own or len(self.named[line.axis]) == 1:
                return 1
            words = (word for text in line.telling for word in (*tokens(text), *metrics_in(text)))
            return int(any(word in self.touched[line] and not word.isdigit() for word in words))
        if len(self.grid.lines[line.axis]) == 1:
            return 1
        return 0 if line in self.touched else -self._particular[line.axis]

    @cached_property
    def named(self) -> tuple[dict[Line, None], dict[Line, None]]:
        """Rows and columns, without those whose words another line has too, with more.

        A method that is called by its name gives way only to its namesakes.
        """
        names = {line: self.whole.get(line) if line.axis in self.grid.method_axes else None for line in self.touched}
        kinds: dict[tuple[int, str | None], set[frozenset[str]]] = defaultdict(set)
        for line, words in self.touched.items():
            for name in (None, names[line]):
                kinds[line.axis, name].add(frozenset(words))
        kept: tuple[dict[Line, None], dict[Line, None]] = {}, {}
        for line, words in self.touched.items():
            if not any(words < other for other in kinds[line.axis, names[line]]):
                kept[line.axis][line] = None
        return kept

    @cached_property
    def _particular(self) -> list[bool]:
        return [any(line in self.whole for line in lines) for lines in self.named]
