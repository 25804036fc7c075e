"""Which columns a printed heading stands over, and which rows a label stands beside."""

import re
from collections.abc import Sequence
from itertools import pairwise

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.paper import Cell
from paperaudit.modules.inputs.paper.grids import BLANK, Slot, text_in
from paperaudit.modules.inputs.paper.pdf.lines import Line

Span = tuple[float, float]
VALUE = re.compile(r"[-−–+(]? ?\.?\d[\d.,]*(?![\d.,]*-?[A-Za-df-z]{2})")
_LEAST_RULED = 0.55
_HALF_A_LINE = 0.85


def rules_between(above: float, below: Line, rules: Sequence[Box], extent: Span) -> list[Span]:
    """The rules between a baseline and a line, with pieces that touch joined."""
    found: list[Span] = []
    for left, top, right, _ in sorted(rules):
        if above + 0.5 < top < below.base - 0.5 * below.size and right > extent[0] and left < extent[1]:
            if found and left < found[-1][1] + 1:
                found[-1] = found[-1][0], max(right, found[-1][1])
            else:
                found.append((left, right))
    return found


def is_ruled(rules: Sequence[Span], extent: Span) -> bool:
    length = sum(max(min(right, extent[1]) - max(left, extent[0]), 0) for left, right in rules)
    return length > _LEAST_RULED * (extent[1] - extent[0])


def heading_spans(row: Sequence[Line], columns: Sequence[Span], stub: int, under: Sequence[Span]) -> list[range]:
    """A short rule under a heading shows its reach. Lacking one, it is centred over its columns."""
    touched = [_touched(cell, columns) for cell in row]
    spans: list[range] = []
    for at, (cell, own) in enumerate(zip(row, touched, strict=True)):
        first = spans[-1].stop if spans else 0
        stop = touched[at + 1].start if at + 1 < len(row) else len(columns)
        start = min(max(own.start, first), len(columns) - 1)
        own = range(start, max(min(own.stop, stop), start + 1))
        if own.stop > stub:
            free = range(min(max(first, stub), own.start), max(stop, own.stop))
            own = _underlined(cell, row, columns, free, under) or _centred(cell, columns, free, own)
        spans.append(own)
    return spans


def repeated_spans(row: Sequence[Line], below: Sequence[Line], columns: Sequence[Span]) -> list[range]:
    """Where the headings below repeat, as in "Dev Test Dev Test", each of this row stands over one round."""
    texts = [cell.text for cell in below]
    for own in (row, row[1:]):
        for period in range(2, len(texts) // len(own) + 1) if len(own) > 1 else ():
            first = len(columns) - period * len(own)
            if first >= len(row) - len(own) and texts[-period * len(own) :] == texts[-period:] * len(own):
                spans = [range(start, start + period) for start in range(first, len(columns), period)]
                if all(set(_touched(cell, columns)) & set(span) for cell, span in zip(own, spans, strict=True)):
                    return [range(1)] * (len(row) - len(own)) + spans
    return []


def _middle(left: float, right: float) -> float:
    return (left + right) / 2


def _touched(cell: Line, columns: Sequence[Span]) -> range:
    """A cell between two columns belongs to both."""
    over = [at for at, (left, right) in enumerate(columns) if left < cell.right and cell.left < right]
    if over:
        return range(over[0], over[-1] + 1)
    after = sum(right <= cell.left for _, right in columns)
    return range(max(after - 1, 0), min(after + 1, len(columns)))


def _underlined(cell: Line, row: Sequence[Line], columns: Sequence[Span], free: range, under: Sequence[Span]) -> range:
    for left, right in under:
        if [other for other in row if left < _middle(other.left, other.right) < right] == [cell]:
            over = [at for at, column in enumerate(columns) if left < _middle(*column) < right]
            if over and over[0] in free and over[-1] in free:
                return range(over[0], over[-1] + 1)
    return range(0)


def _centred(cell: Line, columns: Sequence[Span], free: range, own: range) -> range:
    middle = _middle(cell.left, cell.right)
    tolerance = 0.22 * (columns[free[-1]][1] - columns[free[0]][0]) / len(free) + 1
    fitting = [
        range(first, stop)
        for first in range(free.start, own.start + 1)
        for stop in range(own.stop, free.stop + 1)
        if abs(_middle(columns[first][0], columns[stop - 1][1]) - middle) < tolerance
    ]
    return max(fitting, key=len, default=own)


def reach_down(slots: list[list[Slot]], ruled: Sequence[bool], x: int, stub: int) -> None:
    """A label that is alone in its column between two rules is that of all the rows there, wherever it is set."""
    edges = [0, *(at for at, is_set in enumerate(ruled) if is_set and at), len(slots)]
    for block in (slots[start:stop] for start, stop in pairwise(edges)):
        filled = [row for row in block if any(map(text_in, row[stub:]))]
        labelled = [at for at, row in enumerate(block) if text_in(row[x])]
        if len(filled) < 2 or not labelled or not _is_one_label(block, labelled, x):
            continue
        parts = [slot for at in labelled if isinstance(slot := block[at][x], Cell)]
        if re.search(r"[^\W\d_]" if x else r"\w", parts[0].text):  # a tick or a value belongs to its own row
            for row in block:
                row[x] = "above" if any(row is other for other in filled) else BLANK
            filled[0][x] = _joined(parts)


def settle_labels(slots: list[list[Slot]], lines: Sequence[Line], ruled: Sequence[bool], stub: int) -> None:
    """A label that is set half a line off belongs to the rows that it overlaps. `lines` has one of each row."""
    for y, row in enumerate(slots):
        if any(map(text_in, row[stub:])):
            continue
        beside = [
            slots[other]
            for other in (y - 1, y + 1)
            if 0 <= other < len(slots) and any(map(text_in, slots[other][stub:]))
            if abs(lines[other].base - lines[y].base) < _HALF_A_LINE * lines[y].size
        ]
        if len(beside) == 1 and ruled[y + (y + 1 < len(slots) and beside[0] is slots[y + 1])]:
            continue
        for x, label in enumerate(row[:stub] if beside else ()):
            if isinstance(label, Cell) and label.text and isinstance(own := beside[0][x], Cell):
                below = y + 1 < len(slots) and beside[0] is slots[y + 1]
                beside[0][x], row[x] = _joined([label, own] if below else [own, label]), BLANK
                if len(beside) > 1 and not text_in(beside[1][x]):
                    beside[1][x] = "above"


def _joined(parts: Sequence[Cell]) -> Cell:
    parts = [part for part in parts if part.text]
    return Cell(text=" ".join(part.text for part in parts), bold=parts[0].bold)


def _is_one_label(block: Sequence[Sequence[Slot]], labelled: Sequence[int], x: int) -> bool:
    """One line, or several in the middle of the block. A line above all the rows is a subheading."""
    if len(labelled) == 1:
        return labelled[0] > 0 or any(text_in(slot) for slot in block[0][x + 1 :])
    before, after = labelled[0], len(block) - 1 - labelled[-1]
    return len(labelled) <= 3 and labelled[-1] - before <= len(labelled) and before == after > 0
