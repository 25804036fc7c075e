"""Every number in the paper's tables, with the headings that say what it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from paperaudit.modules.checks.shared.metrics import Direction, direction_of, metrics_in, said_direction, unit_in
from paperaudit.modules.core.numbers import NUMBER, UNSIGNED, Printed, find_numbers
from paperaudit.modules.core.records.paper import Paper, Table

_POWER = r"(?:[eE][-−+]?\d{1,2}| ?[×·] ?10\^\(?[-−]?\d{1,2}\)?)"
# One value, perhaps with a unit, a spread, a bracketed rank or gain, or a footnote mark.
_VALUE = re.compile(
    rf"(?P<number>{NUMBER})(?P<power>{_POWER})? ?(?P<unit>%|ms|[KkMBGsh×x]|[KMG]B|dB)?[ ^*∗†‡]*"
    rf"(?:_?\(? ?(?:±|\+/?-) ?(?P<spread>{UNSIGNED}){_POWER}?%?\)?)?"
    rf"(?:[ _^]*(?:\([^()]*\)|\[[^][]*\]|[↑↓+−] ?{UNSIGNED}%?))?[ ^*∗†‡⋆•◦↑↓]*"
)
_NO_VALUE = re.compile(r"[\W_]*|(?i:n/?a|n\.a\.|oo[mt]|nan|x)")
_OURS = re.compile(r"\b(?:ours?|proposed|this (?:work|paper))\b", re.IGNORECASE)
_MOST_HEAD_ROWS = 5
_ROWS_OF_METRICS = 0.25
_MOST_HEADING_WORDS = 10


@dataclass(frozen=True, eq=False)
class ResultCell:
    table: Table
    row: int
    column: int
    text: str
    number: Printed
    spread: Printed | None
    bold: bool
    row_headings: tuple[str, ...]
    """The subheading above it, if any, then the labels at the start of its row."""
    column_headings: tuple[str, ...]
    """From the top down."""
    metric: str | None
    """Named by its headings, or else the only one that the caption names."""
    unit: str
    direction: Direction | None
    """Which way is better, where an arrow, the caption or the metric tells."""
    block: int
    """Rules and subheadings part the rows of a table into blocks."""

    @property
    def passage(self) -> int:
        return self.table.rows[self.row].passage

    @property
    def headings(self) -> tuple[str, ...]:
        return self.row_headings + self.column_headings

    @property
    def ours(self) -> bool:
        """Whether a heading marks it as the authors' own, as "(ours)" does."""
        return any(map(is_ours, self.headings))


def is_ours(heading: str) -> bool:
    return bool(_OURS.search(heading))


def value_in(text: str) -> Printed | None:
    """The one value that a cell holds, if it does."""
    match = _VALUE.fullmatch(text.strip())
    return _number(match) if match else None


def _number(match: re.Match[str]) -> Printed:
    scaled = find_numbers(match["number"] + match["power"]) if match["power"] else []
    return scaled[0] if scaled else Printed.read(match["number"])


def result_cells(paper: Paper) -> list[ResultCell]:
    """Table by table and row by row. A cell that holds several values, such as "71.2 / 80.3", is left out."""
    return [cell for table in paper.grids for cell in cells_of(table)]


def cells_of(table: Table) -> Iterator[ResultCell]:
    texts = _filled(table)
    values = [[_VALUE.fullmatch(cell.text) for cell in row.cells] for row in table.rows]
    head = _head_rows(table, values)
    stub = _stub(values[head:])
    heads, subheading, block, labels = texts[:head], "", 0, [""] * stub
    columns, was_head = _column_headings(heads), False
    places: list[tuple[int, int, re.Match[str], tuple[str, ...], tuple[str, ...], int]] = []
    for y, row in enumerate(table.rows[head:], head):
        block += row.ruled
        if not any(values[y][stub:]):
            words = {text for text in texts[y] if not _NO_VALUE.fullmatch(text)}
            if len(words) == 1 and not any(cell.text for cell in row.cells[stub:] if cell.text not in words):
                subheading, block = words.pop(), block + 1
            elif sum(text in words and text[0] not in "0123456789(±[" for text in texts[y][stub:]) > 1:
                heads = [*heads, texts[y]] if was_head else [texts[y]]  # a second table under the first
                columns, block, was_head, subheading = _column_headings(heads), block + 1, True, ""
            continue
        was_head, labels = False, _labels(texts[y][:stub], [""] * stub if row.ruled and stub < 2 else labels)
        own = tuple(dict.fromkeys(filter(None, (subheading, *labels))))
        for x, match in enumerate(values[y][stub:], stub):
            if match:
                places.append((y, x, match, own, columns[x] if x < len(columns) else (), block))
    # Among many methods, one that is called "Focal Loss" names no metric.
    rows = {place[3] for place in places}
    measures = sum(any(map(metrics_in, row)) for row in rows) >= _ROWS_OF_METRICS * len(rows)
    yield from (_cell(table, *place, row_may_measure=measures or not _captioned(table.caption)) for place in places)


