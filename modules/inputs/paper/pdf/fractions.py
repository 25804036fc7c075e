"""Stacked fractions, rewritten on one line as `(a + b)/c`."""

import re
from collections import defaultdict
from itertools import pairwise

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.lines import text_of
from paperaudit.modules.inputs.paper.pdf.sheets import Face, Run

_SLACK = 2.0
_AXIS = 0.25
"""A fraction's bar lies this many ems above the baseline."""
_DEPTH = 2


def fold_fractions(runs: list[Run], rules: list[Box]) -> list[Run]:
    bars: dict[int, list[Box]] = defaultdict(list)
    for rule in rules:
        bars[int(rule[1])].append(rule)
    for _ in range(_DEPTH if bars else 0):
        folded = _fold(runs, bars)
        if len(folded) == len(runs):
            break
        runs = folded
    return runs


def _fold(runs: list[Run], bars: dict[int, list[Box]]) -> list[Run]:
    folded: list[Run] = []
    at = 0
    while at < len(runs):
        run, last = runs[at], folded[-1] if folded else runs[at]
        if run.left < last.right and 3 < run.base - last.base < 2.5 * max(run.size, last.size):
            between = (bar for y in range(int(last.base), int(run.base)) for bar in bars.get(y, ()))
            if parts := next(filter(None, (_parts(folded, runs, at, bar) for bar in between)), None):
                above, below, bar = parts
                folded[-len(above) :] = [_fraction(above, below, bar, folded[-len(above) - 1 : -len(above)])]
                at += len(below)
                continue
        folded.append(run)
        at += 1
    return folded


def _parts(before: list[Run], runs: list[Run], at: int, bar: Box) -> tuple[list[Run], list[Run], Box] | None:
    """The numerator and denominator, if both are centred on the bar and one is as wide, unlike a table's rows."""

    def beside(run: Run, side: int) -> bool:
        inside = bar[0] - _SLACK < run.left and run.right < bar[2] + _SLACK
        return inside and 0 < side * (run.base - bar[1]) < 1.3 * max(run.size, 11)

    start, end = len(before), at
    while start and beside(before[start - 1], -1):
        start -= 1
    while end < len(runs) and beside(runs[end], 1):
        end += 1
    above, below = before[start:], runs[at:end]
    if not above or not below or not any(run.face.math or run.text.isdigit() for run in above + below):
        return None
    margins = [(min(r.left for r in part) - bar[0], bar[2] - max(r.right for r in part)) for part in (above, below)]
    centred = all(abs(left - right) < 2 * _SLACK for left, right in margins)
    spread = any(after.left - run.right > run.size for run, after in pairwise(above))
    return (above, below, bar) if centred and not spread and min(map(sum, margins)) < 2 * _SLACK else None


def _fraction(above: list[Run], below: list[Run], bar: Box, before: list[Run]) -> Run:
    size = max(run.size for run in above + below)
    axis = (bar[1] + bar[3]) / 2
    # In running text a fraction is set small, yet it is no superscript.
    if before and abs(before[0].base - _AXIS * before[0].size - axis) < 1:
        size = before[0].size
    elif size > 6:
        size = max(size, min(size / 0.7, 10))
    texts = (text_of(above), text_of(below))
    text = "/".join(text if re.fullmatch(r"[\d.]+|[^\W\d]\w*(?:\^\w+)?", text) else f"({text})" for text in texts)
    return Run(text + " ", bar[0], bar[2], axis + _AXIS * size, size, Face(False, False, True), True)
