"""The faults and verdicts of a role that reads the paper alone, as findings."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.shared.asking import ask_about_paper, result_of
from paperaudit.modules.checks.shared.faults import Fault
from paperaudit.modules.checks.shared.text import claims_text
from paperaudit.modules.core.records.claim import Claim, Verdict
from paperaudit.modules.core.records.finding import Finding, Turn
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.role import Role

_WEIGHTS = {"headline": 0.7, "result": 0.45, "detail": 0.25}
_DOUBT = 0.7


class _Ruling(Protocol):
    claim: str
    steps: list[str]
    reason: str

    @property
    def outcome(self) -> str: ...


@dataclass(frozen=True)
class Kinds:
    """What follows from a fault's kind, or a verdict's outcome."""

    provable: Collection[str] | None = None
    """The others are matters of judgement, however sure the model is. Unset means all."""
    two_sided: Collection[str] = ()
    """These say that two places disagree, so the second must be found too."""
    absences: Collection[str] = ()
    """A reader of one part of the paper cannot know what the other parts lack."""


def review(context: Context, check: str, role: Role[Any], kinds: Kinds) -> Result:
    """The role's answer has `faults`. If the role takes `claims`, it also has `verdicts` on those of the check."""
    judges = "claims" in role.predict.signature.input_fields
    claims = context.claims(check) if judges else []
    answers = ask_about_paper(
        context, role, **({"claims": claims_text(claims) or "None are listed."} if judges else {})
    )
    whole = len(answers) == 1
    rulings = [item for answer in answers if judges for item in answer.verdicts]
    given = [item for item in rulings if whole or item.outcome not in kinds.absences]
    verdicts = {claim.id: _verdict(check, claim, given, whole) for claim in claims}
    findings = [
        _finding(context, check, fault, kinds, verdicts.get(_id(fault.claim)) if judges else None)
        for answer in answers
        for fault in answer.faults
        if fault.certainty != "withdrawn" and (whole or fault.kind not in kinds.absences)
    ]
    return _marked(result_of(findings).model_copy(update={"verdicts": tuple(verdicts.values())}), len(answers))


def _verdict(check: str, claim: Claim, given: Sequence[_Ruling], whole: bool) -> Verdict:
    about = [item for item in given if _id(item.claim) == claim.id]
    if not about:
        reason = "the model gave no verdict" if whole else "no single part of the paper settles it"
        return Verdict(claim=claim.id, check=check, outcome="unchecked", reason=reason)
    best = min(about, key=lambda item: item.outcome == "unchecked")
    return Verdict(claim=claim.id, check=check, outcome=best.outcome, reason=best.reason, trace=_steps(best.steps))


def _finding(context: Context, check: str, fault: Fault, kinds: Kinds, verdict: Verdict | None) -> Finding | None:
    quote = context.anchors.find(fault.quote)
    others = [found for text in fault.against if (found := context.anchors.find(text))]
    if quote is None or not fault.fix.strip() or (fault.against and not others and fault.kind in kinds.two_sided):
        return None
    provable = kinds.provable is None or fault.kind in kinds.provable
    sure = provable and fault.certainty == "sure" and len(others) == len(fault.against)
    return Finding(
        check=check,
        rule=fault.kind,
        impact="presentation" if fault.effect == "detail" else "results",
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
