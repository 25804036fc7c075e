"""The cases of one paper. What a role or a rule says gets in only with quotes that are really there."""

from collections.abc import Iterable

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import Case, anchored_code
from paperaudit.modules.checks.code.logic.view import viewer_of
from paperaudit.modules.checks.code.roles.citing import CodeQuote, Difference
from paperaudit.modules.checks.code.roles.code_verifier import Statement
from paperaudit.modules.checks.code.showing.formulas import formula_images
from paperaudit.modules.core.records.claim import Claim, SettingRow
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.models import NoVisionError
from paperaudit.modules.services.lm.role import A, Role

_MOST_NAMES = 3
_MOST_UNCONFIRMED = 15
_NO_QUOTE = "the model's quote is not in the code"


class Docket:
    def __init__(self, context: Context) -> None:
        self.context, self.viewer = context, viewer_of(context.code)
        self.cases: list[Case] = []
        self.notes: list[str] = []
        self.settings: tuple[SettingRow, ...] = ()
        self.dropped = 0
        self._sees = True

    @property
    def candidates(self) -> list[Case]:
        return [case for case in self.cases if case.type]

    def named(self, name: str | None) -> Case | None:
        return next((case for case in self.cases if case.claim.id == name), None)

    def ask(self, role: Role[A], near: Iterable[Evidence] | None = None, **inputs: str) -> A:
        """With pictures of the formulas, or of those `near` these quotes, unless the model has refused pictures."""
        quotes = (item for item in near or () if isinstance(item, PaperEvidence))
        places = {index for item in quotes if (index := self.context.anchors.passage_of(item)) is not None}
        if self._sees and (images := formula_images(self.context.paper, None if near is None else places)):
            try:
                return self.context.models.ask(role, **inputs, images=images)
            except NoVisionError:
                self._sees = False
        return self.context.models.ask(role, **inputs, images=[])

    def add_statement(self, item: Statement, reason: str, outside_source: str | None = None) -> Case | None:
        """A claim that is still open."""
        quote = self.context.anchors.find(item.quote)
        self.dropped += quote is None
        fields = {"text": item.text, "category": item.category, "outside_source": outside_source}
        return self._add("v", reason, evidence=(quote,), **fields) if quote else None

    def agree(self, case: Case, speaker: str, quote: CodeQuote) -> None:
        if code := anchored_code(self.context.code, [quote]):
            case.code = code
            case.close("matched", "The code does this.")
            case.say(speaker, "matched")
        else:
            self.dropped += 1

    def add_difference(self, item: Difference, speaker: str, overturned: Case | None = None) -> Case | None:
        quote, code = self.context.anchors.find(item.quote), anchored_code(self.context.code, item.code)
        quotes = [quote] if quote else overturned.paper if overturned else []
        silent = item.type == "paper_omission"
        if not (code if silent else quotes):
            self.dropped += 1
            return None
        origin = "code" if silent else "paper"
        case = overturned or self._add(
            "c" if silent else "v", _NO_QUOTE, origin=origin, text=item.observation, category=item.category
        )
        if item.type == "conflict" and not code:
            self.dropped += 1
            case.claim = case.claim.model_copy(update={"evidence": case.claim.evidence or tuple(quotes)})
            return case
        case.claim = case.claim.model_copy(update={"evidence": tuple(dict.fromkeys([*quotes, *case.claim.evidence]))})
        case.type, case.match = item.type, "mismatch" if item.type == "conflict" else "unfound"
        case.explanation, case.fix, case.impact = item.observation, item.fix, item.impact
        case.code, case.names = code, item.names[:_MOST_NAMES]
        case.say(speaker, item.observation)
        return case

    def add_settings(self, rules: Result, unconfirmed: bool) -> None:
        """The rules' findings, and the pairs of values that the rules could not prove to be in conflict."""
        self.settings = rules.settings
        for finding in rules.findings:
            quotes = tuple(item for item in finding.evidence if isinstance(item, PaperEvidence))
            case = self._add("s", finding.observation, text=finding.observation, evidence=quotes)
            case.type, case.match, case.impact = finding.type or "conflict", "mismatch", finding.impact
            case.code = [item for item in finding.evidence if isinstance(item, CodeEvidence)]
            case.fix, case.by_rule, case.setting = finding.suggestion, finding, finding.subject
        rows = [row for row in rules.settings if unconfirmed and row.match == "unchecked" and row.code]
        rows = [row for row in rows if row.used not in ("", row.stated)]
        for row in rows[:_MOST_UNCONFIRMED]:
            text = f"The paper gives {row.name}{row.scope and f' ({row.scope})'} as {row.stated}"
            case = self._add("s", f"{text}, and the code has {row.used}.", text=f"{text}.", evidence=(row.paper,))
            case.type, case.code, case.setting = "conflict", list(row.code), row.name
            case.say("settings rule", f"Matched by name, and unconfirmed. {row.reason}".strip())
        if len(rows) > _MOST_UNCONFIRMED:
            self.notes.append(f"Unconfirmed settings that were not heard: {len(rows) - _MOST_UNCONFIRMED}.")

    def searched_for(self, cases: Iterable[Case]) -> list[str]:
        """The names of these cases, which the caller is about to search for."""
        names = []
        for case in cases:
            names += case.names
            if case.names and not case.search:
                case.search = f"The repository was searched for {', '.join(f'`{name}`' for name in case.names)}."
        return names

    def _add(self, letter: str, explanation: str, **fields: object) -> Case:
        name = f"{letter}{sum(case.claim.id.startswith(letter) for case in self.cases) + 1}"
        claim = Claim.model_validate({"id": name, "origin": "paper", "tags": ("code",), **fields})
        self.cases.append(Case(claim, explanation))
        return self.cases[-1]
