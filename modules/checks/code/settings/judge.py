"""The verdict on each statement: a conflict only when no run within its scope uses the stated value."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal

from paperaudit.modules.checks.code.settings.comparison import Comparer, factor, far_apart
from paperaudit.modules.checks.code.settings.matching import Matcher, Tie
from paperaudit.modules.checks.code.settings.scope import Scopes, in_phase
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.flags import UNKNOWN
from paperaudit.modules.checks.code.settings.used.runs import Run
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.witness import Witness
from paperaudit.modules.checks.code.settings.words import phases, scope_words

_MOST_VALUES = 3
"""A name that has more different values than this stands for several things."""
_CLEAR_LEAD = 2
"""By how much a run must fit better before another run's agreement is taken for chance."""
_TELLING_WORDS = 3
"""A name of so many words is not matched by chance."""
_SUM = re.compile(r"(?<![\d.][eE])[-+]")
_NEAR_LINES = 5
_OTHER_SCALE = 5
_A_SLIP = 11
"""A value that is off by more than one power of ten may well be another experiment's."""
_UNFOUND = "no value for it was found in the code"
_UNRESOLVED = "a command sets it to a value that could not be resolved"


@dataclass(frozen=True)
class Judgement:
    statement: Statement
    match: Literal["matched", "mismatch", "unchecked"]
    uses: tuple[Use, ...] = ()
    reason: str = ""
    sure: bool = False


@dataclass(frozen=True)
class _Candidates:
    """What the code has for one statement, in all runs."""

    ties: dict[Site, Tie]
    named: list[Use]
    """Values under its name that can be compared with it."""
    agreeing: set[Use]
    """Those of `named` that are the stated value."""
    elsewhere: list[Use]
    """The stated value, under a name that is only related."""
    unresolved: set[Run]


