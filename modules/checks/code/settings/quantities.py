"""All the values that the code has for one quantity, indexed by run and by number."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from math import floor, inf, log10
from typing import NamedTuple

from paperaudit.modules.checks.code.settings.matching import SHORTEST_GRID, Matcher, Tie
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.values import Value, find_numbers
from paperaudit.modules.checks.code.settings.used.flags import UNKNOWN
from paperaudit.modules.checks.code.settings.used.precedence import in_force
from paperaudit.modules.checks.code.settings.used.runs import Run
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.vocabulary import Term

Runs = int
"""A set of runs, one bit for each, so that a table of many rows against many configs stays cheap."""
_FLOAT_NOISE = 1e-6


class Held(NamedTuple):
    """A value under a name, in whichever file."""

    name: str
    numbers: tuple[float, ...]
    text: str

    @classmethod
    def of(cls, use: Use) -> "Held":
        return cls(use.origin.name, use.numbers, use.text)


@dataclass(eq=False)
class Group:
    """Uses that agree with the same statements."""

    held: Held
    counts: bool
    """False if the name is only related, or the value is overridden."""
    runs: Runs = 0
    lines: dict[str, set[int]] = field(default_factory=dict)
    """Where they are written and passed on, by file."""


class Quantity:
    def __init__(self, ties: Mapping[Site, Tie], term: Term, among: "Quantities") -> None:
        self.ties, self.term, self._among = ties, term, among
        self.runs: Runs = 0
        self.unresolved: Runs = 0
        self.by_run: dict[Run, list[tuple[Use, Group]]] = defaultdict(list)
        # A related name counts only where its number is written out, which spares following it through each run.
        wanted = (site for site, tie in ties.items() if tie > Tie.RELATED or site.written[:1] in "0123456789.[(")
        uses = [use for site in wanted for use in among.used.uses(site)]
        named = [use for use in uses if ties[use.site] > Tie.RELATED and not self._is_aside(use)]
        for use in named:
            self.unresolved |= among.bit[use.run] if use.origin.written == UNKNOWN else 0
        holding = set(in_force([use for use in named if self._is_possible(use)], among.used, among.vocabulary))
        groups: dict[tuple[Held, bool, frozenset[float]], Group] = {}
        for use in uses:
            held, counts = Held.of(use), use in holding
            group = groups.setdefault((held, counts, frozenset(self._readings(use))), Group(held, counts))
            group.runs |= among.bit[use.run]
            for site in (use.origin, use.site):
                group.lines.setdefault(site.path, set()).add(site.line)
            if counts:
                self.runs |= among.bit[use.run]
                self.by_run[use.run].append((use, group))
        self.values = {group.held[1:] for group in groups.values() if group.counts}
        self._choices = [group for group in groups.values() if group.held.text] if term.choices else []
        self._index = sorted(((number, group) for key, group in groups.items() for number in key[2]), key=_first)

    def _is_aside(self, use: Use) -> bool:
        """`DataLoader(batch_size=eval_size)` takes another quantity than the batch size."""
        return self.ties.get(use.origin, Tie.RELATED) == Tie.RELATED and bool(self._among.asides(use.origin.name))

    def _is_possible(self, use: Use) -> bool:
        if self.term.choices:
            chosen = self._among.vocabulary.choice_of(use.text)
            return chosen is not None and chosen[1] in self.term.choices
        counter = use.numbers in ((0,), (1,)) and use.origin.source in (Source.VARIABLE, Source.FIELD)
        return bool(use.numbers) and all(map(self.term.allows, use.numbers)) and not (counter and use.origin.within)

    def _readings(self, use: Use) -> Iterator[float]:
        """What a paper may write for a used value."""
        words = self._among.vocabulary.words
        for number in use.numbers:
            yield number
            if words(use.site.name) in map(words, self.term.opposite):
                yield 1 - number
            for count, steps in self._among.multipliers(use.run) if self.term.per_device else ():
                yield from (number * count * steps, number / count)
        if self.term.code and use.origin.expression.references and "*" in use.origin.written:
            # A paper gives the base of `0.02 * lr` as often as the product.
            yield from {part.numbers[0] for part in find_numbers(use.origin.written)} - {1, 2}

    def agreeing(self, statement: Statement) -> set[Group]:
        value = statement.value
        if value.kind == "choice":
            choice_of = self._among.vocabulary.choice_of
            return {group for group in self._choices if choice_of(group.held.text) == (statement.term, value.text)}
        spans = [(min(value.numbers), max(value.numbers))] if value.kind == "range" else []
        spans += [(number, number) for number in _restated(statement)]
        found: set[Group] = set()
        for low, high in spans:
            first = bisect_left(self._index, low - _slack(low, value), key=_first)
            last = bisect_right(self._index, high + _slack(high, value), key=_first)
            found.update(group for _, group in self._index[first:last])
        return {group for group in found if _lists_agree(statement, group.held.numbers)}


class Quantities:
    def __init__(self, stated: Stated, used: Used) -> None:
        self.used, self.vocabulary = used, stated.names.vocabulary
        self.bit = {run: 1 << at for at, run in enumerate(used.runs)}
        self._matcher, self._devices = Matcher(used, stated), stated.devices | {1.0}
        self._by_wording: dict[object, Quantity] = {}
        self._by_ties: dict[object, Quantity] = {}
        self._counts: dict[tuple[Run, bool], set[float]] = defaultdict(set)
        self._factors: dict[Run, list[Use]] = defaultdict(list)
        self._decays: dict[Run, set[float]] = defaultdict(set)
        factors = {word for name in self.vocabulary.factors for word in self.vocabulary.words(name)}
        devices = set(map(self.vocabulary.words, self.vocabulary.devices))
        for name, sites in used.by_name.items():
            if factors.intersection(self.vocabulary.words(name)):
                for use in (use for site in sites for use in used.uses(site)):
                    self._factors[use.run].append(use)
            if self.vocabulary.term_of(name) == ("weight decay", frozenset()):
                for use in (use for site in sites if site.source > Source.LIBRARY for use in used.uses(site)):
                    self._decays[use.run].update(use.numbers)
            accumulates = self.vocabulary.term_of(name) == ("gradient accumulation", frozenset())
            if accumulates or self.vocabulary.words(name) in devices:
                for use in (use for site in sites for use in used.uses(site)):
                    counts = [number for number in use.numbers[:1] if number > 1] + [len(use.numbers) or 1]
                    self._counts[use.run, accumulates].update(counts)

    def of(self, item: Statement) -> Quantity:
        grid = item.value.numbers if len(item.value.numbers) >= SHORTEST_GRID else ()
        wording = (
            item.term,
            item.phrase,
            item.symbol,
            item.context,
            item.near,
            item.counted,
            item.component,
            item.phase,
            grid,
        )
        if wording not in self._by_wording:
            ties = self._matcher.ties(item)
            if max(ties.values(), default=Tie.RELATED) == Tie.RELATED:
                ties = {}
            key = (item.term, frozenset(ties.items()))
            if key not in self._by_ties:
                self._by_ties[key] = Quantity(ties, self.vocabulary.settings.get(item.term or "", Term()), self)
            self._by_wording[wording] = self._by_ties[key]
        return self._by_wording[wording]

    def asides(self, name: str) -> frozenset[str]:
        return self.vocabulary.aside_words.intersection(self.vocabulary.words(name))

    def factors(self, use: Use) -> set[float]:
        """The repeats and scales that are set in the same file as a value."""
        beside = (other for other in self._factors[use.run] if other.origin.path == use.origin.path)
        return {number for other in beside if other.origin is not use.origin for number in other.numbers}

    def decays(self, run: Run) -> set[float]:
        return self._decays[run]

    def multipliers(self, run: Run) -> Iterator[tuple[float, float]]:
        """Numbers of devices and of accumulation steps."""
        return product((self._devices | self._counts[run, False]) - {0}, {1.0} | self._counts[run, True])


def _first(entry: tuple[float, Group]) -> float:
    return entry[0]


def _slack(number: float, value: Value) -> float:
    """How far a used value may lie and still round to the stated one. A single digit is taken as exact."""
    if value.digits > 1 and number:
        return 0.5 * 10.0 ** (floor(log10(abs(number))) + 1 - value.digits)
    return abs(number) * _FLOAT_NOISE


def _restated(statement: Statement) -> Iterator[float]:
    """What code may write for a stated value."""
    for number in statement.value.numbers:
        yield number
        if statement.value.percent:
            yield number * 100
        if statement.term in ("test share", "learning rate decay") or re.search(r"\bkeep", statement.context):
            yield 1 - number
        if statement.term == "learning rate decay" and number:
            yield 1 / number
        if statement.term == "layers" and "hidden" in statement.near.lower():
            yield number + 1


def _lists_agree(statement: Statement, numbers: tuple[float, ...]) -> bool:
    stated, used = set(statement.value.numbers), set(numbers)
    if len(statement.value.numbers) > 2 and not statement.name:
        return stated == used
    return statement.value.kind != "list" or len(used) < 2 or stated <= used or used <= stated


def apart(stated: tuple[float, ...], used: tuple[float, ...]) -> float:
    """The least factor between a stated number and the first used one."""
    first = abs(used[0])
    return min(max(abs(number) / first, first / abs(number)) if number and first else inf for number in stated)
