"""Values that the text takes from a table, but that the table does not have.

A number that is in no table is usually another result. It is reported only when several independent things tie it to
one cell: the sentence names its row and its column, cites its table, or quotes its neighbours.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from paperaudit.modules.checks.consistency.lines import Line, View
from paperaudit.modules.checks.consistency.sentences import Results, Sentence, quote, with_sides
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.shared.cells import ResultCell
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

MISCOPIED = Rule("consistency", "text-against-table", "warning", 0.5, "results")

_TIES_NEEDED = 5
_NEAR, _FARTHEST = 0.07, 0.3
_LONGEST_LINE = 60
_MOST_ALIKE = 4
_OTHER_SIDE = re.compile(r"\b(?:vs\.?|versus|than|from|over|against|compared (?:to|with)) \(?$")
_AVERAGED = re.compile(r"\b(?:averag\w+|avg|mean|median|overall|across)\b", re.IGNORECASE)


class _Target(NamedTuple):
    ties: int
    distance: float
    cell: ResultCell
    view: View
    scale: float


def miscopied_numbers(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    for sentence in results.sentences:
        strays = []
        for stated in sentence.numbers:
            if stated.kind != "value" or stated.rough or len(stated.number.text.lstrip("0.").replace(".", "")) < 2:
                continue
            views = sentence.about(stated).values()
            targets = [target for view in views for target in _targets(results, sentence, stated, view)]
            target = max(targets, key=lambda target: (target.ties, -target.distance), default=None)
            if target and not _has_a_source(results, sentence, stated, target):
                strays.append((target.ties, stated, target))
        strays.sort(key=lambda stray: -stray[0])
        # Several numbers that fit nothing are more likely from an experiment that the tables do not show.
        if strays and all(ties <= strays[0][0] - 2 for ties, _, _ in strays[1:]):
            ties, stated, target = strays[0]
            if ties - _doubts(results, sentence, stated, target) >= _TIES_NEEDED:
                yield _finding(sentence, stated, target, anchors)


def _doubts(results: Results, sentence: Sentence, stated: Stated, target: _Target) -> int:
    cell, number = target.cell, stated.number
    repeated = results.in_prose[number.value] > 1 and number.digits > 2
    averaged = _AVERAGED.search(sentence.text) and not _AVERAGED.search(" ".join((*cell.headings, cell.table.caption)))
    unplaced = sum(
        other is not stated
        and (other.kind, other.unit) == (stated.kind, stated.unit)
        and other.number.decimals == number.decimals
        and not hits
        for other, hits in sentence.hits.items()
    )
    return sentence.elsewhere + min(unplaced, 2) + sum(map(bool, (repeated, averaged, not number.decimals)))


def _targets(results: Results, sentence: Sentence, stated: Stated, view: View) -> Iterator[_Target]:
    """The cells that the number may have been meant to repeat."""
    quoted = {
        cell
        for other, hits in sentence.hits.items()
        if other is not stated
        and other.kind == "value"
        and other.number.decimals
        and other.number.value != stated.number.value
        for cell, grid in hits
        if grid is view.grid
        and _is_in_view(view, cell)
        and min(map(view.naming, grid.place[cell])) + (other.number.digits > 2) >= 0
    }
    beside = {
        line: None
        for cell in sorted(quoted, key=lambda cell: (cell.row, cell.column))
        for line in view.grid.place[cell]
    }
    rows, columns = view.named
    cells = [row.cells[column] for row in rows for column in columns if column in row.cells]
    for line in (*rows, *columns, *beside):
        cells += line.cells.values() if len(line.cells) <= _LONGEST_LINE else ()
    tied = {cell: _ties(sentence, view, cell, beside) for cell in cells if cell not in quoted and sentence.allows(cell)}
    if _OTHER_SIDE.search(sentence.text, 0, stated.match.start()):
        # What a result is set against may be another work's, so its row and its column must both be named.
        tied = {cell: ties for cell, ties in tied.items() if all(line in view.whole for line in view.grid.place[cell])}
    rivals = Counter(tied.values())
    for cell, ties in tied.items():
        size = abs(cell.number.value)
        scale = 100 if size <= 1 < stated.number.value else 0.01 if stated.number.value <= 1 < size else 1
        distance = abs(size * scale - stated.number.value) / max(size * scale, 1e-12)
        exactness = stated.number.slack / (cell.number.slack * scale)
        if ties and distance <= _FARTHEST and exactness > 0.9:
            vague = sum(count for other, count in rivals.items() if other >= ties) > _MOST_ALIKE
            is_share = size * scale > 50 or 0.5 < size * scale <= 1
            far = (distance > _NEAR and is_share) + (distance > 2 * _NEAR)
            same_print = exactness < 1.1 and stated.number.decimals > 0
            # An abstract or a conclusion repeats what the body has quoted.
            quoted_again = sentence.abstract and cell.number.digits > 2 and results.in_prose[round(size * scale, 9)] > 0
            yield _Target(ties + quoted_again + same_print - vague - far, distance, cell, view, scale)


def _ties(sentence: Sentence, view: View, cell: ResultCell, beside: Collection[Line]) -> int:
    """None count unless the sentence says whose result it is. `beside` are the lines of the cells that it quotes."""
    lines = view.grid.place[cell]
    naming = {line: max(view.naming(line), 2 if line in beside else -1) for line in lines}
    own = any(line in view.grid.own for line in lines)
    if own and sentence.abstract:
        naming |= {line: max(naming[line], 1) for line in lines if line in view.grid.own}
    if min(naming.values()) < 0 or max(naming[line] for line in lines if line.axis in view.grid.method_axes) < 1:
        return 0
    # A summary cites no table, but what it gives is the paper's best result.
    pointer = max(view.cited, own and (cell.bold or sentence.summary), bool(beside))
    measured = cell.metric in sentence.metrics and not any(metrics_in(text) for text in cell.headings)
    return sum(naming.values()) + pointer + measured - sentence.doubts_metric(cell)


def _is_in_view(view: View, cell: ResultCell) -> bool:
    return bool(view.cited) or any(line in view.touched for line in view.grid.place[cell]) or cell.number.digits > 3


def _has_a_source(results: Results, sentence: Sentence, stated: Stated, target: _Target) -> bool:
    """Whether any reading gives the number: a cell of any table, a figure, or a mean or difference of what is named."""
    number = stated.number
    if sentence.hits[stated]:
        return True
    if any(round(number.value * scale, 9) in results.in_floats for scale in (1, 100, 0.01)):
        return True
    derived = _derived(sentence, stated, target)
    return any(number.fits(value - target.cell.number.slack * target.scale, value) for value in derived)


def _derived(sentence: Sentence, stated: Stated, target: _Target) -> Iterator[float]:
    others = [other.number.value for other in sentence.numbers if other is not stated]
    for first, second in combinations(others[:8], 2):
        yield from (abs(first - second), first + second)
    lines = target.view.grid.place[target.cell]
    yield 100 - abs(target.cell.number.value) * target.scale
    has_mean = any(map(_AVERAGED.search, target.cell.headings))
    for line in lines if _AVERAGED.search(sentence.text) and not has_mean else ():
        alike = [cell for cell in line.cells.values() if cell.metric == target.cell.metric]
        headings = {cell: target.view.grid.place[cell][1 - line.axis].headings for cell in alike}
        for part in (slice(0), slice(1), slice(-1, None)):
            same = [cell.number.value for cell in alike if headings[cell][part] == headings[target.cell][part]]
            yield fmean(same) * target.scale


def _finding(sentence: Sentence, stated: Stated, target: _Target, anchors: PaperAnchors) -> Finding:
    cell, grid = target.cell, target.view.grid
    right = stated.number.like(abs(cell.number.value) * target.scale)
    where = ", ".join(filter(None, (line.name for line in grid.place[cell])))
    finding = MISCOPIED.finding(
        stated.number.text,
        f"The text gives {stated.shown}, but {grid.name} has {cell.number.text} for {where}.",
        "Make the text and the table agree, or say how the number was obtained.",
        quote(anchors, sentence, stated),
        anchors.cite(cell.passage),
    )
    in_table = cell.number.like(stated.number.value / target.scale)
    return with_sides(finding, (stated.number.text, right), (cell.number.text, in_table))
