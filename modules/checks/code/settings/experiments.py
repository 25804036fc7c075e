"""Which runs a statement describes: those that its words name, and those that use the settings stated beside it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from paperaudit.modules.checks.code.settings.quantities import Group, Quantities, Quantity, Runs
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.runs import Run
from paperaudit.modules.checks.code.settings.used.site import Source
from paperaudit.modules.checks.code.settings.used.values import Use
from paperaudit.modules.checks.code.settings.words import pieces, scope_words

_NEARBY = 4
"""Sentences on either side that are taken to describe the same experiment. In one paragraph it is twice as many."""
_MOST_SIBLINGS = 30
_LONGEST_CHOICE = 2
_ALTERNATIVES = re.compile(r",| and ")
_SUBJECTS = frozenset(("dataset", "data", "task", "env", "model", "arch"))
_PHASES = frozenset(("pretrain", "finetun"))


def union(sets: Iterable[Runs]) -> Runs:
    return reduce(or_, sets, 0)


def most(runs: Runs, sets: Iterable[Runs]) -> tuple[Runs, int]:
    """Those of the runs that are in the most sets, and in how many."""
    in_at_least = [runs]
    for one in sets:
        in_at_least = [
            runs,
            *(now | fewer & one for fewer, now in zip(in_at_least, [*in_at_least[1:], 0], strict=True)),
        ]
        if not in_at_least[-1]:
            in_at_least.pop()
    return in_at_least[-1], len(in_at_least) - 1


@dataclass(frozen=True, eq=False)
class Reading:
    """A statement, set against every run."""

    statement: Statement
    quantity: Quantity
    agreeing: set[Group]
    scope: Runs
    """The runs with a value for it that its words point to."""
    named: bool
    """Whether its words single these out."""
    foreign: bool
    """Whether it is said of something that no such run is named for."""

    @property
    def is_exact(self) -> bool:
        """Whether it is a known setting, and not one that each part of a model has for itself."""
        return bool(self.statement.term) and not self.quantity.term.varies

    @property
    def is_placed(self) -> bool:
        """Whether it says what it holds for, and runs are named so."""
        return self.named and bool(self.statement.scope) and not self.foreign

    @cached_property
    def confirming(self) -> Runs:
        return union(group.runs for group in self.agreeing if group.counts)


class Sibling:
    """Another setting of the same experiment, however often it is stated."""

    def __init__(self, readings: list[Reading]) -> None:
        firm = [reading for reading in readings if reading.statement.term and not reading.statement.doubt]
        self._readings, self.firm = readings, bool(firm)
        self.confirming = union(reading.confirming for reading in readings)
        self.differing = union(reading.quantity.runs for reading in firm) & ~self.confirming

    def closeness(self, use: Use) -> int:
        """2 if it is set as stated on the lines around a use, and 1 if elsewhere in the same file."""
        groups = (group for reading in self._readings for group in reading.agreeing if group.counts)
        pairs = ((group.lines.get(site.path), site.line) for group in groups for site in (use.origin, use.site))
        return max((1 + (not lines.isdisjoint((at - 1, at, at + 1))) for lines, at in pairs if lines), default=0)


class Experiments:
    def __init__(self, stated: Stated, quantities: Quantities) -> None:
        self._runs, self._own = quantities.used.runs, stated.own_names
        self._by_word: dict[str, Runs] = defaultdict(int)
        for run, bit in quantities.bit.items():
            for word in run.words:
                self._by_word[word] |= bit
        for name, sites in quantities.used.by_name.items():
            if (words := set(pieces(name)) - {"name", "id"}) and words <= _SUBJECTS:
                for use in (use for site in sites if site.is_declared for use in quantities.used.uses(site)):
                    for word in scope_words(use.text):
                        self._by_word[word] |= quantities.bit[use.run]
        self.readings = [self._read(item, quantities.of(item)) for item in stated.statements]
        self._scopes = frozenset().union(*(scope_words(item.scope) for item in stated.statements)) - self._own
        self._together: dict[tuple[int, ...], list[Reading]] = defaultdict(list)
        self._spoken_of: dict[str, Runs] = {}
        for reading in self.readings:
            item = reading.statement
            if reading.quantity.runs or item.term:
                self._together[item.group or (item.passage,)].append(reading)
                spoken = item.phase.union(*map(scope_words, (item.scope, *item.within)))
                self._spoken_of |= {word: runs for word in spoken if (runs := self._by_word[word])}

    def _read(self, statement: Statement, quantity: Quantity) -> Reading:
        runs = quantity.runs
        if len(statement.phase) == 1:
            own, other = (
                union(map(self._by_word.__getitem__, one)) for one in (statement.phase, _PHASES - statement.phase)
            )
            runs = runs & own or runs & ~other
        wanted = scope_words(statement.scope) - self._own
        foreign = bool(wanted) and not self._having(statement.scope, runs)
        for names in (statement.scope, *statement.within) if runs else ():
            runs = self._having(names, runs) or runs
        return Reading(statement, quantity, quantity.agreeing(statement), runs, runs != quantity.runs, foreign)

    def _having(self, names: str, runs: Runs) -> Runs:
        fits = (most(runs, map(self._by_word.__getitem__, scope_words(one))) for one in _ALTERNATIVES.split(names))
        return union(best for best, words in fits if words)

    def are_others(self, runs: Runs, reading: Reading) -> bool:
        """Whether each of these runs is named for something else that the paper speaks of, and the scope is not."""
        others = (named for named in self._spoken_of.values() if not named & reading.scope)
        return not runs or not runs & ~union(others)

    def is_elsewhere(self, use: Use, statement: Statement) -> bool:
        """Whether a value stands in a config's block for another data set or model than the statement's."""
        block = scope_words(use.origin.owner) & self._scopes if use.origin.source == Source.CONFIG else None
        return bool(block and statement.scope and block.isdisjoint(scope_words(statement.scope)))

    def members(self, runs: Runs) -> Iterator[Run]:
        while runs:
            yield self._runs[(runs & -runs).bit_length() - 1]
            runs &= runs - 1

    def siblings(self, reading: Reading) -> list[Sibling]:
        """The other settings that are stated for the same experiment, by name."""
        item = reading.statement
        if item.group:
            beside = [other for key in {item.group, (*item.group[:-1], 0)} for other in self._together.get(key, ())]
        else:
            passages = range(item.passage - 2 * _NEARBY, item.passage + 2 * _NEARBY + 1)
            nearby = (other for at in passages for other in self._together.get((at,), ()))
            beside = [other for other in nearby if _go_together(item, other.statement)]
        by_name: dict[str, list[Reading]] = defaultdict(list)
        for other in beside[:_MOST_SIBLINGS]:
            if other.statement.name != item.name and _tells(other.statement):
                by_name[other.statement.name].append(other)
        return list(map(Sibling, by_name.values()))


def _tells(statement: Statement) -> bool:
    """Whether a run that has its value is unlikely to have it by chance. Nearly any run lies in a search grid."""
    if statement.value.kind == "range" or len(statement.value.numbers) > _LONGEST_CHOICE:
        return False
    return bool(set(statement.value.numbers) - ({0} if statement.term else {0, 1, 2}))


def _go_together(first: Statement, second: Statement) -> bool:
    near = first.paragraph == second.paragraph or abs(first.passage - second.passage) <= _NEARBY
    same_phase = not (first.phase and second.phase) or bool(first.phase & second.phase)
    return near and same_phase and (not first.scope or second.scope in ("", first.scope))
