"""The code's side: what it does that the claims leave out, filtered for salience and verified in the paper."""

from collections.abc import Sequence
from functools import partial

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import Case, anchored_code
from paperaudit.modules.checks.code.logic.view import View
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles import code_claimer, paper_verifier
from paperaudit.modules.checks.code.roles.paper_verifier import PaperCheck
from paperaudit.modules.checks.shared.text import claims_text, paper_parts, paper_text
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.services.lm.fitting import packed, shrinking

# Of the verdicts from several parts of a paper, one that finds the detail stated wins.
_PRECEDENCE = ("matched", "mismatch", "partial", "unfound")


def code_side(context: Context, view: View, claims: Sequence[Claim]) -> tuple[list[Case], int]:
    """The cases, and how many claims were dropped for a quote that is not in the code."""
    stated = _code_claims(context, view, claims)
    anchored = [(item, code) for item in stated if (code := anchored_code(context.code, item.code))]
    cases = [
        Case.of(
            Claim(id=f"c{n}", origin="code", text=item.text, category=item.category, tags=("code",), evidence=(*code,))
        )
        for n, (item, code) in enumerate(anchored, 1)
    ]
    if cases:
        _verify_in_paper(context, cases)
    return cases, len(stated) - len(anchored)


def _code_claims(context: Context, view: View, claims: Sequence[Claim]) -> list[code_claimer.CodeClaim]:
    anchors = _anchors(context) if context.config.of(CodeConfig).salience_filter else ""

    def attempt(room: int) -> list[code_claimer.CodeClaims]:
        # The claims only steer the search, and the paper verifier reads the whole paper, so some may be left out.
        known = claims_text(next(iter(packed(claims, lambda claim: len(claim.text), room // 4)), []))
        parts = view.parts(max(room - len(known) - len(anchors), room // 4))
        questions = [{"code": part, "claims": known, "anchors": anchors} for part in parts]
        return context.models.ask_all(code_claimer.ROLE, questions)

    answers = shrinking(context.models.room(code_claimer.ROLE), len(view.text), attempt)
    return [claim for answer in answers for claim in answer.claims]


def _anchors(context: Context) -> str:
    path = context.config.of(CodeConfig).anchors or CONFIGS / "anchors.yaml"
    anchors = read_mapping(path)
    if not all(isinstance(items, list) for items in anchors.values()):
        raise InputError(f"{path}: each category needs a list of anchors, one `- item` a line.")
    return "\n".join(f"{category}: {'; '.join(map(str, items))}" for category, items in anchors.items())


def _verify_in_paper(context: Context, cases: Sequence[Case]) -> None:
    role = paper_verifier.ROLE

    def attempt(room: int) -> list[paper_verifier.PaperChecks]:
        groups = packed(cases, lambda case: len(case.text()), room // 4)
        lists = ["\n\n".join(case.text() for case in group) for group in groups]
        parts = paper_parts(context.paper, max(room - max(map(len, lists)), room // 2))
        return gather(partial(context.models.ask, role, paper=part, claims=text) for part in parts for text in lists)

    answers = shrinking(context.models.room(role), len(paper_text(context.paper)), attempt)
    for case in cases:
        checks = [check for answer in answers for check in answer.checks if check.claim == case.claim.id]
        if checks:
            _settle(context, case, checks)


def _settle(context: Context, case: Case, checks: Sequence[PaperCheck]) -> None:
    check = min(checks, key=lambda check: _PRECEDENCE.index(check.match))
    case.settle("paper verifier", check.match, check.explanation, check.fix)
    case.search = "The whole paper was read, with any appendix."
    if quote := context.anchors.find(check.quote or ""):
        case.paper = [quote]
    elif case.type == "conflict":
        case.dropped += 1
        case.give_up("the model's quote is not in the paper")
    # What the paper saw fit to state matters to it, so only its silences are filtered.
    silent = case.type == "paper_omission"
    if context.config.of(CodeConfig).salience_filter and silent and all(check.irrelevant_because for check in checks):
        case.dismissed = check.irrelevant_because or ""
