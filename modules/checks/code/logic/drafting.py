"""Cases as findings, and findings joined."""

from collections.abc import Sequence

from paperaudit.modules.checks.code.logic.case import Case, as_context
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding, Turn

WEIGHTS = {"results": (0.5, 0.95), "reimplementation": (0.2, 0.5), "presentation": (0.05, 0.2)}
"""The least and the most for each impact."""
_A_RANK = 0.005
_MOST_EVIDENCE = 10


def draft(case: Case, rank: int = 0) -> Finding:
    """As it stands without a ruling: a rule's own finding, or a warning."""
    assert case.type is not None, "only a case that differs makes a finding"
    if case.by_rule:
        return case.by_rule.model_copy(update={"claims": (case.claim.id,), "trace": (*case.by_rule.trace, *case.trace)})
    low, high = WEIGHTS[case.impact]
    absent = case.type == "code_omission"
    # Lines near an absence accuse nothing.
    code = [as_context(item) for item in case.code] if absent else case.code
    return Finding(
        check="code",
        rule=case.type.replace("_", "-"),
        type=case.type,
        severity="warning",
        source="model",
        observation=case.explanation,
        suggestion=case.fix or "Change the paper or the code so that they agree.",
        evidence=(*case.paper, *code),
        impact=case.impact,
        weight=round(max(high - (rank + 1) * _A_RANK, low), 3),
        claims=(case.claim.id,),
        trace=(*case.trace, *([Turn(speaker="search", text=case.search)] if absent else [])),
    )


def joined(findings: Sequence[Finding]) -> Finding:
    """One finding for one cause. A rule's finding leads, so that `check` and `audit` give it the same id."""
    lead = min(findings, key=lambda finding: finding.source != "rule")
    others = [finding for finding in findings if finding is not lead]
    evidence = list(lead.evidence)
    for item in (item for finding in others for item in finding.evidence):
        if len(evidence) < _MOST_EVIDENCE and not any(same_place(item, known) for known in evidence):
            evidence.append(as_context(item) if isinstance(item, CodeEvidence) and lead.source == "rule" else item)
    return lead.model_copy(
        update={
            "evidence": tuple(evidence),
            "claims": tuple(claim for finding in findings for claim in finding.claims),
            "trace": tuple(dict.fromkeys(turn for finding in findings for turn in finding.trace)),
        }
    )


def without_repeats(findings: Sequence[Finding]) -> list[Finding]:
    """What a program can tell of duplicates: the same type, at the same place in both the paper and the code."""
    groups: list[list[Finding]] = []
    for finding in findings:
        group = next((group for group in groups if _repeats(finding, group[0])), None)
        if group is None:
            groups.append([finding])
        else:
            group.append(finding)
    return [joined(group) for group in groups]


def _repeats(one: Finding, other: Finding) -> bool:
    accusing = [item for item in one.evidence if getattr(item, "role", None) is None]
    shared = {item.kind for item in accusing if any(same_place(item, known) for known in other.evidence)}
    both_rules = one.source == other.source == "rule"
    return one.type == other.type and not both_rules and shared == {item.kind for item in accusing}


def same_place(one: Evidence, other: Evidence) -> bool:
    if isinstance(one, CodeEvidence) and isinstance(other, CodeEvidence):
        return one.path == other.path and one.line <= other.end_line and other.line <= one.end_line
    if isinstance(one, PaperEvidence) and isinstance(other, PaperEvidence):
        return one.quote in other.quote or other.quote in one.quote
    return one == other
