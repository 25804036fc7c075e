"""Bold print that does not mark the best value.

A table seldom says which cells compete. So every usual way of grouping them is tried, and the one that explains the
bold print best is believed. Only its exceptions are reported.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from paperaudit.modules.checks.consistency.lines import Grid, Line
from paperaudit.modules.checks.shared.cells import ResultCell, is_ours
from paperaudit.modules.checks.shared.metrics import Direction, said_direction
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

BOLD = Rule("consistency", "bold-not-best", "warning", 0.4, "results")

_MARKED = re.compile(r"\b(?:bold|highlight|emphasi[sz])", re.IGNORECASE)
_NEXT_MARK = re.compile(r",? and (?:the |[*∗†])|underlin")
_BEST = re.compile(r"\b(?:best|highest|lowest|top|better|largest|smallest|maximum|minimum|winn\w+)\b", re.IGNORECASE)
_BEST_METHOD = re.compile(r"\bbest(?:[ -]\w+)? (?:model|method|approach|system)", re.IGNORECASE)
_OTHER_MEANING = re.compile(
    r"\b(?:closest|nearest|exclud\w+|except|among|apart|default|selected|chosen|trade.?off|than|improve\w*|ours?)\b",
    re.IGNORECASE,
)
_SHARED = re.compile(r"significan|within|overlap|\btie|top.(?:two|three|\d)|two best|comparable|test\b", re.IGNORECASE)
_REFERENCE = re.compile(
    r"oracle|upper|bound|ground.?truth|\bGT\b|teacher|human|optim(?:al|um)|ideal|\bfull|(?<![-\w])supervised|reference"
    r"|\breal\b|original|expert|exact|\btrue|centrali[sz]ed|joint|\brank|\bstd|\bgain|improv|[Δ∆]|diff",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"total|overall|average|mean|avg", re.IGNORECASE)
_AS_GOOD = 0.25
_MOST_BOLD_EACH = 2
_CLEAR_MAJORITY = 0.75
_GROUPINGS: tuple[Callable[[Line, ResultCell], Hashable], ...] = (
    lambda line, cell: None,
    lambda line, cell: cell.block if line.axis == 0 else (cell.metric, cell.direction),
    lambda line, cell: line.repeat,
    lambda line, cell: line.headings[:1],
    lambda line, cell: line.headings[-1:],
    lambda line, cell: line.headings[:-1],
    lambda line, cell: line.headings[1:],
    lambda line, cell: (line.headings[-1:], cell.block),
    lambda line, cell: (line.headings[:1], cell.block),
)
"""By what the rivals along a row or a column may be sorted into contests."""


@dataclass
class _Contest:
    line: Line
    cells: list[ResultCell]

    def best(self, direction: Direction) -> ResultCell:
        return (max if direction == "higher" else min)(self.cells, key=lambda cell: cell.number.value)

    def is_won(self, direction: Direction) -> bool:
        best = self.best(direction).number.value
        return any(cell.bold and cell.number.value == best for cell in self.cells)

    @property
    def bold(self) -> list[ResultCell]:
        return [cell for cell in self.cells if cell.bold]

    @property
    def shown(self) -> set[Direction]:
        """The directions in which a bold value is the best."""
        return {direction for direction in _DIRECTIONS if self.is_won(direction)}


_DIRECTIONS: tuple[Direction, ...] = ("higher", "lower")
_Fault = tuple[_Contest, ResultCell, ResultCell]
"""A bold cell, and the one that beats it."""


def misplaced_bold(grids: Sequence[Grid], anchors: PaperAnchors) -> Iterator[Finding]:
    customary = any(_BEST.search(_on_bold(grid.table.caption)) for grid in grids)
    for grid in grids:
        clause = _on_bold(grid.table.caption)
        promised = bool(_BEST.search(clause))
        meaning = next((part for part in _NEXT_MARK.split(clause) if _MARKED.search(part)), "")
        if not any(cell.bold for cell in grid.cells) or (clause and (not promised or _OTHER_MEANING.search(meaning))):
            continue
        by_axis = [[_reading(grid, axis, grouping, clause) for grouping in _GROUPINGS] for axis in (0, 1)]
        readings = sorted((*by_axis[0], *by_axis[1]), key=lambda reading: -reading[0])
        top = readings[0][0]
        likely = [
            (sound, faults)
            for score, sound, faults in readings
            if score >= top - (0.01 if promised or sound <= readings[0][1] else abs(top) * _AS_GOOD)
        ]
        sound, faults = likely[0]
        # The axis is proven only if the other has no more sound contests, however they are grouped.
        across = by_axis[any(reading is readings[0] for reading in by_axis[0])]
        likely += [reading[1:] for reading in across if reading[1] > sound]
        faults = [f for f in faults if all(any(f[1] is other[1] for other in others) for _, others in likely)]
        # A grouping that leaves most of the bold print unexplained is not the table's.
        if _MOST_BOLD_EACH * (sound + len(likely[0][1])) < sum(cell.bold for cell in grid.cells):
            continue
        # A whole number among decimals is more likely a heading or a count.
        faults = [fault for fault in faults if fault[2].number.decimals or not fault[1].number.decimals]
        if faults and _BEST_METHOD.search(clause) and _marks_whole_groups(grid, 1 - faults[0][0].line.axis):
            faults = [fault for fault in faults if not _wins_beside(grid, fault, faults)]
        if not promised:
            faults = [fault for fault in faults if not _is_highlighted(grid, fault)]
        plain = promised or (len(faults) == 1 and (_slights_the_authors(grid, faults[0]) or (sound and customary)))
        enough = sound >= len(faults) - (len(faults) == 1) if plain else sound >= 2 * len(faults)
        for fault in faults if enough and (len(faults) < 3 or sound >= 5 * len(faults)) else ():
            yield _finding(grid, fault, promised, anchors)


def _on_bold(caption: str) -> str:
    return " ".join(part for part in re.split(r";|(?<!\.\w)\.(?: |$)", caption) if _MARKED.search(part))


def _reading(
    grid: Grid, axis: int, grouping: Callable[[Line, ResultCell], Hashable], clause: str
) -> tuple[float, int, list[_Fault]]:
    """How well this grouping explains the bold print, how many contests are sound, and the faults of the rest."""
    contests = _contests(grid, axis, grouping)
    marked = [contest for contest in contests if contest.bold and len(contest.bold) < len(contest.cells)]
    outside = _outsiders(grid, axis, marked)
    for contest in marked:
        contest.cells = [cell for cell in contest.cells if grid.place[cell][1 - axis] not in outside]
    directions = _directions(grid, marked)
    single = sum(len(contest.bold) == 1 for contest in marked) >= max(len(marked) - 1, 3)
    score, sound, faults = 0.0, 0, []
    for contest, direction in zip(marked, directions, strict=True):
        if direction is None or contest.is_won(direction):
            sound += bool(contest.shown)
            values = {cell.number.value for cell in contest.bold}
            # A win among many is unlikely to be chance, and a second bold value is left unexplained.
            score += (1 - len(values) / len(contest.cells)) / len(values) if contest.shown else -0.2
            if direction and single and not _SHARED.search(clause) and (fault := _stray(contest, direction)):
                faults.append(fault)
        else:
            score -= 0.2
            faults.append((contest, _Contest(contest.line, contest.bold).best(direction), contest.best(direction)))
    lines = {contest.line for contest in marked}
    unmarked = sum(contest.line in lines and not contest.bold for contest in contests)
    unexplained = sum(cell.bold for cell in grid.cells) - sum(len(contest.bold) for contest in marked)
    return score - 0.3 * unexplained - 0.1 * unmarked - 0.05 * len(outside) if marked else -99, sound, faults


def _contests(grid: Grid, axis: int, grouping: Callable[[Line, ResultCell], Hashable]) -> list[_Contest]:
    contests = []
    # Among results with decimals, a plain line of whole numbers gives a setting.
    whole = {line for line in grid.lines[1 - axis] if not any(c.bold or c.number.decimals for c in line.cells.values())}
    settings = whole if all(cell.number.decimals for cell in grid.cells if cell.bold) else set()
    for line in grid.lines[axis]:
        groups: dict[Hashable, list[ResultCell]] = defaultdict(list)
        for rival, cell in line.cells.items():
            if rival not in settings:
                groups[grouping(rival, cell)].append(cell)
        for cells in groups.values():
            if len(cells) > 1 and len({(cell.metric, cell.unit, cell.direction) for cell in cells}) == 1:
                contests.append(_Contest(line, cells))
    return contests


def _outsiders(grid: Grid, axis: int, contests: Sequence[_Contest]) -> set[Line]:
    """Rivals that are never bold and are a reference: by their name, or as they lie beyond the bold value so often."""
    entered: Counter[Line] = Counter()
    beyond: Counter[Line] = Counter()
    for contest in contests:
        values = sorted(cell.number.value for cell in contest.cells)
        bold = [cell.number.value for cell in contest.bold]
        direction = contest.cells[0].direction or ("higher" if max(bold) >= values[len(values) // 2] else "lower")
        for cell in contest.cells:
            rival = grid.place[cell][1 - axis]
            entered[rival] += 1
            beyond[rival] += cell.number.value > max(bold) if direction == "higher" else cell.number.value < min(bold)
    never = [line for line in entered if beyond[line] and not any(cell.bold for cell in line.cells.values())]
    never = [line for line in never if line not in grid.own]
    return {
        line
        for line in never
        if _REFERENCE.search(line.name) or (beyond[line] > 1 and 2 * beyond[line] >= entered[line]) or not line.name
    }


def _directions(grid: Grid, contests: Sequence[_Contest]) -> list[Direction | None]:
    """An arrow or the metric tells, unless the bold print of that metric says otherwise. Else like contests do."""
    votes: dict[Hashable, Counter[Direction]] = defaultdict(Counter)
    for contest in contests:
        if len(shown := contest.shown) == 1:
            for key in (None, (contest.cells[0].metric,), contest.line.headings[-1:]):
                votes[key].update(shown)
    found: list[Direction | None] = []
    for contest in contests:
        cell, shown = contest.cells[0], contest.shown
        alike = votes[(cell.metric,)] - Counter(shown)
        arrow = any(map(said_direction, cell.headings))
        if cell.direction and (arrow or alike[cell.direction] > 0 or not (shown or alike)):
            mixed = not arrow and shown and len(votes[(cell.metric,)]) > 1 and alike[cell.direction] < 3
            found.append(None if mixed and cell.direction not in shown and len(contest.cells) > 2 else cell.direction)
        elif shown:
            found.append(cell.direction if cell.direction in shown else min(shown))
        else:
            found.append(_prevailing(votes[contest.line.headings[-1:]] or votes[None]))
    return found


def _prevailing(votes: Counter[Direction]) -> Direction | None:
    """Bold print that points both ways shows no direction."""
    return next((direction for direction, count in votes.items() if count >= _CLEAR_MAJORITY * votes.total()), None)


def _stray(contest: _Contest, direction: Direction) -> _Fault | None:
    """A second bold value that a plain one beats. Where spreads are given, it may mark a statistical tie."""
    if len(contest.bold) != 2 or any(cell.spread or "(" in cell.text for cell in contest.bold):
        return None
    worse = _Contest(contest.line, contest.bold).best("lower" if direction == "higher" else "higher")
    rest = _Contest(contest.line, [worse, *(cell for cell in contest.cells if not cell.bold)])
    return None if rest.is_won(direction) else (contest, worse, contest.best(direction))


def _marks_whole_groups(grid: Grid, axis: int) -> bool:
    """Whether a method is always bold in all the metrics of a task or in none, so that one of them may decide."""
    groups: dict[Hashable, list[ResultCell]] = defaultdict(list)
    for line in grid.lines[axis]:
        for across, cell in line.cells.items():
            groups[line, across.headings[:-1]].append(cell)
    marked = [cells for cells in groups.values() if any(cell.bold for cell in cells)]
    tasks = {across.headings[:-1] for across in grid.lines[1 - axis]}
    return len(tasks) > 1 and all(
        all(cell.bold for cell in cells) and len({cell.metric for cell in cells}) > 1 for cells in marked
    )


def _wins_beside(grid: Grid, fault: _Fault, faults: Sequence[_Fault]) -> bool:
    line, beaten = fault[0].line, {other[1] for other in faults}
    own = grid.place[fault[1]][1 - line.axis]
    return any(across.headings[:-1] == line.headings[:-1] and cell not in beaten for across, cell in own.cells.items())


def _is_highlighted(grid: Grid, fault: _Fault) -> bool:
    """Lines that are bold throughout may be those that the authors chose, and lose here and there."""
    own = grid.place[fault[1]][1 - fault[0].line.axis]
    marked = [[cell.bold for cell in line.cells.values()] for line in grid.lines[own.axis]]
    whole = len(own.cells) > 1 and all(cell.bold for cell in own.cells.values())
    if sum(map(any, marked)) == 1 and not (fault[1].direction or fault[1].number.decimals):
        return True  # a setting of the one row that is set off
    return whole and (bool(_SUMMARY.search(own.name)) or all(all(line) or not any(line) for line in marked))


def _slights_the_authors(grid: Grid, fault: _Fault) -> bool:
    """No other use of bold would mark a rival and leave the authors' better result plain."""
    bold, best = (grid.place[cell][1 - fault[0].line.axis] for cell in fault[1:])
    return best in grid.own and not (bold in grid.own and any(map(is_ours, bold.headings)))


def _finding(grid: Grid, fault: _Fault, promised: bool, anchors: PaperAnchors) -> Finding:
    contest, bold, best = fault
    own, rival = (grid.place[cell][1 - contest.line.axis].name for cell in (bold, best))
    where = f" under {contest.line.name}" if contest.line.name else ""
    return BOLD.finding(
        bold.number.text,
        f"In {grid.name}, {bold.number.text} ({own}) is bold{where}, "
        f"but {best.number.text} ({rival}) is better. "
        + ("The caption says that bold marks the best." if promised else "Elsewhere in the table bold marks the best."),
        "Set the best value in bold, or say in the caption what bold means.",
        *map(anchors.cite, dict.fromkeys((bold.passage, best.passage))),
    )
