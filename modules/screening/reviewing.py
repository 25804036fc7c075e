"""The faults and verdicts of the consistency, theory and experiments roles."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.lm.role import Role
from paperaudit.modules.records.claim import Claim, Tag, Verdict
from paperaudit.modules.records.finding import Finding, Turn
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles import consistency_reader, experiments_verifier, theory_verifier
from paperaudit.modules.roles.experiments_verifier import ExperimentsReview, Support
from paperaudit.modules.roles.faults import ClaimFault, Fault
from paperaudit.modules.roles.text import claims_text
from paperaudit.modules.roles.theory_verifier import Derivation, TheoryReview
from paperaudit.modules.screening.asking import ask_about_paper, result_of

R = TypeVar("R", TheoryReview, ExperimentsReview)

_WEIGHTS = {"headline": 0.7, "result": 0.45, "detail": 0.25}
_DOUBT = 0.7
_PROVABLE = {"wrong-step", "notation", "contradicted-claim"}
"""The other faults of theory and design are matters of judgement, however sure the model is."""
_ABSENCES = {"hidden-assumption", "undefined-symbol", "untested-claim", "missing-ablation", "missing-baseline"}
_ABSENT_OUTCOMES = {"needs_assumption", "gap", "unsupported"}
_TWO_SIDED = {"text-against-table", "two-values", "contradiction", "contradicted-claim"}


def review_consistency(context: Context) -> Result:
    answers = ask_about_paper(context, consistency_reader.ROLE)
    faults = [fault for answer in answers for fault in answer.faults if fault.certainty != "withdrawn"]
    findings = [_finding(context, "consistency", fault, provable=True) for fault in faults]
    return _marked(result_of(context, "consistency", findings), len(answers))


def review_theory(context: Context) -> Result:
    if not (context.claims("theory") or context.paper.equations):
        return Result(notes=("The paper has no equation or mathematical claim to derive.",))
    return _review_claims(context, "theory", theory_verifier.ROLE)


def review_experiments(context: Context) -> Result:
    if not context.claims("experiments"):
        return Result(notes=("The paper draws no conclusion from experiments.",))
    return _review_claims(context, "experiments", experiments_verifier.ROLE)


def _review_claims(context: Context, check: Tag, role: Role[R]) -> Result:
    claims = context.claims(check)
    answers = ask_about_paper(context, role, claims=claims_text(claims) or "None are listed.")
    whole = len(answers) == 1
    # A reader of one part cannot know what the other parts lack.
    given = [item for answer in answers for item in answer.verdicts if whole or item.outcome not in _ABSENT_OUTCOMES]
    verdicts = {claim.id: _verdict(check, claim, given, whole) for claim in claims}
    faults: list[ClaimFault] = [fault for answer in answers for fault in answer.faults]
    findings = [
        _finding(context, check, fault, fault.kind in _PROVABLE, verdicts.get(_id(fault.claim)))
        for fault in faults
        if fault.certainty != "withdrawn" and (whole or fault.kind not in _ABSENCES)
    ]
    result = result_of(context, check, findings)
    return _marked(result.model_copy(update={"verdicts": tuple(verdicts.values())}), len(answers))


def _verdict(check: str, claim: Claim, given: Sequence[Derivation | Support], whole: bool) -> Verdict:
    about = [item for item in given if _id(item.claim) == claim.id]
    if not about:
        reason = "the model gave no verdict" if whole else "no single part of the paper settles it"
        return Verdict(claim=claim.id, check=check, outcome="unchecked", reason=reason)
    best = min(about, key=lambda item: item.outcome == "unchecked")
    return Verdict(claim=claim.id, check=check, outcome=best.outcome, reason=best.reason, trace=_steps(best.steps))


def _finding(
    context: Context, check: str, fault: Fault, provable: bool, verdict: Verdict | None = None
) -> Finding | None:
    quote = context.anchors.find(fault.quote)
    others = [found for text in fault.against if (found := context.anchors.find(text))]
    if quote is None or not fault.fix.strip() or (fault.against and not others and fault.kind in _TWO_SIDED):
        return None
    sure = provable and fault.certainty == "sure" and len(others) == len(fault.against)
    return Finding(
        check=check,
        rule=fault.kind,
        severity="error" if sure else "warning",
        source="model",
        observation=fault.observation,
        suggestion=fault.fix,
        evidence=tuple(dict.fromkeys((quote, *others))),
        weight=round(_WEIGHTS[fault.effect] * (1 if sure else _DOUBT), 2),
        claims=(verdict.claim,) if verdict else (),
        trace=(*(verdict.trace if verdict else ()), Turn(speaker="check", text=fault.working)),
    )


def _id(claim: str | None) -> str:
    """Models often keep the brackets in which a claim's id is shown."""
    return (claim or "").strip("[] ")


def _steps(steps: Iterable[str]) -> tuple[Turn, ...]:
    return tuple(Turn(speaker=f"step {number}", text=text) for number, text in enumerate(steps, 1))


def _marked(result: Result, parts: int) -> Result:
    if parts == 1:
        return result
    reason = f"the paper was read in {parts} parts, which were not compared with each other"
    return result.model_copy(update={"status": "partial", "reason": reason})