def _filled(table: Table) -> list[list[str]]:
    """The texts, with that of a spanning cell in each place that it covers."""
    texts = [[cell.text for cell in row.cells] for row in table.rows]
    for (y, x), (top, left) in table.covered().items():
        if y < len(texts) and x < len(texts[y]):
            texts[y][x] = texts[y][x] or texts[top][left]
    return texts


def _head_rows(table: Table, values: Sequence[Sequence[re.Match[str] | None]]) -> int:
    """The rows before the first results. Headings may be numbers too, such as sizes: a rule under them tells."""
    first = next((y for y, row in enumerate(values) if any(row[1:])), len(values))
    rows = table.rows
    if first < min(len(rows) - 1, _MOST_HEAD_ROWS):
        places = [
            {len(match["number"].partition(".")[2]) for match in row[1:] if match} for row in values[first : first + 2]
        ]
        under_span = first > 0 and any(cell.columns > 1 for cell in rows[first - 1].cells[1:])
        unlike = max(places[0]) < min(places[1], default=9) or len(places[0]) > len(places[1])
        if first == 0 and (rows[1].ruled or unlike or not any(row.ruled for row in rows)):
            return 1
        if (rows[first + 1].ruled or under_span) and unlike and (under_span or not rows[first].ruled):
            return first + 1
    while (
        first > 1
        and sum(bool(cell.text) for cell in rows[first - 1].cells) == 1
        and (rows[first - 1].ruled or rows[first - 1].cells[0].text)
    ):
        first -= 1
    return first


def _stub(values: Sequence[Sequence[re.Match[str] | None]]) -> int:
    """How many columns hold labels. The first always does."""
    width = max(map(len, values), default=0)
    counts = [sum(x < len(row) and row[x] is not None for row in values) for x in range(width)]
    return next((x for x in range(1, width) if 3 * counts[x] > max(counts)), 1)


def _labels(texts: Sequence[str], above: Sequence[str]) -> list[str]:
    """An empty label before a given one repeats the label above it."""
    given = next((x for x, text in enumerate(texts) if text), 0)
    return [*above[:given], *texts[given:]]


def _column_headings(heads: Sequence[Sequence[str]]) -> list[tuple[str, ...]]:
    """A text of many words is a note, or a caption that the reader took for a part of the table."""
    heads = [[text if text.count(" ") < _MOST_HEADING_WORDS else "" for text in row] for row in heads]
    width = max(map(len, heads), default=0)
    return [tuple(dict.fromkeys(row[x] for row in heads if x < len(row) and row[x])) for x in range(width)]


@lru_cache(maxsize=64)
def _captioned(caption: str) -> frozenset[str]:
    """After its first sentence a caption often speaks of time or of parameters in passing."""
    first = re.split(r"(?<=[a-z)]{2})\. ", caption[8:])[0]
    return metrics_in(first) or metrics_in(caption) - {"time", "memory", "parameters", "loss", "error"}


def _cell(
    table: Table,
    y: int,
    x: int,
    match: re.Match[str],
    row: tuple[str, ...],
    column: tuple[str, ...],
    block: int,
    row_may_measure: bool,
) -> ResultCell:
    sources = (*reversed(column), *reversed(row), table.caption)
    naming = sources[:-1] if row_may_measure else sources[: len(column)]
    metrics = next(filter(None, map(metrics_in, naming)), None) or _captioned(table.caption)
    metric = min(metrics) if len(metrics) == 1 else None
    said = next(filter(None, map(said_direction, sources[:-1])), frozenset())
    directions = said or {direction_of(name) for name in metrics} or said_direction(table.caption)
    return ResultCell(
        table=table,
        row=y,
        column=x,
        text=match[0],
        number=_number(match),
        spread=Printed.read(match["spread"]) if match["spread"] else None,
        bold=table.rows[y].cells[x].bold,
        row_headings=row,
        column_headings=column,
        metric=metric,
        unit=match["unit"] or next(filter(None, map(unit_in, sources)), ""),
        direction=min(directions) if len(directions) == 1 else None,
        block=block,
    )
