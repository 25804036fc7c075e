"""The four proofs that a conflict needs. Each gives nothing if it holds, and else what is lacking."""

import re
from collections import defaultdict
from typing import NamedTuple

from paperaudit.modules.checks.code.settings.experiments import Experiments, Reading
from paperaudit.modules.checks.code.settings.matching import SHORTEST_GRID, Tie
from paperaudit.modules.checks.code.settings.quantities import Held, Quantities, Runs, apart
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.site import Source
from paperaudit.modules.checks.code.settings.used.values import Use
from paperaudit.modules.checks.code.settings.vocabulary import Term
from paperaudit.modules.checks.code.settings.words import key_of, scope_words

ENOUGH = 2
"""So many settings beside a statement identify a run."""
A_SLIP = 11
"""A value that is off by more than one power of ten may well be another experiment's."""
UNRESOLVED = "a command sets it to a value that could not be resolved"
_SIDE_WORK = re.compile(
    r"(?<![a-z])(?:plot|visuali[sz]|viz|optuna|hyperopt|hpo|sweep|baseline(?=s?/)|profil|timing|debug|ablation"
    r"|simulat(?=[a-z]*[_-]data))"
)
_GENERAL = "experiment model network method optimization optimizer rate size main final small large mini"
"""Words that name no component."""
_EVALUATION = re.compile(r"(?<![a-z])(?:eval|test|infer|predict|sampl)(?=[^/]*$)")


class Case(NamedTuple):
    """A statement that differs from the runs that fit it best."""

    reading: Reading
    uses: list[Use]
    support: int
    """Settings stated beside it that these runs use."""
    against: int
    """Those for which they use another value. Two that they lack count as one."""
    beside: int
    """Those of the support that are set in the same file as the value."""

    @property
    def is_grid(self) -> bool:
        """Whether the two are long lists that share enough items to be known by them."""
        return len(set(self.reading.statement.value.numbers).intersection(self.uses[0].numbers)) >= SHORTEST_GRID


