"""A table of the paper laid over an output: labels pair rows and columns, and the cells that agree confirm it.

A program may print as files, sections, lines or columns what the paper sets as rows, so several views are tried.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paperaudit.modules.checks.shared.matching.axes import Axis, Pair
from paperaudit.modules.checks.shared.matching.labels import Words, label_words
from paperaudit.modules.checks.shared.matching.outputs import Datum, Output
from paperaudit.modules.checks.shared.matching.stated import Placement, Stated

FILE, SECTION, ROW, COLUMN = range(4)
Facets = tuple[int, ...]
_VIEWS: tuple[tuple[Facets, Facets, Facets], ...] = (
    ((FILE, SECTION), (ROW,), (COLUMN,)),
    ((FILE,), (SECTION, ROW), (COLUMN,)),
    ((FILE,), (SECTION,), (ROW, COLUMN)),
    ((FILE,), (ROW,), (SECTION, COLUMN)),
    ((), (FILE,), (SECTION, ROW, COLUMN)),
    ((), (FILE, SECTION, ROW), (COLUMN,)),
)
"""The facets that are the same throughout a sheet, and those of its two axes."""
_PROOF = 2.5
"""Decimal digits of agreement beyond what the choice of sheet, rows and columns can buy."""
_AROUND = 3
"""So many equal cells in its row, and in its column, show a cell's place as a label would."""
_TELLING = 1.3
"""A cell with fewer digits agrees with too much to confirm anything."""
_NEAR = 0.6
"""What a cell adds that is near, and not equal."""
_MOST_ALIKE = 300
_SHEETS_TRIED = 10
_LARGEST_STORED, _LARGEST_PRINTED = 1_500, 10_000
"""Numbers in a sheet. More are data, and no table of results."""


class _Vote(NamedTuple):
    stated: Stated
    datum: Datum
    scale: float
    worth: float


@dataclass(frozen=True)
class _Sheet:
    data: dict[tuple[Hashable, Hashable], Datum]
    labels: tuple[dict[Hashable, Words], dict[Hashable, Words]]


class TableMatcher:
    def __init__(self, output: Output, tolerance: float | None) -> None:
        """With a tolerance, as for a rerun, a cell that is merely near confirms a little too."""
        self._output, self._tolerance = output, tolerance
        self._largest = _LARGEST_STORED if tolerance is None else _LARGEST_PRINTED
        self._groups: dict[Facets, dict[Hashable, list[Datum]]] = {}
        self._sheets: dict[Hashable, _Sheet] = {}

    def place(self, cells: Sequence[Stated]) -> list[Placement]:
        """A cell takes the place where it is equal, or else the one in the best proven sheet."""
        votes = [vote for cell in cells for vote in self._votes(cell)]
        chosen: dict[Stated, Placement] = {}
        for _, placements in sorted(self._alignments(cells, votes), key=lambda found: -found[0]):
            for placement in placements:
                if placement.stated not in chosen or placement.equal > chosen[placement.stated].equal:
                    chosen[placement.stated] = placement
        # A number that one cell is equal to says nothing against another, such as the baseline beside it.
        taken = {placement.datum for placement in chosen.values() if placement.equal}
        placed = (chosen[cell] for cell in cells if cell in chosen)
        return [placement for placement in placed if placement.equal or placement.datum not in taken]

    def _votes(self, cell: Stated) -> list[_Vote]:
        exact = [
            _Vote(cell, datum, scale, cell.information - 0.3 * (scale != 1))
            for datum, scale in cell.found_in(self._output, 2 * cell.number.slack)
            if cell.equals(datum, scale)
        ]
        wide = [] if self._tolerance is None else list(cell.found_in(self._output, cell.window(self._tolerance)))
        near = [_Vote(cell, datum, scale, _NEAR) for datum, scale in wide if not cell.equals(datum, scale)]
        kinds = (exact, near) if cell.information >= 1 else ()
        return [vote for kind in kinds if len(kind) <= _MOST_ALIKE for vote in kind]

    def _alignments(self, cells: Sequence[Stated], votes: list[_Vote]) -> Iterator[tuple[float, list[Placement]]]:
        for fixed, first, second in _VIEWS if votes else ():
            by_sheet = defaultdict(list)
            for vote in votes:
                by_sheet[_key(vote.datum, fixed)].append(vote)
            sheets = self._sheets_of(fixed)
            choice = math.log10(len(sheets))
            worth = {key: _worth(own) - choice for key, own in by_sheet.items() if len(sheets[key]) <= self._largest}
            for key in sorted(worth, key=lambda key: -worth[key])[:_SHEETS_TRIED]:
                for rows, columns in ((first, second), (second, first)) if worth[key] >= _PROOF else ():
                    overlay = _Overlay(cells, self._sheet(fixed, key, rows, columns), (rows, columns), by_sheet[key])
                    if (proof := overlay.proof() - choice) >= _PROOF:
                        yield proof, overlay.placements()

    def _sheets_of(self, fixed: Facets) -> dict[Hashable, list[Datum]]:
        if fixed not in self._groups:
            self._groups[fixed] = defaultdict(list)
            for datum in self._output.data:
                self._groups[fixed][_key(datum, fixed)].append(datum)
        return self._groups[fixed]

    def _sheet(self, fixed: Facets, key: Hashable, rows: Facets, columns: Facets) -> _Sheet:
        if (name := (fixed, key, rows)) not in self._sheets:
            sheet = self._sheets[name] = _Sheet({}, ({}, {}))
            for datum in self._groups[fixed][key]:
                place = _key(datum, rows), _key(datum, columns)
                sheet.data[place] = datum
                for labels, own, facets in zip(sheet.labels, place, (rows, columns), strict=True):
                    words = _words(datum, facets)
                    labels[own] = labels.get(own, words) & words
        return self._sheets[name]


