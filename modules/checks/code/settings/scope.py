"""Which runs a statement describes: those that its words name, and those that use the settings stated beside it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.runs import Run
from paperaudit.modules.checks.code.settings.used.values import Use
from paperaudit.modules.checks.code.settings.words import phases, scope_words

_NEARBY = 4
"""Sentences on either side that are taken to describe the same experiment."""


class Fit(NamedTuple):
    named: int
    """Words of the statement's own scope that the run has."""
    hinted: int
    """Words of its sentence, heading or caption that the run has."""
    support: int
    """Settings stated beside it that the run uses, less those that it contradicts."""

    @property
    def circumstantial(self) -> int:
        return self.hinted + self.support


def in_phase(statement: Statement, uses: list[Use], agreeing: set[Use]) -> list[Use]:
    """If pre-training has a file of its own, the values in other files do not contradict what is said of it."""
    own = {use for use in uses if statement.phase & phases(use.origin.path)} if statement.phase else set()
    return [use for use in uses if use in own or use in agreeing] if own else uses


class Scopes:
    def __init__(self, agreement: Mapping[Statement, Mapping[Run, bool]]) -> None:
        """`agreement` says, for each run that has a value for a statement, whether it is the stated one."""
        self._agreement = agreement
        self._together: dict[tuple[int, ...], list[Statement]] = defaultdict(list)
        for statement, runs in agreement.items():
            if runs:
                self._together[statement.group or (statement.passage,)].append(statement)
        self._support: dict[Statement, Counter[Run]] = {}

    def fit(self, statement: Statement, run: Run) -> Fit:
        if statement not in self._support:
            self._support[statement] = self._supported(statement)
        named = scope_words(statement.scope)
        hinted = (scope_words(statement.setting_of) | statement.phase) - named
        return Fit(len(named & run.words), len(hinted & run.words), self._support[statement][run])

    def _supported(self, statement: Statement) -> Counter[Run]:
        agrees: dict[tuple[Run, str], bool] = {}
        for other in self.beside(statement):
            if other.name != statement.name:
                for run, same in self._agreement[other].items():
                    if same or ((other.term or other.tabular) and not other.doubt):
                        agrees[run, other.name] = same or agrees.get((run, other.name), False)
        support: Counter[Run] = Counter()
        for (run, _), same in agrees.items():
            support[run] += 1 if same else -1
        return support

    def beside(self, statement: Statement) -> list[Statement]:
        if statement.group:
            shared = (*statement.group[:-1], 0)
            return [other for group in {statement.group, shared} for other in self._together.get(group, ())]
        passages = range(statement.passage - _NEARBY, statement.passage + _NEARBY + 1)
        nearby = [other for passage in passages for other in self._together.get((passage,), ())]
        nearby = [other for other in nearby if not (statement.phase and other.phase) or statement.phase & other.phase]
        return [other for other in nearby if not statement.scope or other.scope in ("", statement.scope)]
