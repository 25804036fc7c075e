"""The verdict on each statement. A conflict needs proof, and any other difference is left unconfirmed."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from paperaudit.modules.checks.code.settings.experiments import Experiments, Reading, most
from paperaudit.modules.checks.code.settings.matching import Tie
from paperaudit.modules.checks.code.settings.proofs import A_SLIP, ENOUGH, UNRESOLVED, Case, Proofs
from paperaudit.modules.checks.code.settings.quantities import Quantities, Runs, apart
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.site import Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used

_MOST_RUNS = 24
_FURTHEST_COUNT = 101
_FURTHEST = 1_001
"""Values further apart than this factor are not taken for one setting."""
_UNFOUND = "no value for it was found in the code"


@dataclass(frozen=True)
class Judgement:
    statement: Statement
    match: Literal["matched", "mismatch", "unchecked"]
    uses: tuple[Use, ...] = ()
    reason: str = ""
    sure: bool = False
    support: int = 0


class Judge:
    def __init__(self, stated: Stated, used: Used) -> None:
        self._vocabulary, quantities = stated.names.vocabulary, Quantities(stated, used)
        self._experiments = Experiments(stated, quantities)
        self._proofs = Proofs(stated, quantities, self._experiments)

    def judgements(self) -> list[Judgement]:
        return [self._judge(reading) for reading in self._experiments.readings]

    def _judge(self, reading: Reading) -> Judgement:
        statement = reading.statement
        if not reading.scope:
            return Judgement(statement, "unchecked", reason=UNRESOLVED if reading.quantity.unresolved else _UNFOUND)
        siblings = self._experiments.siblings(reading)
        best, support = most(reading.scope, (other.confirming for other in siblings))
        best = most(best, (~other.differing for other in siblings))[0]
        agreeing, its_support = most(reading.confirming & reading.scope, (other.confirming for other in siblings))
        if not agreeing:  # the words may have led to the wrong runs
            agreeing, its_support = most(reading.confirming, (other.confirming for other in siblings))
            if its_support <= support and (reading.is_placed or self._experiments.are_others(agreeing, reading)):
                agreeing = 0
        # A run that has the value but fits much worse is another program.
        worse = support - its_support > ENOUGH and sum(bool(agreeing & other.differing) for other in siblings) >= ENOUGH
        if not worse and (uses := self._uses(reading, agreeing, agree=True)):
            uses.sort(key=lambda use: -reading.quantity.ties[use.site])
            return Judgement(statement, "matched", tuple(uses))
        if statement.doubt or not (uses := self._suspects(reading, best)):
            return Judgement(statement, "unchecked", reason=statement.doubt or _UNFOUND)
        closeness = {use: [other.closeness(use) for other in siblings] for use in uses}
        closest = max(closeness.values(), key=sum)
        uses = [use for use in uses if sum(closeness[use]) == sum(closest)]
        against = sum(bool(best & other.differing) for other in siblings)
        against += sum(other.firm and not best & (other.confirming | other.differing) for other in siblings) // ENOUGH
        case = Case(reading, uses, support, against, beside=sum(map(bool, closest)))
        if reason := self._proofs.lacking(case):
            return Judgement(statement, "unchecked", tuple(case.uses) if self._is_plausible(case) else (), reason)
        return Judgement(statement, "mismatch", tuple(case.uses), sure=self._is_certain(case), support=support)

    def _uses(self, reading: Reading, runs: Runs, agree: bool) -> list[Use]:
        listed = islice(self._experiments.members(runs), _MOST_RUNS)
        pairs = (pair for run in listed for pair in reading.quantity.by_run[run])
        uses = (use for use, group in pairs if (group in reading.agreeing) == agree)
        return [use for use in uses if not self._experiments.is_elsewhere(use, reading.statement)]

    def _suspects(self, reading: Reading, runs: Runs) -> list[Use]:
        """The uses that the statement most likely means. Of two names, it means the one that is not accounted for."""
        uses = [use for use in self._uses(reading, runs, agree=False) if self._is_comparable(reading, use)]
        taken = {(use.run, use.origin.name) for use in uses if self._proofs.is_claimed(reading, use)}

        def likelihood(use: Use) -> tuple[int, ...]:
            origin, free = use.origin, (use.run, use.origin.name) not in taken
            return (
                reading.quantity.ties[use.site],
                origin.source > Source.LIBRARY,
                free,
                use.run.standing,
                origin.is_declared,
            )

        top = max(map(likelihood, uses), default=None)
        return [use for use in uses if likelihood(use) == top]

    def _is_comparable(self, reading: Reading, use: Use) -> bool:
        """Whether the two are of one kind: a share is not set against a count, nor steps against epochs."""
        statement, stated = reading.statement, reading.statement.value.numbers
        if not stated:
            return True
        if len(use.numbers) > 1 and (len(stated) == 1 or len(stated) != len(use.numbers)):
            return reading.quantity.term.varies
        units = {"epoch", "step", "iteration", "updat"}.intersection(self._vocabulary.words(use.site.name))
        if units and ("epoch" in units) != ("epoch" in statement.context.lower()) and statement.term == "warm-up":
            return False
        if statement.term == "layers" and abs(stated[0] - use.numbers[0]) == 1:
            return False  # with or without the output layer
        if statement.term and not (stated[0] and use.numbers[0]):
            return True
        furthest = _FURTHEST_COUNT if reading.quantity.term.whole else _FURTHEST
        return apart(stated, use.numbers) < (furthest if statement.term else A_SLIP)

    def _is_plausible(self, case: Case) -> bool:
        """Whether a difference is worth a reader's or a model's look."""
        use, quantity = case.uses[0], case.reading.quantity
        exact = case.reading.is_exact
        signs = (
            exact,
            quantity.ties[use.site] == Tie.PROVEN,
            case.support > 0,
            not self._proofs.is_claimed(case.reading, use),
        )
        return sum(signs) - case.reading.foreign >= len(signs) - 1

    def _is_certain(self, case: Case) -> bool:
        """A known setting, set by hand for the whole program, in a run that is known to be the one described."""
        reading, value = case.reading, case.reading.statement.value
        alone = self._proofs.is_sole(reading) and len(reading.quantity.values) == 1 and case.beside > 0
        named = reading.is_placed and reading.statement.tabular and case.beside >= ENOUGH
        known = bool(reading.statement.term) and value.kind == "number" and case.support > case.against
        return (known and (alone or named) and not reading.foreign) and all(
            use.origin.is_declared
            and not use.origin.is_default
            and reading.quantity.ties.get(use.origin) == Tie.PROVEN
            and use.run.standing >= 0
            and apart(value.numbers, use.numbers) < A_SLIP
            and float(f"{use.numbers[0]:.{value.digits or 9}g}") != value.numbers[0]
            for use in case.uses
        )
