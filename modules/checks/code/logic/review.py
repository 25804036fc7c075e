"""The sceptic's rulings applied: refuted findings go, those of one cause are joined, and the rest are weighed."""

from collections.abc import Sequence
from dataclasses import dataclass

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import evidence_text
from paperaudit.modules.checks.code.logic.drafting import joined
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles.sceptic import ROLE, Ruling, Rulings
from paperaudit.modules.checks.shared.passages import whole_or_cited
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.finding import DiscrepancyType, Finding, Turn
from paperaudit.modules.services.lm.fitting import ask_in_groups
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

CODE_SHARE = 0.4
_IMPACT = {"major": 0.9, "moderate": 0.6, "minor": 0.3, "none": 0.15}
_LIKELY = 0.85
_A_RANK = 0.002
_MOST_FOR_A_GROUP = 0.2
_SIDES: dict[DiscrepancyType, tuple[type[Evidence], ...]] = {
    "paper_omission": (CodeEvidence,),
    "code_omission": (PaperEvidence,),
    "conflict": (PaperEvidence, CodeEvidence),
}
_LESSER: dict[DiscrepancyType, tuple[str, str]] = {
    "paper_omission": ("details of the code that the paper does not state", "State these in the paper or an appendix."),
    "code_omission": ("parts of the paper that were not found in the code", "Add their code, or say where it is."),
    "conflict": ("small differences that should not change a result", "Make the paper and the code agree on these."),
}


@dataclass(frozen=True)
class Review:
    findings: list[Finding]
    dismissed: dict[Finding, str]
    """The drafts that do not stand, each with the reason."""
    someone_elses: str | None
    """What shows that the code is not the authors'."""


def review(context: Context, viewer: Viewer, drafts: Sequence[Finding]) -> Review:
    waiting = {f"f{number}": finding for number, finding in enumerate(drafts, 1)}
    answers = _answers(context, viewer, list(waiting.items()))
    foreign = next((answer.someone_elses for answer in answers if answer.someone_elses), None)
    standing: list[Finding] = []
    lesser: list[Finding] = []
    dismissed: dict[Finding, str] = {}
    for rank, ruling in enumerate(ruling for answer in answers for ruling in answer.rulings):
        group = [waiting.pop(name) for name in dict.fromkeys(ruling.ids) if name in waiting]
        if not group:
            continue
        finding = _ruled(group, ruling, rank, bool(foreign))
        conflict = finding.type == "conflict"
        if ruling.verdict in ("unproven", "refuted"):
            dismissed |= dict.fromkeys(group, f"{ruling.verdict}. {ruling.defence}")
        elif ruling.impact == "none" and not (conflict and ruling.verdict == "certain"):
            dismissed |= dict.fromkeys(group, f"of no consequence. {ruling.defence}")
        elif ruling.impact == "none" or (not conflict and (ruling.impact == "minor" or foreign)):
            lesser.append(finding)
        else:
            standing.append(finding)
    unreviewed = [finding.model_copy(update={"severity": "warning"}) for finding in waiting.values()]
    return Review([*standing, *unreviewed, *_folded(lesser)], dismissed, foreign)


def _answers(context: Context, viewer: Viewer, candidates: Sequence[tuple[str, Finding]]) -> list[Rulings]:
    most = int(context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN * CODE_SHARE)

    def inputs(group: Sequence[tuple[str, Finding]], room: int) -> dict[str, str]:
        cited = [item for _, finding in group for item in finding.evidence]
        code = viewer.view(min(most, room // 2), [finding.observation for _, finding in group], cited).text
        paper = whole_or_cited(context, cited, room - len(code))
        return {"paper": paper, "code": code, "candidates": "\n\n".join(map(_candidate_text, group))}

    return ask_in_groups(context.models, ROLE, candidates, _candidate_text, inputs)


def _candidate_text(candidate: tuple[str, Finding]) -> str:
    name, finding = candidate
    return f"[{name}] {finding.type}: {finding.observation}\n{evidence_text(finding.evidence)}"


def _ruled(group: Sequence[Finding], ruling: Ruling, rank: int, foreign: bool) -> Finding:
    """The sceptic can take an error down to a warning, but makes none of warnings alone."""
    finding = joined(group)
    sure = ruling.verdict == "certain" and not ruling.default_only and not foreign
    weighty = ruling.impact == "major" or (ruling.impact == "moderate" and finding.type == "conflict")
    return finding.model_copy(
        update={
            "severity": "error" if sure and weighty and any(item.severity == "error" for item in group) else "warning",
            "observation": ruling.observation or finding.observation,
            "suggestion": ruling.fix or finding.suggestion,
            "weight": round(
                _IMPACT[ruling.impact] * (1 if ruling.verdict == "certain" else _LIKELY) - rank * _A_RANK, 3
            ),
            "trace": (*finding.trace, Turn(speaker="sceptic", text=f"{ruling.verdict}: {ruling.defence}")),
        }
    )


def _folded(lesser: Sequence[Finding]) -> list[Finding]:
    findings = []
    for kind, (what, fix) in _LESSER.items():
        group = [finding for finding in lesser if finding.type == kind]
        if len(group) > 1:
            items = " ".join(f"({number}) {finding.observation}" for number, finding in enumerate(group, 1))
            evidence = [
                next(item for item in finding.evidence if isinstance(item, side))
                for finding in group
                for side in _SIDES[kind]
            ]
            changes = {
                "rule": f"minor_{kind}s".replace("_", "-"),
                "subject": "",
                "source": "model",
                "observation": f"{len(group)} {what}. {items}",
                "suggestion": fix,
                "evidence": tuple(dict.fromkeys(evidence)),
                "weight": min(group[0].weight, _MOST_FOR_A_GROUP),
            }
            group = [joined(group).model_copy(update=changes)]
        findings += group
    return findings
