"""The one cell that a number of the text stands for, found by the rest of its sentence."""

import math
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from paperaudit.modules.checks.consistency.lines import Grid, View
from paperaudit.modules.checks.consistency.sentences import Results, Sentence
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.consistency.ties import Tie, clause_views, has_strangers, is_spelt_out, ties_of
from paperaudit.modules.checks.shared.cells import ResultCell

_NEAR, _FARTHEST = 0.05, 0.15
_LAST_DIGITS = 3
_CLEARLY_NEARER = 3
_BY_NAMES = 2 * Tie.NAMED
_FIRM = Tie.AGREED + Tie.NAMED


class Target(NamedTuple):
    cell: ResultCell
    grid: Grid
    strength: int
    agreed: bool
    """Some other number of the sentence bears it out."""
    cited: int
    distance: float

    @property
    def rank(self) -> tuple[int, bool, int]:
        return self.strength, self.agreed, self.cited


def target_of(results: Results, sentence: Sentence, stated: Stated) -> Target | None:
    found = [target for clause in clause_views(sentence, stated) for target in _targets(sentence, stated, clause)]
    top = max((one.rank for one in found), default=None)
    likeliest = sorted((one for one in found if one.rank == top), key=lambda one: one.distance)
    if not likeliest or not stated.is_as_exact_as((best := likeliest[0]).cell.number):
        return None
    rival = next((one.distance for one in likeliest if one.cell.number.value != best.cell.number.value), math.inf)
    firm = best.strength >= _FIRM
    reach = max(_FARTHEST if firm else _NEAR, 2 * _LAST_DIGITS * stated.number.slack / stated.number.value)
    if best.distance > reach or _is_taken(results, sentence, stated, best):
        return None
    if best.agreed:
        clear = rival > (_CLEARLY_NEARER * best.distance if firm else _FARTHEST)
        return best if clear and best.strength - sentence.elsewhere >= _BY_NAMES else None
    other_reading = rival < math.inf or sentence.elsewhere or has_strangers(sentence, stated, best.grid)
    spelt = all(is_spelt_out(sentence.view(best.grid), line) for line in best.grid.place[best.cell])
    return best if best.strength >= _BY_NAMES and spelt and not other_reading else None


def _targets(sentence: Sentence, stated: Stated, clause: View) -> Iterator[Target]:
    grid, view = clause.grid, sentence.view(clause.grid)
    quoted = sentence.quoted.get(grid, {})
    rows, columns = (ties_of(sentence, stated, clause, axis) for axis in (0, 1))
    for (row, first), (column, second) in product(rows.items(), columns.items()):
        cell = row.cells.get(column)
        if cell is None or cell in quoted or not sentence.allows(stated, cell):
            continue
        spread = _spread_tie(stated, cell)
        strength = first + second + spread - (sentence.doubts_metric(cell) and not quoted)
        size = abs(cell.number.value) * stated.scale(cell.number)
        distance = abs(size - stated.number.value) / max(size, stated.number.value)
        yield Target(cell, grid, strength, spread > 1 or Tie.AGREED in (first, second), view.cited, distance)


def _spread_tie(stated: Stated, cell: ResultCell) -> int:
    """The same "± 0.24" is agreement too, worth as much as it has digits. Another one speaks against the cell."""
    if stated.spread is None or cell.spread is None:
        return 0
    return min(cell.spread.digits, Tie.AGREED) if stated.spread.value == cell.spread.value else -1


def _is_taken(results: Results, sentence: Sentence, stated: Stated, target: Target) -> bool:
    """A cell that the passage quotes rightly is what the number is set against."""
    size = abs(target.cell.number.value) * stated.scale(target.cell.number)
    right = re.compile(rf"(?<![\d.]){re.escape(stated.number.like(size))}(?!\d)")
    return any(right.search(other.text) for other in (sentence, *results.beside(sentence)))
