"""Gains that the text states between two rows or two columns of a table."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from paperaudit.modules.checks.consistency.changes import Change, changes, described, mean_changes
from paperaudit.modules.checks.consistency.lines import Line, View, tokens
from paperaudit.modules.checks.consistency.sentences import Results, Sentence, quote
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.shared.cells import ResultCell
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

GAIN = Rule("consistency", "wrong-gain", "warning", 0.45, "results")

_TIES_NEEDED = 5
_MOST_NAMED = 10
_LONGEST_LINE = 60
_FARTHEST = 2
_UNLIKE = 20
"""Nobody gives the gain between values so far apart in points or per cent."""
_BY_CHANCE = 0.2
_BEST_OTHER = re.compile(
    r"\b(?:best|strongest|second|runner|SOTA|SoTA|state.of.the.art|top.performing|closest|next|leading)\b",
    re.IGNORECASE,
)
_AVERAGED = re.compile(r"\b(?:averag\w+|mean|overall|across)\b", re.IGNORECASE)
_USUAL = ("points", "points of a share", "relative", "times")


class _Comparison(NamedTuple):
    view: View
    old: ResultCell
    new: ResultCell
    lines: tuple[Line, Line | None]
    """Those of the new and the old value. The best of the others has none."""
    across: Line
    ties: int


def wrong_table_gains(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    for sentence in results.sentences:
        gains = [
            one
            for one in sentence.numbers
            if one.kind != "value" and not one.rough and one.number.digits + one.number.decimals > 1
        ]
        compared = {
            gain: [one for view in sentence.about(gain).values() for one in _comparisons(sentence, view)]
            for gain in gains
        }
        sources = {gain: _sources(sentence, gain, compared[gain]) for gain in gains if compared[gain]}
        wrong = [g for g in sources if sources[g] is None and not _is_given(results, sentence, g)]
        # Where several gains fit nothing, they are more likely about something that the tables do not show.
        if len(wrong) == 1 or 0 < 4 * len(wrong) <= len(gains):
            siblings = [pair for gain, found in sources.items() if gain.number.decimals for pair in found or ()]
            if finding := _judged(results, sentence, wrong[0], compared[wrong[0]], siblings, anchors):
                yield finding


def _comparisons(sentence: Sentence, view: View) -> Iterator[_Comparison]:
    own = view.grid.own
    for axis in (0, 1):
        named = [line for line in view.touched if line.axis == axis]
        if len(named) > _MOST_NAMED:
            named = list(view.named[axis])[: 2 * _MOST_NAMED]
        usual = axis in view.grid.method_axes
        # A gain that names only the rival is that of the authors' method.
        unnamed = [line for line in own if line.axis == axis and line not in named][:_MOST_NAMED]
        for new, old in (*permutations(named, 2), *product(unnamed, named)):
            naming = max(view.naming(new), 1 if new in own else -1), view.naming(old)
            unclear = min(naming) < 1 or view.touched.get(new) == view.touched.get(old) or not usual
            unclear = unclear or _measures(new) != _measures(old)
            ties = sum(naming) - 3 * unclear - (old in own and new not in own)
            ties -= len(new.headings) > 1 and not set(new.headings) & set(old.headings) and _is_grouped(view, new)
            for across in _crossing(view, new):
                if across in old.cells and new.cells[across].metric == old.cells[across].metric:
                    total = ties + _setting(sentence, view, across, new.cells[across])
                    yield _Comparison(view, old.cells[across], new.cells[across], (new, old), across, total)
        for new in named + unnamed if usual else ():
            for across in _crossing(view, new):
                for rank, cell in enumerate(_best_others(view, new, across)):
                    ties = max(view.naming(new), 0) + (2 - bool(rank) if _BEST_OTHER.search(sentence.text) else -1)
                    ties += _setting(sentence, view, across, cell) - 2 * (new not in own)
                    yield _Comparison(view, cell, new.cells[across], (new, None), across, ties)


def _measures(line: Line) -> list[str]:
    return [text for text in line.headings[:-1] if metrics_in(text)]


def _is_grouped(view: View, line: Line) -> bool:
    return view.grid.namesakes[line.axis][line.headings[0]] > 1


def _crossing(view: View, line: Line) -> list[Line]:
    if len(line.cells) <= _LONGEST_LINE:
        return list(line.cells)
    return [across for across in view.named[1 - line.axis] if across in line.cells]


def _best_others(view: View, own: Line, across: Line) -> list[ResultCell]:
    """The best first. The authors' other variants and a reference may stand above the rival that is meant."""
    cell = own.cells[across]
    if len(across.cells) > _LONGEST_LINE:
        return []
    others = [other for line, other in across.cells.items() if line is not own and other.metric == cell.metric]
    middle = sorted(other.number.value for other in others)[len(others) // 2] if others else 0
    lower = cell.direction == "lower" if cell.direction else cell.number.value < middle
    ranked = sorted(others, key=lambda other: other.number.value, reverse=not lower)
    foreign = [other for other in ranked if not other.ours and view.grid.place[other][own.axis] not in view.touched]
    apart = [other for other in ranked if other.block != cell.block]
    within = [other for other in ranked if other.block == cell.block]
    return list(dict.fromkeys([*foreign[:2], *ranked[:1], *apart[:1], *within[:1]]))


def _setting(sentence: Sentence, view: View, across: Line, cell: ResultCell) -> int:
    """How surely the sentence is about this data set and metric, in this table."""
    naming = view.naming(across)
    if not sentence.allows(cell) or naming < 0:
        return -3
    measured = cell.metric in sentence.metrics and not any(map(metrics_in, cell.headings))
    return naming + view.cited + measured - 2 * sentence.doubts_metric(cell)


def _sources(sentence: Sentence, gain: Stated, compared: list[_Comparison]) -> list[tuple[_Comparison, Change]] | None:
    """The comparisons that give this gain. An empty list if only a mean does, and None if nothing.

    The less the sentence says of what it compares, the more comparisons count.
    """
    ratio, best = gain.kind == "ratio", max(one.ties for one in compared)
    if best < _TIES_NEEDED - 2:
        return None
    compared = [one for one in compared if one.ties > best - _TIES_NEEDED]
    readings = [
        (one, change)
        for one in compared
        for change in changes(one.old.number, one.new.number, ratio)
        if change.way in _USUAL or one.ties == best
    ]
    least = min(_least_ties(gain, readings), best - 1)
    likeliest = {one.view.grid for one in compared if one.ties == best}
    own = {grid: _least_ties(gain, [pair for pair in readings if pair[0].view.grid is grid]) for grid in likeliest}
    found = [
        pair
        for pair in readings
        if pair[0].ties >= min(least, own.get(pair[0].view.grid, least)) and pair[1].gives(gain)
    ]
    if found:
        return found
    groups: dict[object, list[_Comparison]] = defaultdict(list)
    vague = any(one.view.naming(one.across) < 2 for one in compared if one.ties == best)
    for one in compared if vague or _AVERAGED.search(sentence.text) else ():
        if one.ties >= best - 2:
            for part in (None, one.across.headings[:1], one.across.headings[-1:], one.across in one.view.touched):
                groups[one.lines, one.new.metric, part].append(one)
    for group in groups.values():
        pairs = list({one.across: (one.old.number, one.new.number) for one in reversed(group)}.values())
        if len(pairs) > 1 and any(change.gives(gain) for change in mean_changes(pairs, ratio)):
            return []
    return None


def _least_ties(gain: Stated, readings: list[tuple[_Comparison, Change]]) -> int:
    """Ever less likely comparisons count, until there are so many that one would give the gain by chance."""
    size, widths = gain.number.value, defaultdict[int, float](float)
    for one, change in readings:
        if abs(change.value - size) < size / 2:
            widths[one.ties] += (change.high - change.low + 3 * gain.number.slack) / size / 2
    chance = 0.0
    for ties in sorted(widths, reverse=True):
        if (chance := chance + widths[ties]) > _BY_CHANCE:
            return ties + 1
    return min(widths, default=0)


def _is_given(results: Results, sentence: Sentence, gain: Stated) -> bool:
    """A table or a figure prints the gain itself, or the sentence's own values give it."""
    values = [stated.number for stated in sentence.numbers if stated.kind == "value"][:8]
    for old, new in permutations(values, 2):
        if any(change.gives(gain) for change in changes(old, new, gain.kind == "ratio")):
            return True
    printed = any(cell.number.decimals == gain.number.decimals for cell, _ in sentence.hits[gain])
    return printed or (gain.number.digits > 2 and gain.number.value in results.in_floats)


def _are_variants(new: Line, old: Line | None) -> bool:
    """A sentence that names two forms of one method mostly sets both against a third."""
    if old is None or not (new.headings and old.headings):
        return False
    first, second = (tokens(line.headings[-1])[:1] for line in (new, old))
    return first == second and (len(new.headings) == 1 or new.headings[-1] == old.headings[-1])


def _judged(
    results: Results,
    sentence: Sentence,
    gain: Stated,
    compared: list[_Comparison],
    siblings: list[tuple[_Comparison, Change]],
    anchors: PaperAnchors,
) -> Finding | None:
    """The sentence's other gains, where they are right, show the table and the way in which it counts."""
    ratio, size = gain.kind == "ratio", gain.number.value
    siblings = [(one, change) for one, change in siblings if one.ties >= 3 and change.way in _USUAL]
    shown = {one.view.grid for one, _ in siblings}
    taken = {frozenset((one.old, one.new)) for one, _ in siblings}
    alike = {(key, change.way) for one, change in siblings for key in (one.lines, (one.lines[0], one.across))}
    candidates = []
    for one in compared:
        for change in changes(one.old.number, one.new.number, ratio) if one.ties >= _TIES_NEEDED - 2 else ():
            near = change.way in _USUAL and size / _FARTHEST < change.value < size * _FARTHEST
            low, high = sorted(abs(cell.number.value) for cell in (one.old, one.new))
            near = near and (ratio or high < _UNLIKE * low)
            if near and (one.view.grid in shown or not shown) and frozenset((one.old, one.new)) not in taken:
                kin = (one.lines, change.way) in alike or ((one.lines[0], one.across), change.way) in alike
                better = (one.new.number.value > one.old.number.value) == (one.new.direction != "lower")
                # Without such help, both sides must be named in full, or the rival be the best of the others.
                sure = kin or all(
                    line is None or line in one.view.grid.own or line in one.view.whole for line in one.lines
                )
                ties = one.ties + kin - 2 * (not sure) - 2 * _are_variants(*one.lines)
                candidates.append((ties, better, -abs(change.value - size), one, change))
    if not candidates:
        return None
    ties, _, _, one, _ = max(candidates, key=lambda candidate: candidate[:3])
    if any(other >= ties - 1 and change.gives(gain) for other, *_, change in candidates):
        return None
    # Where the cells that the sentence names best are far off, it is about something else, not about the next best.
    if one.ties < max(other.ties for other in compared):
        return None
    # A round figure is too loose to be held against two cells, unless another gain of the sentence is theirs too.
    loose = not gain.number.decimals and all(key != one.lines for key, _ in alike)
    if loose or ties - sentence.elsewhere - (not gain.number.decimals) < _TIES_NEEDED:
        return None
    grid, axis = one.view.grid, one.lines[0].axis
    old, new = (f"{cell.number.text} for {grid.place[cell][axis].name}" for cell in (one.old, one.new))
    return GAIN.finding(
        gain.number.text,
        f"The text gives a gain of {gain.shown}, but {grid.name} has {new} and {old} ({one.across.name}): "
        f"{described(one.old.number, one.new.number, ratio)}.",
        "Work the gain out again from the table, or say what it is measured against.",
        quote(anchors, sentence, gain),
        *map(anchors.cite, dict.fromkeys((one.new.passage, one.old.passage))),
    )
