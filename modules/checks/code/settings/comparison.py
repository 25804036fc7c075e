"""Whether a used value is the stated one, allowing for the ways in which people restate a value."""

import math
from collections.abc import Iterator
from itertools import product

from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.values import find_numbers, same
from paperaudit.modules.checks.code.settings.used.site import Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.vocabulary import Term
from paperaudit.modules.checks.code.settings.words import pieces

_TIME_UNITS = frozenset(("epoch", "step", "iteration", "updat"))
_UNLISTED = Term()
_FURTHEST = 20
"""Values further apart than this factor are of different things, unless the vocabulary says otherwise."""
_FURTHEST_COUNT = 100


class Comparer:
    def __init__(self, stated: Stated, used: Used) -> None:
        self._vocabulary = stated.names.vocabulary
        self._devices = {1.0, *stated.devices}
        self._accumulations = {1.0}
        self._in_run: dict[object, set[float]] = {}
        for name, sites in used.by_name.items():
            accumulates = self._vocabulary.term_of(name) == ("gradient accumulation", frozenset())
            if accumulates or self._vocabulary.words(name) in map(self._vocabulary.words, self._vocabulary.devices):
                for use in (use for site in sites for use in used.uses(site)):
                    counts = [number for number in use.numbers[:1] if number > 1] + [len(use.numbers) or 1]
                    self._in_run.setdefault((use.run, accumulates), set()).update(counts)

    def _term(self, statement: Statement) -> Term:
        return self._vocabulary.settings.get(statement.term or "", _UNLISTED)

    def choice(self, use: Use) -> tuple[str, str] | None:
        return self._vocabulary.choice_of(use.text) if use.text else None

    def comparable(self, statement: Statement, use: Use) -> bool:
        """Whether the two are values of the same kind, so that a difference means something."""
        if statement.value.kind == "choice":
            chosen = self.choice(use)
            return chosen is not None and chosen[0] == statement.term
        term = self._term(statement)
        if not use.numbers or not all(map(term.allows, use.numbers)):
            return False
        if len(use.numbers) > 1 and statement.value.kind == "number" and not term.varies:
            return False
        if not statement.term:
            return _plausible(statement, use)
        if term.whole and min(factor(number, use.numbers[0]) for number in statement.value.numbers) > _FURTHEST_COUNT:
            return False
        if "seed" in pieces(use.origin.name):  # `seeds = default_seed` is one seed, and no number of them
            return False
        starts_a_count = use.origin.source in (Source.VARIABLE, Source.FIELD) and use.numbers in ((0,), (1,))
        if starts_a_count and use.origin.within:
            return False
        units = _TIME_UNITS.intersection(self._vocabulary.words(use.site.name))
        if units and ("epoch" in units) != ("epoch" in self._vocabulary.words(statement.context)):
            return "epoch" not in units and statement.term != "warm-up"
        fractions = {number < 1 for number in (*statement.value.numbers, *use.numbers) if number}
        return statement.term != "warm-up" or len(fractions) < 2

    def agreeing(self, statement: Statement, uses: list[Use]) -> list[Use]:
        """Of uses that differ only in their run, those that have the stated value."""
        if self._term(statement).per_device:
            return [use for use in uses if self._agrees(statement, use)]
        return uses if self._agrees(statement, uses[0]) else []

    def _agrees(self, statement: Statement, use: Use) -> bool:
        value = statement.value
        if value.kind == "choice":
            return self.choice(use) == (statement.term, value.text)
        if len(value.numbers) > 2 and not statement.name:
            return set(value.numbers) == set(use.numbers)
        if value.kind == "list" and len(use.numbers) > 1:
            stated, used = set(value.numbers), set(use.numbers)
            return stated <= used or used <= stated
        readings = [reading for number in use.numbers for reading in self._readings(statement, use, number)]
        if statement.term and use.origin.expression.references and "*" in use.origin.written:
            # A paper gives the base of `0.02 * lr` as often as the product.
            readings += {part.numbers[0] for part in find_numbers(use.origin.written)} - {1, 2}
        if value.kind == "range" and any(min(value.numbers) <= number <= max(value.numbers) for number in readings):
            return True
        return any(same(number, reading, value.digits) for number in value.numbers for reading in readings)

    def _readings(self, statement: Statement, use: Use, number: float) -> Iterator[float]:
        """What a paper may write for this number."""
        term = self._term(statement)
        yield number
        if statement.value.percent:
            yield number / 100
        if term.opposite:
            opposite = self._vocabulary.words(use.site.name) in map(self._vocabulary.words, term.opposite)
            if opposite or "keep" in statement.context or statement.term == "test share":
                yield 1 - number
        if statement.term == "layers" and "hidden" in statement.near.lower():
            yield number - 1
        if statement.term == "learning rate decay" and number:
            yield from (1 / number, 1 - number)
        if term.per_device:
            devices = self._devices | self._in_run.get((use.run, False), set())
            steps = self._accumulations | self._in_run.get((use.run, True), set())
            for count, step in product(devices, steps):
                yield from (number * count * step, number / (count or 1))


def factor(first: float, second: float) -> float:
    return max(first / second, second / first) if first and second else math.inf


def far_apart(stated: tuple[float, ...], used: tuple[float, ...]) -> bool:
    return all((*stated, *used)) and min((factor(*pair) for pair in product(stated, used)), default=1) > _FURTHEST


def _plausible(statement: Statement, use: Use) -> bool:
    """Whether a value could be the one that a statement outside the vocabulary means."""
    stated, origin = statement.value.numbers, use.origin
    if len(stated) > 1:
        overlap = len(stated) > 2 and not set(stated).isdisjoint(use.numbers)
        return len(use.numbers) > 1 and abs(len(stated) - len(use.numbers)) <= overlap
    first, second = abs(stated[0]), abs(use.numbers[0])
    if second in (0, 1) or factor(first, second) > _FURTHEST:
        return False
    passed = origin.source in (Source.PARAMETER, Source.ARGUMENT, Source.FIELD) and len(use.site.name) > 1
    return (origin.is_declared or passed) and (bool(statement.symbol) or (first < 1) == (second < 1))
