"""Whether a line of code can contradict a statement at all, whichever run it is in."""

import re
from collections.abc import Mapping, Sequence

from paperaudit.modules.checks.code.settings.comparison import factor
from paperaudit.modules.checks.code.settings.matching import Tie
from paperaudit.modules.checks.code.settings.scope import Fit
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.expressions import read_expression
from paperaudit.modules.checks.code.settings.used.flags import UNKNOWN
from paperaudit.modules.checks.code.settings.used.runs import Run
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.vocabulary import Term, Vocabulary

_SIDE_WORK = re.compile(
    r"(?<![a-z])(?:plot|visuali[sz]|viz|optuna|hyperopt|hpo|sweep|baseline(?=s?/)|profil|timing|debug|ablation"
    r"|simulat(?=[a-z]*[_-]data))"
)
_INDEX = re.compile(r"_(?:i|j|id|idx|ind|index)$")
_FEW = 4
_UNRELATED = 1_000
"""Values further apart than this factor are not one setting, unless a command gives one of them."""
_ENOUGH_SUPPORT = 2


class Witness:
    """One statement, and all the values that the code has under its name."""

    def __init__(
        self, statement: Statement, ties: Mapping[Site, Tie], named: Sequence[Use], used: Used, vocabulary: Vocabulary
    ) -> None:
        self._statement, self._ties, self._named = statement, ties, named
        self._used, self._vocabulary = used, vocabulary
        self._term = vocabulary.settings.get(statement.term or "", Term())

    def doubt(self, use: Use, fit: Fit) -> str:
        """Why this use proves nothing against the statement, if there is a reason."""
        origin, statement = use.origin, self._statement
        side = _SIDE_WORK.search(origin.path.lower())
        if side and side[0] not in f"{statement.context} {statement.setting_of}".lower():
            return "the value is in code for plots, searches, baselines or made-up data"
        if _INDEX.search(origin.name) and not statement.symbol and "index" not in statement.phrase:
            return "the name is that of an index"
        if origin.is_default and self._may_be_passed(origin):
            return "the value is a default that a command replaces"
        if not use.numbers:
            return self._choice_doubt(use)
        if statement.term and not statement.symbol and max(fit) <= 0 and self._is_unnamed(use):
            return "the option has another name, and nothing else links it to the statement"
        if _is_rescaled(statement.value.numbers, use.numbers):
            return "the code gives the same list in another unit"
        if self._is_placeholder(use):
            return "the code's value only starts a count, or switches something off"
        if statement.term == "layers" and abs(use.numbers[0] - statement.value.numbers[0]) == 1 < _FEW - use.numbers[0]:
            return "layers can be counted with or without the last one"
        apart = min(factor(number, use.numbers[0]) for number in statement.value.numbers)
        if origin.source < Source.CONFIG and _UNRELATED < apart < float("inf"):
            return "the values are too far apart to be one setting"
        return "" if origin.is_declared or (fit.named and statement.term) else self._local_doubt(use, fit)

    def _is_unnamed(self, use: Use) -> bool:
        """Whether an option has another name. Where a setting varies, passing it to one part does not name it."""
        names = [use.origin.name] if self._term.varies else [use.origin.name, use.site.name]
        return use.origin.source in (Source.OPTION, Source.FLAG) and not any(map(self._vocabulary.term_of, names))

    def _choice_doubt(self, use: Use) -> str:
        stated, chosen = self._statement.value.text, self._vocabulary.choice_of(use.text)
        if self._statement.term == "pretrained model" and not use.origin.is_declared:
            return "the code may offer several models"
        if self._term.varies and re.search(rf"[\"']{re.escape(stated.lower().split()[0])}[\"']", self._used.text):
            return "the code may have it written out by hand"
        if chosen and {stated, chosen[1]} == {"Adam", "AdamW"} and self._decays(use.run) == {(0,)}:
            return "without weight decay, Adam and AdamW are the same"
        return ""

    def _decays(self, run: Run) -> set[tuple[float, ...]]:
        names = [name for name in self._used.by_name if (self._vocabulary.term_of(name) or [""])[0] == "weight decay"]
        sites = [site for name in names for site in self._used.by_name[name] if site.source > Source.LIBRARY]
        return {use.numbers for site in sites for use in self._used.uses(site) if use.run is run and use.numbers}

    def _may_be_passed(self, default: Site) -> bool:
        """Whether a command passes the stated value. One whose program is unknown may also pass an unknown value."""
        stated = set(self._statement.value.numbers)
        for flag, run in (item for key in default.keys for item in self._used.passed.get(key, ())):
            agrees = bool(stated.intersection(flag.expression.constant))
            if (agrees and default.path in run.files) if run else (agrees or flag.written == UNKNOWN):
                return True
        return False

    def _is_placeholder(self, use: Use) -> bool:
        if use.numbers == (0,):
            source = use.origin.source
            return source == Source.OPTION or (source != Source.LIBRARY and not use.origin.is_declared)
        many = self._term.whole and min(self._statement.value.numbers) > _FEW
        return many and use.numbers == (1,) and use.origin.source < Source.CONFIG

    def _local_doubt(self, use: Use, fit: Fit) -> str:
        """A number inside one function may be a detail of it."""
        if not self._statement.term and fit.support < _ENOUGH_SUPPORT:
            return "only its name links the statement to a detail of one function"
        others = [other for other in self._named if other.run is use.run or not use.origin.is_default]
        if self._term.varies and any(other.numbers != use.numbers for other in others):
            return "the code has several values under this name"
        written = re.compile(rf"\b{re.escape(use.origin.name)}\b[\w: ]*= *([\d.][\d.e_-]*)")
        values = (read_expression(text).constant for code in self._used.unreached for text in written.findall(code))
        if self._statement.value.numbers in values:
            return "code that no known run leads to has the stated value"
        twins = (site for site in self._ties if (site.name, site.source) == (use.site.name, use.site.source))
        if any(
            (site.path, site.within) == (use.site.path, use.site.within) and not self._has_value(site) for site in twins
        ):
            return "another such line has a value that could not be resolved"
        return ""

    def _has_value(self, site: Site) -> bool:
        return any(use.numbers for use in self._used.uses(site))


def _is_rescaled(stated: tuple[float, ...], used: tuple[float, ...]) -> bool:
    """Milestones in steps are a multiple of those in epochs."""
    if len(stated) != len(used) or len(stated) < 2:
        return False
    return len({round(factor(*pair), 6) for pair in zip(stated, used, strict=True)}) == 1