class _Overlay:
    """One table on one sheet. Of two things here, the first is the rows' and the second the columns'."""

    def __init__(self, cells: Sequence[Stated], sheet: _Sheet, view: tuple[Facets, Facets], votes: list[_Vote]) -> None:
        self._cells, self._sheet, self._view = cells, sheet, view
        self._axes = [Axis(_headings(cells, side), sheet.labels[side]) for side in (0, 1)]
        self._paired: list[dict[int, Hashable]] = [{}, {}]
        kept = votes
        for side in (1, 0, 1):
            self._paired[side] = self._axes[side].pairs(self._support(kept, side))
            kept = [vote for vote in votes if self._follows(vote, side)]
        self._votes = [vote for vote in kept if self._follows(vote, 0)]
        for side in (0, 1, 0):
            self._drop_chance(side)

    def proof(self) -> float:
        costs = [self._axes[side].cost(*pair) for side in (0, 1) for pair in self._support(self._votes, side)]
        lone = len({vote.stated.number.value for vote in self._votes}) < 2
        return 0 if lone and all(costs) else _worth(self._votes) - sum(costs)

    def placements(self) -> list[Placement]:
        scales = Counter(vote.scale for vote in self._votes)
        lines: list[dict[int, list[_Vote]]] = [defaultdict(list), defaultdict(list)]
        for vote in self._votes:
            for side in (0, 1):
                lines[side][_line(vote.stated, side)].append(vote)
        found = []
        for cell in self._cells:
            keys = self._paired[0].get(_line(cell, 0)), self._paired[1].get(_line(cell, 1))
            if datum := self._sheet.data.get(keys):
                scale = min(
                    (scale for scale in cell.scales if scale == 1 or scale in scales),
                    key=lambda scale: abs(datum.number.value * scale - cell.number.value),
                )
                beside = [lines[side][_line(cell, side)] for side in (0, 1)]
                equal = cell.equals(datum, scale)
                if (equal and (all(beside) or self._is_named(cell, keys))) or self._is_placed(cell, datum, beside):
                    found.append((cell, datum, scale, equal))
        share = sum(equal for *_, equal in found) / max(len(found), 1)
        near = len({vote.stated for vote in self._votes} | {cell for cell, *_, equal in found if equal})
        tally = Counter((side, _line(cell, side), equal) for cell, *_, equal in found for side in (0, 1))

        def is_lone(cell: Stated) -> bool:
            """A wrong alignment spoils a whole row or column."""
            own = [(side, _line(cell, side)) for side in (0, 1)]
            return all(tally[*line, False] == 1 and tally[*line, True] >= _AROUND for line in own)

        return [
            Placement(cell, datum, scale, share, min(near / len(found), 1), _is_labelled(cell, datum) or is_lone(cell))
            for cell, datum, scale, _ in found
        ]

    def _is_named(self, cell: Stated, keys: tuple[Hashable, Hashable]) -> bool:
        return all(self._axes[side].is_named(_line(cell, side), keys[side]) for side in (0, 1))

    def _is_placed(self, cell: Stated, datum: Datum, beside: list[list[_Vote]]) -> bool:
        """Whether its place is beyond doubt, whatever its value. A label must have a part in that."""
        named = False
        for side, axis in enumerate(self._axes):
            pair = _line(cell, side), _key(datum, self._view[side])
            others = [vote for vote in beside[side] if vote.stated is not cell]
            equal = {vote.stated.number.value for vote in others if vote.worth >= _TELLING}
            # With no cell of its own line to confirm it, the same label must stand in the same block as the rest.
            block = _key(
                datum, tuple({FILE, SECTION} - (set(self._view[side]) if ROW not in self._view[side] else set()))
            )
            among = any(_key(vote.datum, (FILE, SECTION))[: len(block)] == block for vote in beside[1 - side])
            by_label = axis.is_named(*pair) and bool(others or (axis.is_same(*pair) and among))
            by_label |= axis.fits(*pair) and bool(equal)
            if not by_label and (len(equal) < 2 or axis.is_crossed(*pair)):
                return False
            named |= by_label or axis.echoes(pair[0], _words(datum, self._view[side]))
        return named

    def _follows(self, vote: _Vote, side: int) -> bool:
        return self._paired[side].get(_line(vote.stated, side)) == _key(vote.datum, self._view[side])

    def _support(self, votes: list[_Vote], side: int) -> dict[Pair, float]:
        by_pair = defaultdict(list)
        for vote in votes:
            by_pair[_line(vote.stated, side), _key(vote.datum, self._view[side])].append(vote)
        return {pair: _worth(own) for pair, own in by_pair.items()}

    def _drop_chance(self, side: int) -> None:
        """A row or column whose agreement is no more than some row or column would show."""
        axis = self._axes[side]
        for pair, worth in self._support(self._votes, side).items():
            if worth < axis.cost(*pair) + (0 if axis.is_named(*pair) else _TELLING):
                del self._paired[side][pair[0]]
        self._votes = [vote for vote in self._votes if self._follows(vote, side)]


