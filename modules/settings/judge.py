"""The verdict on each statement: a conflict only when no run within its scope uses the stated value."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from paperaudit.modules.settings.comparison import Comparer
from paperaudit.modules.settings.matching import Matcher, Tie
from paperaudit.modules.settings.stated.reader import Stated
from paperaudit.modules.settings.stated.statement import Statement
from paperaudit.modules.settings.used.flags import UNKNOWN
from paperaudit.modules.settings.used.runs import Run
from paperaudit.modules.settings.used.site import Site, Source
from paperaudit.modules.settings.used.values import Use, Used
from paperaudit.modules.settings.words import scope_words

_MOST_VALUES = 3
"""A name that has more different values than this stands for several things."""


@dataclass(frozen=True)
class Judgement:
    statement: Statement
    match: Literal["matched", "mismatch", "unchecked"]
    uses: tuple[Use, ...] = ()
    reason: str = ""
    sure: bool = False


class Judge:
    def __init__(self, stated: Stated, used: Used) -> None:
        self._stated, self._used, self._vocabulary = stated, used, stated.names.vocabulary
        self._comparer = Comparer(stated, used)
        matcher = Matcher(used, stated.names)
        self._ties = {statement: matcher.ties(statement) for statement in stated.statements}
        self._about: dict[Site, list[Statement]] = defaultdict(list)
        for statement, ties in self._ties.items():
            for site in ties:
                self._about[site].append(statement)
        self._run_words = frozenset().union(*(run.words for run in used.runs))

    def judge(self, statement: Statement) -> Judgement:
        ties = self._ties[statement]
        found = [use for site in ties for use in self._used.uses(site)]
        uses, pinned = self._in_scope(statement, found)
        named = any(ties[use.site] > Tie.LOOSE and self._comparer.comparable(statement, use) for use in uses)
        agreeing = [use for use in uses if self._comparer.agrees(statement, use)]
        if firm := [use for use in agreeing if ties[use.site] > Tie.LOOSE]:
            return Judgement(statement, "matched", tuple(firm))
        if agreeing and (named or len(statement.value.text) > 2):
            return Judgement(statement, "unchecked", tuple(agreeing), "the value is used under another name")
        if not named:
            return Judgement(statement, "unchecked", reason="no value for it was found in the code")
        suspects = self._suspects(statement, uses)
        reason = statement.doubt or self._doubt(statement, uses, suspects, pinned)
        if reason:
            return Judgement(statement, "unchecked", tuple(suspects), reason)
        unexplained = [use for use in suspects if not self._explained(statement, use, pinned)]
        if not unexplained or (not statement.term and len(unexplained) < len(suspects)):
            return Judgement(statement, "unchecked", tuple(suspects), "the paper gives the code's value elsewhere")
        sure = all(ties[use.site] == Tie.SURE for use in unexplained) and len(unexplained) == len(suspects)
        return Judgement(statement, "mismatch", tuple(unexplained), sure=sure and statement.value.kind == "number")

    def _fit(self, statement: Statement, run: Run) -> tuple[int, int]:
        return len(scope_words(statement.scope) & run.words), len(scope_words(statement.setting_of) & run.words)

    def _in_scope(self, statement: Statement, uses: list[Use]) -> tuple[list[Use], bool]:
        """The uses in the runs that the statement's scope singles out, and whether it does."""
        ties = self._ties[statement]
        runs = dict.fromkeys(use.run for use in uses if ties[use.site] > Tie.LOOSE and use.is_known)
        fits = {run: self._fit(statement, run) for run in runs}
        best = max(fits.values(), default=(0, 0))
        if best[0] == min(fits.values(), default=best)[0]:
            return uses, False
        return [use for use in uses if fits.get(use.run) == best], True

    def _suspects(self, statement: Statement, uses: list[Use]) -> list[Use]:
        """The uses that the statement most likely means."""
        ties = self._ties[statement]

        def likelihood(use: Use) -> tuple[object, ...]:
            weak = use.origin.source <= Source.PARAMETER
            return ties[use.site], use.origin.source > Source.LIBRARY, use.run.command is not None, not weak

        comparable = [use for use in uses if self._comparer.comparable(statement, use)]
        best = max(map(likelihood, comparable))
        return [use for use in comparable if likelihood(use) == best]

    def _doubt(self, statement: Statement, uses: list[Use], suspects: list[Use], pinned: bool) -> str:
        ties = self._ties[statement]
        term = self._vocabulary.settings.get(statement.term or "")
        if any(ties[use.site] > Tie.LOOSE and use.origin.written == UNKNOWN for use in uses):
            return "a command sets it to a value that could not be resolved"
        scope = scope_words(statement.scope)
        if scope and not pinned and not scope & self._run_words and len(self._about[suspects[0].site]) > 1:
            return "no run was found for its scope"
        values = {use.numbers or use.text for use in suspects}
        if len(values) > (_MOST_VALUES if term and not term.varies else 1):
            return "the code has several values under this name"
        return ""

    def _explained(self, statement: Statement, use: Use, pinned: bool) -> bool:
        """Whether the paper gives the used value too, for something that fits the run as well."""
        if chosen := self._comparer.choice(use):
            return chosen[1] in self._stated.choices
        fit = self._fit(statement, use.run) if pinned else (0, 0)
        for other in self._about[use.site]:
            if self._fit(other, use.run) >= fit and self._comparer.agrees(other, use):
                return True
        words = set(self._vocabulary.words(f"{statement.name} {use.site.name}"))
        texts = [] if pinned else self._stated.passages_with(use.numbers[0])
        return len(use.numbers) == 1 and any(words.intersection(self._vocabulary.words(text)) for text in texts)