class Judge:
    def __init__(self, stated: Stated, used: Used) -> None:
        self._stated, self._used, self._vocabulary = stated, used, stated.names.vocabulary
        self._comparer = Comparer(stated, used)
        matcher = Matcher(used, stated)
        self._found = {item: self._candidates(item, matcher.ties(item)) for item in stated.statements}
        self._about: dict[Site, list[Statement]] = defaultdict(list)
        self._claimed: dict[tuple[Site, Run], list[Statement]] = defaultdict(list)
        self._in_passage: dict[int, list[Statement]] = defaultdict(list)
        for statement, found in self._found.items():
            if statement.term and statement.value.numbers:
                self._in_passage[statement.passage].append(statement)
            for origin in {use.origin for use in found.named}:
                self._about[origin].append(statement)
            for place in {(use.origin, use.run) for use in (*found.agreeing, *found.elsewhere)}:
                self._claimed[place].append(statement)
        self._numbers = {number for item in stated.statements for number in item.value.numbers}
        self._scopes = Scopes(
            {
                statement: {use.run: False for use in found.named} | {use.run: True for use in found.agreeing}
                for statement, found in self._found.items()
            }
        )

    def _candidates(self, statement: Statement, ties: dict[Site, Tie]) -> _Candidates:
        found = _Candidates(ties, [], set(), [], set())
        for site, tie in ties.items():
            for uses in self._used.alike(site):
                agrees = self._comparer.agreeing(statement, uses)
                if tie == Tie.LOOSE or self._is_aside(statement, uses[0].origin):
                    found.elsewhere.extend(agrees)
                elif uses[0].origin.written == UNKNOWN:
                    found.unresolved.update(use.run for use in uses)
                elif agrees or self._comparer.comparable(statement, uses[0]):
                    found.named.extend(uses)
                    found.agreeing.update(agrees)
        found.named[:] = in_phase(statement, self._in_force(found), found.agreeing)
        found.agreeing.intersection_update(found.named)
        return found

    def _is_aside(self, statement: Statement, origin: Site) -> bool:
        """`DataLoader(batch_size=eval_size)` takes another quantity than the batch size."""
        known = self._vocabulary.term_of(origin.name)
        asides = known[1] & self._vocabulary.aside_words if known and known[0] == statement.term else frozenset()
        return bool(asides.difference(self._vocabulary.words(statement.near)))

    def _in_force(self, found: _Candidates) -> list[Use]:
        """The uses without the defaults that a flag replaces, and the files that a run passes over."""
        picked = self._used.picked
        flagged = {(use.run, self._meaning(use)) for use in found.named if use.origin.source == Source.FLAG}
        chosen = {(use.run, use.origin.folder) for use in found.named if (use.run, use.origin.path) in picked}
        explicit = max((use.run.standing for use in found.named if use.origin.source > Source.PARAMETER), default=-2)
        written = {(use.origin, use.run) for use in found.named if not use.origin.expression.references}
        derived = [use for use in found.named if use.origin.expression.references]
        # `lr * devices` takes the place of the rate, where `epochs - warmup` is a part of the epochs.
        parts = {use for use in derived if _SUM.search(use.origin.written)}
        parts = {use for use in parts - found.agreeing if any((site, use.run) in written for site in use.chain)}
        operands = written & {(site, use.run) for use in derived if use not in parts for site in use.chain}
        set_by_hand = any(site.source >= Source.VARIABLE and tie > Tie.LOOSE for site, tie in found.ties.items())
        has_own = not all(self._used.is_borrowed(use.origin) for use in found.named)
        flags = {(use.run, use.origin.name) for use in found.named if use.origin.source == Source.FLAG}

        def holds(use: Use) -> bool:
            origin = use.origin
            if use in parts or (has_own and self._used.is_borrowed(origin)):
                return False
            if origin.source == Source.VARIABLE and origin.within and (use.run, origin.name) in flags:
                return False
            if origin.source == Source.FIELD and origin.within and (use.run, self._meaning(use)) in flagged:
                return False
            if use not in found.agreeing and (origin, use.run) in operands:
                return False
            if origin.source == Source.LIBRARY and set_by_hand and use not in found.agreeing:
                return False
            if origin.is_default and (use.run, self._meaning(use)) in flagged:
                return False
            if explicit >= min(use.run.standing, 0) and origin.source <= Source.PARAMETER and use not in found.agreeing:
                return False
            return origin.is_declared or (use.run, origin.folder) not in chosen or (use.run, origin.path) in picked

        return list(filter(holds, found.named))

    def _meaning(self, use: Use) -> object:
        return self._vocabulary.term_of(use.site.name) or self._vocabulary.words(use.site.name)

    def judge(self, statement: Statement) -> Judgement:
        found = self._found[statement]
        runs = self._best_runs(statement)
        uses = [use for use in found.named if use.run in runs]
        if agreeing := [use for use in uses if use in found.agreeing]:
            return Judgement(statement, "matched", tuple(agreeing))
        suspects = self._suspects(statement, uses)
        if renamed := self._renamed(statement, suspects):
            return Judgement(statement, "unchecked", tuple(renamed), "the value is used under another name")
        if not suspects:
            return Judgement(statement, "unchecked", reason=_UNRESOLVED if found.unresolved else _UNFOUND)
        reason = statement.doubt or self._doubt(statement, suspects)
        if found.agreeing and not (statement.term or statement.tabular):
            reason = reason or "another run uses the value under this name"
        unexplained = [] if reason else [use for use in suspects if not self._explained(statement, use)]
        if weak := unexplained and self._weakness(statement, unexplained):
            return Judgement(statement, "unchecked", tuple(suspects), weak)
        if not unexplained or (not statement.term and len(unexplained) < len(suspects)):
            if found.agreeing and not self._scopes.fit(statement, suspects[0].run).named:
                return Judgement(statement, "matched", tuple(use for use in found.named if use in found.agreeing))
            reason = reason or "the paper gives the code's value elsewhere"
            return Judgement(statement, "unchecked", tuple(suspects), reason)
        sure = unexplained == suspects and all(self._is_certain(statement, use) for use in suspects)
        return Judgement(statement, "mismatch", (*unexplained, *self._copies(statement, unexplained)), sure=sure)

    def _weakness(self, statement: Statement, accused: list[Use]) -> str:
        found = self._found[statement]
        if found.agreeing and all(use.origin.expression.references for use in accused):
            return "the value is computed here, and another run uses the stated one"
        if found.agreeing and not statement.value.numbers and self._rivals(statement, accused[0]):
            return "the paper names several, and another run uses this one"
        if self._is_one_of_many(statement, accused[0]):
            return "the paper has experiments that the code does not, and this may be one"
        witness = Witness(statement, found.ties, found.named, self._used, self._vocabulary)
        reasons = [witness.doubt(use, self._scopes.fit(statement, use.run)) for use in accused]
        return reasons[0] if all(reasons) else ""

    def _is_one_of_many(self, statement: Statement, use: Use) -> bool:
        """Whether the paper's other values suggest a run that is missing, and the sentence itself confirms none."""
        own = [other for other in self._in_passage[statement.passage] if other.name != statement.name]
        confirmed = any(item.run is use.run for other in own for item in self._found[other].agreeing)
        rivals = self._rivals(statement, use)
        if statement.tabular or statement.main or not (rivals and use.numbers):
            return False
        if confirmed:  # of two values in one sentence, a default can be only one
            both = any(item.passage == statement.passage and item.scope == statement.scope for item in rivals)
            return both and use.origin.is_default
        missing = {
            item.value.numbers for item in rivals if item.name == statement.name and not self._found[item].agreeing
        }
        weak = use.origin.is_default or self._scopes.fit(statement, use.run).support < _CLEAR_LEAD
        return len(missing) > 1 or (weak and factor(statement.value.numbers[0], use.numbers[0]) > _OTHER_SCALE)

    def _is_certain(self, statement: Statement, use: Use) -> bool:
        """A number declared under the setting's own name, in a run that is known to be the one described."""
        found, fit = self._found[statement], self._scopes.fit(statement, use.run)
        named = found.ties.get(use.origin) == found.ties[use.site] == Tie.SURE and statement.value.kind == "number"
        values = {other.numbers for other in found.named if other.origin.source >= use.origin.source}
        alone = len(values) == 1 and not found.agreeing and not self._rivals(statement, use)
        placed = fit.support > 0 and (alone or fit.named > 0)
        near = named and factor(statement.value.numbers[0], use.numbers[0]) < _A_SLIP
        return near and placed and use.origin.is_declared and use.run.standing >= 0

    def _copies(self, statement: Statement, accused: list[Use]) -> list[Use]:
        """Other runs' lines with the same wrong value, if the statement holds for all runs and none uses its value."""
        found, first = self._found[statement], accused[0]
        if found.agreeing or statement.scope or statement.tabular or self._rivals(statement, first):
            return []
        like = (first.origin.name, first.origin.source, first.numbers, first.text)
        same = [use for use in found.named if (use.origin.name, use.origin.source, use.numbers, use.text) == like]
        others = {use.origin: use for use in same if use.origin is not first.origin}
        return [use for use in others.values() if not self._explained(statement, use)]

    def _best_runs(self, statement: Statement) -> set[Run]:
        """The runs that fit the statement best. In a close contest, a run that agrees wins."""
        found = self._found[statement]
        agreeing = {use.run for use in found.agreeing}
        free = {
            use.run for use in found.named if all(other.doubt for other in self._claimed.get((use.origin, use.run), ()))
        }

        def rank(run: Run) -> tuple[int, float]:
            fit = self._scopes.fit(statement, run)
            return fit.named, fit.circumstantial + run.standing + (
                _CLEAR_LEAD + 0.5 if run in agreeing else run in free
            )

        ranks = {run: rank(run) for run in {use.run for use in found.named}}
        best = max(ranks.values(), default=None)
        return {run for run in ranks if ranks[run] == best}

    def _suspects(self, statement: Statement, uses: list[Use]) -> list[Use]:
        """The uses that the statement most likely means."""
        ties = self._found[statement].ties

        beside = [other for other in self._scopes.beside(statement) if other.name != statement.name] if uses else []
        confirmed = {(other.name, use.origin) for other in beside for use in self._found[other].agreeing}

        @cache
        def company(site: Site) -> int:
            """How many of the settings stated beside it are set on the lines around."""
            near = (name for name, at in confirmed if at.path == site.path and abs(at.line - site.line) <= _NEAR_LINES)
            return len(set(near))

        def likelihood(use: Use) -> tuple[object, ...]:
            source = use.origin.source
            return ties[use.site], source > Source.LIBRARY, use.run.standing, source == Source.FLAG

        best = max(map(likelihood, uses), default=None)
        likely = [use for use in uses if likelihood(use) == best]
        if len({use.numbers for use in likely}) < 2:
            return likely
        closest = max(company(use.origin) for use in likely)
        return [use for use in likely if company(use.origin) == closest]

    def _renamed(self, statement: Statement, suspects: list[Use]) -> list[Use]:
        """Where a related name has the stated value. It does not outweigh a setting declared by the very name."""
        found = self._found[statement]
        if not suspects:
            return found.elsewhere if len(statement.value.text) > 2 else []
        if all(found.ties[use.site] == Tie.SURE and use.origin.is_declared for use in suspects):
            return []
        runs = {use.run for use in suspects}
        anywhere = not statement.term and not self._scopes.fit(statement, suspects[0].run).named
        return [use for use in found.elsewhere if anywhere or use.run in runs]

    def _rivals(self, statement: Statement, use: Use) -> list[Statement]:
        """The statements that give another value for the same line."""
        return [
            other
            for other in self._about[use.origin]
            if not other.doubt
            and (other.value.numbers or other.value.text) != (statement.value.numbers or statement.value.text)
        ]

    def _doubt(self, statement: Statement, suspects: list[Use]) -> str:
        term = self._vocabulary.settings.get(statement.term or "")
        fit = self._scopes.fit(statement, suspects[0].run)
        if any(self._scopes.fit(statement, run) >= fit for run in self._found[statement].unresolved):
            return _UNRESOLVED
        scope = () if fit.named or fit.support > 0 else scope_words(statement.scope)
        if scope and (fit.support < 0 or not any(word in self._used.text for word in scope)):
            return "no run was found for its scope"
        rivals = self._rivals(statement, suspects[0])
        needed = 1 if all(self._found[other].agreeing for other in rivals) and fit.support > 0 else _CLEAR_LEAD
        needed += 2 * bool(scope_words(statement.scope) and statement.tabular)  # the run lacks its column's name
        placed = fit.named + fit.support > 0 if fit.named else fit.support + min(fit.hinted, 1) >= needed
        if statement.value.kind == "choice" and not self._found[statement].agreeing:
            placed = True  # it is explained later if the paper names the code's choice at all
        if reason := self._another_experiment(statement, suspects[0], bool(rivals)):
            return reason
        placed = placed or (not scope_words(statement.scope) and self._never_stated(statement, suspects[0]))
        own_phase = statement.phase & phases(suspects[0].origin.path)
        placed = placed or bool(own_phase and fit.support >= 0 and not any(own_phase & item.phase for item in rivals))
        placed = placed or (statement.main and fit.support >= 0)
        if rivals and (not placed or suspects[0].origin.source == Source.LIBRARY):
            return "the paper gives several values, and no run was found for this one"
        chosen = statement.value.text
        spellings = (chosen, *term.choices[chosen]) if term and term.varies and chosen in term.choices else ()
        if any(spelling.lower() in self._used.text for spelling in spellings):
            return "the code may have it written out by hand"
        values = {use.numbers or use.text for use in suspects}
        if len(values) > (_MOST_VALUES if term and not term.varies else 1):
            return "the code has several values under this name"
        return ""

    def _another_experiment(self, statement: Statement, use: Use, has_rivals: bool) -> str:
        """Why a run that confirms nothing stated beside the statement may not be the one that it describes."""
        fit, value = self._scopes.fit(statement, use.run), statement.value
        if value.kind == "list" and len(use.numbers) == 1 and use.origin.source == Source.OPTION:
            return "the paper gives several values, which a command may pass"
        if not statement.term and use.origin not in self._found[statement].ties:
            return "the value is written under an unrelated name"
        loose = not fit.named and use.origin.source < Source.OPTION
        if loose and (has_rivals or fit.support < _CLEAR_LEAD) and far_apart(value.numbers, use.numbers):
            return "the values are far apart, and little else links the statement to this code"
        if fit.support > 0 or not value.numbers:
            return ""
        heading = scope_words(statement.section)
        if has_rivals and heading and not any(word in self._used.text for word in heading):
            return "no run was found for its section"
        others = [item for item in self._in_passage[statement.passage] if item.term != statement.term]
        present = any(other.run is use.run for item in others for other in self._found[item].named)
        if loose and len(others) > 1 and not present:
            return "the code has none of the other settings of its sentence"
        return ""

    def _never_stated(self, statement: Statement, use: Use) -> bool:
        """Whether the code declares one value for the setting, and it is none of those that the paper gives."""
        others = self._about[use.origin]
        if not (use.origin.is_declared and use.numbers) or any(self._found[other].agreeing for other in others):
            return False
        if any(other.numbers != use.numbers for other in self._found[statement].named):
            return False
        # Of the paper's values, the one that it repeats, or else the nearest, is taken for its main one.
        firm = [other for other in others if not other.doubt and other.value.kind == "number"]
        counts = Counter(numbers for numbers, _ in dict.fromkeys((item.value.numbers, item.passage) for item in firm))
        main = max(counts, key=lambda value: (counts[value], -factor(value[0], use.numbers[0])), default=None)
        return statement.value.numbers == main and bool(statement.term or counts[statement.value.numbers] > 1)

    def _explained(self, statement: Statement, use: Use) -> bool:
        """Whether the paper gives the used value too, or has a statement that fits the run better."""
        if chosen := self._comparer.choice(use):
            return chosen[1] in self._stated.choices
        fit = self._scopes.fit(statement, use.run)
        placed = fit.named or fit.support + fit.hinted * statement.tabular >= _CLEAR_LEAD
        for other in self._claimed.get((use.origin, use.run), ()):
            rival = self._scopes.fit(other, use.run)
            fits = rival.named >= fit.named if fit.named else rival.circumstantial > fit.circumstantial - _CLEAR_LEAD
            if not placed or not (statement.term or statement.tabular) or rival.support >= fit.support + _CLEAR_LEAD:
                return True
            if not other.doubt and (fits or not (other.scope or statement.tabular)):
                return True
        vague = not statement.term and len(self._vocabulary.words(use.site.name)) < _TELLING_WORDS
        if vague and len(use.numbers) == 1 and use.numbers[0] in self._numbers and not placed:
            return True
        for other in self._rivals(statement, use):
            better = (fit.named or not self._found[other].agreeing) and self._scopes.fit(other, use.run) > fit
            if better and use.run in self._best_runs(other):
                return True
        words = set(self._vocabulary.words(f"{statement.name} {use.site.name}"))
        texts = [] if placed or len(use.numbers) > 1 else self._stated.words_around(use.numbers[0])
        return any(words.intersection(self._vocabulary.words(text)) for text in texts)