def _key(datum: Datum, facets: Facets) -> tuple[object, ...]:
    return tuple([datum.facets[facet].key for facet in facets])


def _words(datum: Datum, facets: Facets) -> Words:
    return frozenset().union(*[label_words(datum.facets[facet].label) for facet in facets])


def _line(stated: Stated, side: int) -> int:
    assert stated.cell is not None
    return stated.cell.column if side else stated.cell.row


def _is_labelled(stated: Stated, datum: Datum) -> bool:
    """Whether the output has every word of the row's and the column's own label. Those of a block say too little."""
    assert stated.cell is not None
    labels = [label_words(" ".join(own[-1:])) for own in (stated.cell.row_headings, stated.cell.column_headings)]
    return all(own and own <= _words(datum, (FILE, SECTION, ROW, COLUMN)) for own in labels)


def _headings(cells: Sequence[Stated], side: int) -> dict[int, Words]:
    return {
        _line(stated, side): label_words(" ".join(stated.cell.column_headings if side else stated.cell.row_headings))
        for stated in cells
        if stated.cell
    }


def _worth(votes: Sequence[_Vote]) -> float:
    """A value that a table repeats counts once."""
    best: dict[float, float] = {}
    for vote in votes:
        best[vote.stated.number.value] = max(vote.worth, best.get(vote.stated.number.value, 0))
    return sum(best.values())
