"""Gains that the text states between two rows or two columns of a table.

Any comparison that the sentence alludes to may clear a gain. It is held against two cells only if the sentence's names,
its values and its other gains leave no other pair.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from paperaudit.modules.checks.consistency.changes import Change, Pair, changes, described, mean_changes
from paperaudit.modules.checks.consistency.lines import Line, View
from paperaudit.modules.checks.consistency.sentences import Results, Sentence, quote
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.consistency.ties import LONGEST_LINE, Tie, Ties, clause_views, has_strangers, ties_of
from paperaudit.modules.checks.shared.cells import ResultCell
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

GAIN = Rule("consistency", "wrong-gain", "warning", 0.45, "results")

_MOST_NAMED = 12
_FARTHEST = 2
_LEEWAY = 3
_BEST_OTHER = re.compile(
    r"\b(?:best|strongest|second|runner|SOTA|SoTA|state.of.the.art|top.performing|closest|next|leading)\b",
    re.IGNORECASE,
)
_USUAL = ("points", "points of a share", "relative", "times")


class _Comparison(NamedTuple):
    view: View
    old: ResultCell
    new: ResultCell
    lines: tuple[Line, Line | None]
    """Those of the new and the old value. The best of the others has none."""
    across: Line
    ties: tuple[Tie, Tie, Tie]
    """Of the two lines and of the one across them."""

    @property
    def cells(self) -> frozenset[ResultCell]:
        return frozenset((self.old, self.new))

    @property
    def parts(self) -> tuple[Hashable, Hashable, Hashable]:
        """What another gain may share with it. A method is the same in each group of a table."""
        new, old = ((self.view.grid, line and line.headings[-1:]) for line in self.lines)
        return new, old, self.across

    def changes(self, gain: Stated) -> Iterator[Change]:
        return changes(self.old.number, self.new.number, gain.kind == "ratio")


def wrong_table_gains(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    for sentence in results.sentences:
        gains = [
            one
            for one in sentence.numbers
            if one.kind != "value" and not one.rough and one.number.digits + one.number.decimals > 1
        ]
        compared = {
            gain: [one for clause in clause_views(sentence, gain) for one in _comparisons(sentence, gain, clause)]
            for gain in gains
        }
        sources = {gain: _sources(gain, compared[gain]) for gain in gains}
        wrong = [
            gain
            for gain in gains
            if not (sources[gain] or _is_given(results, sentence, gain) or _is_a_mean(sentence, gain, compared[gain]))
        ]
        # Where several gains fit nothing, they are more likely about something that the tables do not show.
        if len(wrong) == 1:
            siblings = [one for gain in gains if gain.number.decimals for one in sources[gain]]
            if target := _target(sentence, wrong[0], compared[wrong[0]], siblings):
                yield _finding(sentence, wrong[0], target, anchors)


def _comparisons(sentence: Sentence, gain: Stated, clause: View) -> Iterator[_Comparison]:
    view = sentence.view(clause.grid)
    ties = [ties_of(sentence, gain, clause, axis) for axis in (0, 1)]
    is_meant = _BEST_OTHER.search(sentence.text)
    for axis in (0, 1):
        subjects, rivals = _sides(sentence, gain, view, axis, ties[axis])
        for (new, first), (across, third) in product(subjects.items(), ties[1 - axis].items()):
            cell = new.cells.get(across)
            if cell is None or not sentence.allows(gain, cell):
                continue
            for old, second in rivals.items():
                if old is not new and across in old.cells and old.cells[across].metric == cell.metric:
                    second = second if _are_peers(new, old) else Tie.OPEN
                    yield _Comparison(view, old.cells[across], cell, (new, old), across, (first, second, third))
            unnamed = all(tie < Tie.NAMED for old, tie in rivals.items() if old is not new)
            for rank, other in enumerate(_best_others(view, new, across) if first and (unnamed or is_meant) else ()):
                second = Tie.NAMED if is_meant and unnamed and new in view.grid.own and not rank else Tie.OPEN
                yield _Comparison(view, other, cell, (new, None), across, (first, second, third))


def _sides(sentence: Sentence, gain: Stated, view: View, axis: int, ties: Ties) -> tuple[Ties, Ties]:
    """Whose gain it may be, and over whom. A gain that names only the rival is that of the authors' method."""
    grid = view.grid
    own = [line for line in grid.own if line.axis == axis][:_MOST_NAMED]
    quoted = [grid.place[cell][axis] for cell in sentence.quoted.get(grid, ())]
    lines = [line for line in dict.fromkeys((*quoted, *view.named[axis], *own, *view.touched)) if line.axis == axis]
    anyone = dict.fromkeys(lines[:_MOST_NAMED], Tie.OPEN)
    if axis not in grid.method_axes:
        return anyone, anyone
    # A name in a later clause may belong to another comparison.
    so_far = sentence.views_in(sentence.text[: sentence.reach(gain)[1]]).get(grid) or View(grid)
    named = {
        line: tie if line in so_far.touched or line in quoted else min(tie, Tie.HINTED)
        for line, tie in ties_of(sentence, None, view, axis).items()
        if line in anyone and tie
    }
    subjects = {line: tie for line, tie in named.items() if line in own or line in quoted}
    if not subjects and sum(tie >= Tie.NAMED for tie in named.values()) < 2:
        subjects = dict.fromkeys(own, Tie.NAMED if len(own) == 1 else Tie.HINTED)
    # The gain's own clause picks among several rivals.
    local = {line: tie for line, tie in named.items() if ties.get(line) and line not in subjects}
    return anyone | (subjects or named), anyone | (local or named)


