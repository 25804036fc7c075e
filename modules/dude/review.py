"""The sceptic's rulings applied: refuted findings go, those of one cause are joined, and the rest are weighed."""

from collections.abc import Sequence

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.dude.case import evidence_text
from paperaudit.modules.dude.drafting import joined
from paperaudit.modules.dude.passages import whole_or_cited
from paperaudit.modules.dude.view import Viewer
from paperaudit.modules.lm.fitting import ask_in_groups
from paperaudit.modules.lm.prompt import CHARS_PER_TOKEN
from paperaudit.modules.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.records.finding import Finding, Turn
from paperaudit.modules.roles.sceptic import ROLE, Ruling

CODE_SHARE = 0.4
_IMPACT = {"major": 0.9, "moderate": 0.6, "minor": 0.3}
_LIKELY = 0.85
_A_RANK = 0.002
_MINOR_OMISSIONS = {
    "paper_omission": ("details of the code that the paper does not state", "State these in the paper or an appendix."),
    "code_omission": ("parts of the paper that were not found in the code", "Add their code, or say where it is."),
}


def review(context: Context, viewer: Viewer, drafts: Sequence[Finding]) -> tuple[list[Finding], dict[Finding, str]]:
    """The findings that stand, and the drafts that do not, each with the reason."""
    waiting = {f"f{number}": finding for number, finding in enumerate(drafts, 1)}
    standing: list[Finding] = []
    minor: list[Finding] = []
    dismissed: dict[Finding, str] = {}
    for rank, ruling in enumerate(_rulings(context, viewer, list(waiting.items()))):
        group = [waiting.pop(name) for name in dict.fromkeys(ruling.ids) if name in waiting]
        if ruling.verdict in ("unproven", "refuted") or ruling.impact == "none":
            why = "of no consequence" if ruling.verdict in ("certain", "likely") else ruling.verdict
            dismissed |= dict.fromkeys(group, f"{why}. {ruling.defence}")
        elif group:
            finding = _ruled(group, ruling, rank)
            (minor if ruling.impact == "minor" and finding.type in _MINOR_OMISSIONS else standing).append(finding)
    unreviewed = [finding.model_copy(update={"severity": "warning"}) for finding in waiting.values()]
    return [*standing, *unreviewed, *_folded(minor)], dismissed


def _rulings(context: Context, viewer: Viewer, candidates: Sequence[tuple[str, Finding]]) -> list[Ruling]:
    most = int(context.config.code.code_tokens * CHARS_PER_TOKEN * CODE_SHARE)

    def inputs(group: Sequence[tuple[str, Finding]], room: int) -> dict[str, str]:
        cited = [item for _, finding in group for item in finding.evidence]
        code = viewer.view(min(most, room // 2), [finding.observation for _, finding in group], cited).text
        paper = whole_or_cited(context, cited, room - len(code))
        return {"paper": paper, "code": code, "candidates": "\n\n".join(map(_candidate_text, group))}

    answers = ask_in_groups(context.models, ROLE, candidates, _candidate_text, inputs)
    return [ruling for answer in answers for ruling in answer.rulings]


def _candidate_text(candidate: tuple[str, Finding]) -> str:
    name, finding = candidate
    return f"[{name}] {finding.type}: {finding.observation}\n{evidence_text(finding.evidence)}"


def _ruled(group: Sequence[Finding], ruling: Ruling, rank: int) -> Finding:
    """The sceptic can take an error down to a warning, but never raise one."""
    finding = joined(group)
    sure = ruling.verdict == "certain" and not ruling.default_only
    weighty = ruling.impact == "major" or (ruling.impact == "moderate" and finding.type == "conflict")
    return finding.model_copy(
        update={
            "severity": finding.severity if sure and weighty else "warning",
            "observation": ruling.observation or finding.observation,
            "suggestion": ruling.fix or finding.suggestion,
            "weight": round(
                _IMPACT[ruling.impact] * (1 if ruling.verdict == "certain" else _LIKELY) - rank * _A_RANK, 3
            ),
            "trace": (*finding.trace, Turn(speaker="sceptic", text=f"{ruling.verdict}: {ruling.defence}")),
        }
    )


def _folded(minor: Sequence[Finding]) -> list[Finding]:
    findings = []
    for kind, (what, fix) in _MINOR_OMISSIONS.items():
        group = [finding for finding in minor if finding.type == kind]
        if len(group) > 1:
            items = " ".join(f"({number}) {finding.observation}" for number, finding in enumerate(group, 1))
            side = CodeEvidence if kind == "paper_omission" else PaperEvidence
            evidence = [next(item for item in finding.evidence if isinstance(item, side)) for finding in group]
            changes = {
                "rule": f"minor_{kind}s".replace("_", "-"),
                "observation": f"{len(group)} minor {what}. {items}",
                "suggestion": fix,
            }
            group = [joined(group).model_copy(update=changes | {"evidence": tuple(evidence), "weight": 0.2})]
        findings += group
    return findings