class Proofs:
    def __init__(self, stated: Stated, quantities: Quantities, experiments: Experiments) -> None:
        self._stated, self._quantities, self._experiments = stated, quantities, experiments
        self._used, self._vocabulary = quantities.used, quantities.vocabulary
        self._one_program = len({run.files.difference(run.ranks) for run in self._used.runs}) == 1
        self._claimed: dict[Held, Runs] = defaultdict(int)
        self._claimed_by_name: dict[Held, Runs] = defaultdict(int)
        self._given: dict[str, set[object]] = defaultdict(set)
        for reading in self._experiments.readings:
            item = reading.statement
            if not item.doubt:
                self._given[_subject(item)].add(item.value.numbers or item.value.text)
            for group in (group for group in reading.agreeing if group.counts or item.term):
                self._claimed[group.held] |= reading.scope if reading.is_placed else group.runs
                self._claimed_by_name[group.held] |= reading.scope if reading.is_placed else 0

    def lacking(self, case: Case) -> str:
        proofs = (self._same_quantity, self._same_experiment, self._complete_chain, self._nothing_contrary)
        return next(filter(None, (proof(case) for proof in proofs)), "")

    def is_claimed(self, reading: Reading, use: Use) -> bool:
        """Whether another statement gives this value for this run. A table's cell outweighs what is said of all."""
        claims = self._claimed_by_name if reading.is_placed and reading.statement.tabular else self._claimed
        return bool(claims.get(Held.of(use), 0) & self._quantities.bit[use.run])

    def is_sole(self, reading: Reading) -> bool:
        """Whether the paper gives one value for the quantity, and no run uses it."""
        return len(self._given[_subject(reading.statement)]) == 1 and not reading.confirming

    def _same_quantity(self, case: Case) -> str:
        reading, statement, quantity = case.reading, case.reading.statement, case.reading.quantity
        names = [site for use in case.uses for site in ([use.site] if reading.is_exact else [use.site, use.origin])]
        if any(
            quantity.ties.get(site) != Tie.PROVEN
            for site in names
            if site.source != Source.FLAG or site in quantity.ties
        ):
            return "the code's name has words that the sentence lacks"
        copies = reading.is_exact and case.beside > 0 and len({use.origin.name for use in case.uses}) == 1
        if len({Held.of(use)[1:] for use in case.uses}) > 1 + copies:
            return "the code has several values under this name"
        borne_out = case.support > 0 or not self._experiments.siblings(reading)
        if not (statement.term or case.is_grid or (self.is_sole(reading) and borne_out)):
            return "only the name links the statement to this line"
        # A word or symbol can mean anything, and a size any component. The settings beside it show which.
        alone = self._one_program and len(quantity.values) == 1 and self.is_sole(reading)
        alone &= reading.is_exact or bool(statement.value.numbers)
        for use in () if case.is_grid else case.uses:
            telling = reading.is_exact or (len(self._vocabulary.words(use.site.name)) > 1 and not statement.term)
            placed = use.origin.is_declared or use.site.owner in self._vocabulary.libraries
            needed = (not telling) + (not placed) - alone
            if case.beside < (max(needed, ENOUGH) if self._is_of_another_part(statement, use) else needed):
                return "only the name links the statement to this line"
        return ""

    def _is_of_another_part(self, statement: Statement, use: Use) -> bool:
        """Whether the sentence names a component of which the line says nothing, or the other way round."""
        words, site, path = self._vocabulary.words, use.site, use.origin.path
        said = f"{statement.component} {statement.phrase if statement.term and not statement.counted else ''}"
        term = self._vocabulary.settings.get(statement.term or "", Term())
        part = set(words(said)).difference(words(" ".join((statement.name, *term.paper, *term.patterns, _GENERAL))))
        known = words(f"{site.name} {site.owner} {site.target} {site.within} {use.origin.name} {path}")
        evaluates = statement.term == "batch size" and _EVALUATION.search(path.lower())
        return bool(evaluates or (part and part.isdisjoint(known)))

    def _same_experiment(self, case: Case) -> str:
        reading, statement = case.reading, case.reading.statement
        for use in case.uses:
            side = _SIDE_WORK.search(use.origin.path.lower())
            if side and side[0] not in f"{statement.context} {statement.within}".lower():
                return "the value is in code for plots, searches, baselines or made-up data"
        one_each = self.is_sole(reading) and len(reading.quantity.values) == 1
        its_own, source = _is_its_own(case), max(use.origin.source for use in case.uses)
        if case.is_grid:
            return ""
        if not (its_own or self.is_sole(reading) or self._one_program):
            return "the paper gives several values, and this code is not named for this one"
        crowded = len(reading.quantity.values) > len(self._given[_subject(statement)]) > 1
        if crowded and not statement.tabular and case.support < ENOUGH:
            return "the code has more values for it than the paper, and too little shows which is meant"
        # A bare default or constant may belong to any experiment. A config or a command is written for one.
        started = one_each and not case.against and all(use.run.command for use in case.uses)
        by_hand = not any(use.origin.is_default for use in case.uses)
        tied = self._one_program or source >= Source.CONFIG or (by_hand and (its_own or started))
        needed = ENOUGH - tied + (not (its_own or one_each))
        if reading.foreign or (source == Source.LIBRARY and not self._one_program):
            needed = ENOUGH + 1
        elif self._one_program and one_each and statement.value.numbers and not case.against:
            far = reading.quantity.term.whole and apart(statement.value.numbers, case.uses[0].numbers) >= A_SLIP
            needed = int(far)
        if case.support < max(needed, case.against, ENOUGH if case.against else 0):
            return "too few of the settings stated beside it show that this code is that experiment"
        return ""

    def _complete_chain(self, case: Case) -> str:
        quantity, stated = case.reading.quantity, case.reading.statement.value
        if quantity.unresolved & case.reading.scope:
            return UNRESOLVED
        local = {(use.site.path, use.site.within, use.site.name) for use in case.uses if not use.origin.is_declared}
        twins = (site for site in quantity.ties if (site.path, site.within, site.name) in local) if local else ()
        if not all(self._used.uses(site) for site in twins if site.source == case.uses[0].site.source):
            return "another such line has a value that could not be resolved"
        for origin in {use.origin for use in case.uses if use.origin.is_default}:
            if len(stated.numbers) > len(case.uses[0].numbers) and origin.source == Source.OPTION:
                return "the paper gives several values, which a command may pass"
            if origin.source == Source.OPTION and origin.expression.constant in ((0,), (1,)):
                return "the option's default only starts a count, or switches something off"
            if origin.source == Source.LIBRARY and any(site.source >= Source.VARIABLE for site in quantity.ties):
                return "the code may apply it outside the library's call"
            if origin.source == Source.OPTION and (quantity.unresolved or self._used.may_be_passed(origin)):
                return "the value is a default that a command may replace"
        return ""

    def _nothing_contrary(self, case: Case) -> str:
        reading, statement, use = case.reading, case.reading.statement, case.uses[0]
        if not use.numbers:
            return self._contrary_to_choice(case)
        others = [group for group in reading.agreeing if not group.counts and group.runs & reading.scope]
        if any(
            key_of(group.held.name) != key_of(use.origin.name) or use.origin.expression.references for group in others
        ):
            return "the code has the stated value too, in another place"
        if any(self.is_claimed(reading, use) for use in case.uses):
            return "the paper gives the code's value too"
        words = set(self._vocabulary.words(statement.name))
        texts = () if reading.is_placed else self._stated.words_around(use.numbers[0])
        if len(use.numbers) == 1 and any(words.issubset(self._vocabulary.words(text)) for text in texts):
            return "the paper gives the code's value too"
        if self._stands_elsewhere(case):
            return "the repository has the stated value too, under a name that fits"
        ratios = {round(apart((a,), (b,)), 6) for a, b in zip(statement.value.numbers, use.numbers, strict=False)}
        if len(ratios) == 1 and (len(use.numbers) > 1 or ratios & self._quantities.factors(use)):
            return "a factor explains the difference"
        return ""

    def _stands_elsewhere(self, case: Case) -> bool:
        """Whether any file gives the stated value to a name of the setting, or to one made of the sentence's words.

        If the run is named for the statement's scope, other runs may have it.
        """
        statement, words = case.reading.statement, self._vocabulary.words
        if case.is_grid:
            return False
        own, said = set(words(case.uses[0].origin.name)), set(words(statement.context))
        names = [self._used.names_of(number, outside_runs=_is_its_own(case)) for number in statement.value.numbers]
        for name in set.intersection(*names) if names else ():
            term, parts = self._vocabulary.term_of(name), set(words(name))
            if parts and (own <= parts or (term[0] == statement.term if term else parts <= said)):
                return True
        return False

    def _contrary_to_choice(self, case: Case) -> str:
        term, stated = case.reading.quantity.term, case.reading.statement.value.text
        chosen = {named[1] for use in case.uses if (named := self._vocabulary.choice_of(use.text))}
        if chosen & self._stated.choices:
            return "the paper names the code's choice too"
        spellings = "|".join(map(re.escape, (stated.split()[0], *term.choices[stated])))
        if re.search(rf"(?<![a-z])(?:{spellings.lower()})(?![a-z])", self._used.text):
            return "the code names the stated choice too"
        if chosen | {stated} == {"Adam", "AdamW"} and self._quantities.decays(case.uses[0].run) == {0}:
            return "without weight decay, Adam and AdamW are the same"
        return ""


def _subject(statement: Statement) -> str:
    return statement.term or statement.symbol or statement.name


def _is_its_own(case: Case) -> bool:
    """Whether the value is written for the runs that the statement names, and is not inherited by them."""
    reading, statement = case.reading, case.reading.statement
    names = scope_words(statement.scope) or statement.phase.union(*map(scope_words, statement.within))
    return (reading.named and not reading.foreign) and all(
        (reading.is_placed and use.origin.source == Source.FLAG) or scope_words(use.origin.path) & names
        for use in case.uses
    )