def _are_peers(new: Line, old: Line) -> bool:
    """In a table of groups, a line is compared within its group, or with its namesake in another."""
    grouped = len(new.headings) > 1 and new.grid.namesakes[new.axis][new.headings[-1]] > 1
    return not grouped or not set(new.headings).isdisjoint(old.headings)


def _best_others(view: View, own: Line, across: Line) -> list[ResultCell]:
    """The best first. The authors' other variants and a reference may stand above the rival that is meant."""
    cell = own.cells[across]
    if len(across.cells) > LONGEST_LINE:
        return []
    others = [other for line, other in across.cells.items() if line is not own and other.metric == cell.metric]
    middle = sorted(other.number.value for other in others)[len(others) // 2] if others else 0
    lower = cell.direction == "lower" if cell.direction else cell.number.value < middle
    ranked = sorted(others, key=lambda other: other.number.value, reverse=not lower)
    foreign = [other for other in ranked if not other.ours and view.grid.place[other][own.axis] not in view.touched]
    apart = [other for other in ranked if other.block != cell.block]
    within = [other for other in ranked if other.block == cell.block]
    return list(dict.fromkeys([*foreign[:2], *ranked[:1], *apart[:1], *within[:1]]))


def _sources(gain: Stated, compared: Sequence[_Comparison]) -> list[_Comparison]:
    """The comparisons that give this gain. The less the sentence says of what it compares, the more of them count."""
    best = max((sum(one.ties) for one in compared), default=0)
    return [
        one
        for one in compared
        if sum(one.ties) >= best - _LEEWAY
        and any(change.gives(gain) and (change.way in _USUAL or sum(one.ties) == best) for change in one.changes(gain))
    ]


def _is_a_mean(sentence: Sentence, gain: Stated, compared: Sequence[_Comparison]) -> bool:
    """Over the cells of the likeliest two lines, or over those under one heading."""
    best = max((sum(one.ties) for one in compared), default=0)
    unplaced = (one for one in compared if sentence.averages or one.ties[2] < Tie.NAMED)
    likeliest = {one.lines: one for one in unplaced if sum(one.ties) == best}
    for (new, old), one in likeliest.items():
        groups: dict[Hashable, list[Pair]] = defaultdict(list)
        for across, cell in new.cells.items():
            others = [old.cells.get(across)] if old else _best_others(one.view, new, across)[:1]
            for other in filter(None, others):
                for part in (None, (0, across.headings[:1]), across.headings[-1:], across in one.view.touched):
                    groups[cell.metric, part].append((other.number, cell.number))
        means = (
            change for pairs in groups.values() if pairs[1:] for change in mean_changes(pairs, gain.kind == "ratio")
        )
        if any(change.gives(gain) and change.way in _USUAL for change in means):
            return True
    return False


def _is_given(results: Results, sentence: Sentence, gain: Stated) -> bool:
    """A table or a figure prints the gain itself, or the sentence's own values give it."""
    values = [stated.number for stated in sentence.numbers if stated.kind == "value"][:8]
    for old, new in permutations(values, 2):
        if any(change.gives(gain) for change in changes(old, new, gain.kind == "ratio")):
            return True
    printed = any(
        cell.number.decimals == gain.number.decimals
        and (view.cited or not view.touched.keys().isdisjoint(grid.place[cell]))
        for cell, grid in sentence.hits[gain]
        if (view := sentence.views.get(grid))
    )
    return printed or (gain.number.digits > 2 and gain.number.value in results.in_floats)


def _target(
    sentence: Sentence, gain: Stated, compared: Sequence[_Comparison], siblings: Sequence[_Comparison]
) -> _Comparison | None:
    """The one pair of cells that is left for the gain, if it is near."""
    taken = {one.cells for one in siblings}
    shared = {pair for one in siblings if min(one.ties) for pair in combinations(one.parts, 2)}
    # Two values that the sentence gives itself may as well stand side by side for another reason.
    quoted = {cell for cells in sentence.quoted.values() for cell in cells}
    free = [_borne_out(one, shared) for one in compared if one.cells not in taken and not one.cells <= quoted]
    ranks = [(sum(one.ties), one.parts[:2] in shared, one.view.cited) for one in free]
    top = max(ranks, default=None)
    likeliest = [one for one, rank in zip(free, ranks, strict=True) if rank == top]
    if len({frozenset(cell.number.value for cell in one.cells) for one in likeliest}) != 1:
        return None
    best = max(
        likeliest, key=lambda one: (one.new.number.value > one.old.number.value) == (one.new.direction != "lower")
    )
    agreed, size = Tie.AGREED in best.ties, gain.number.value
    near = any(one.way in _USUAL and size / _FARTHEST < one.value < size * _FARTHEST for one in best.changes(gain))
    # A round figure is too loose to be held against two cells, unless another gain of the sentence is theirs too.
    loose = not gain.number.decimals and best.parts[:2] not in shared
    other_reading = sentence.elsewhere > agreed or (not agreed and has_strangers(sentence, gain, best.view.grid))
    return best if near and min(best.ties) >= Tie.NAMED and not (loose or other_reading) else None


def _borne_out(one: _Comparison, shared: set[tuple[Hashable, Hashable]]) -> _Comparison:
    """Where another gain of the sentence is right, and has two of its three lines, those two are agreed."""
    agreed = {part for pair in combinations(one.parts, 2) if pair in shared for part in pair}
    new, old, across = (
        Tie.AGREED if tie and part in agreed else tie for part, tie in zip(one.parts, one.ties, strict=True)
    )
    return one._replace(ties=(new, old, across))


def _finding(sentence: Sentence, gain: Stated, one: _Comparison, anchors: PaperAnchors) -> Finding:
    ratio = gain.kind == "ratio"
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
