"""Findings about entries of the reference list."""

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Reference


def entry_quote(reference: Reference, anchors: PaperAnchors) -> PaperEvidence | None:
    return anchors.find(reference.text) if reference.passage is None else anchors.cite(reference.passage)


def finding(rule: str, observation: str, suggestion: str, *quotes: PaperEvidence, subject: str = "") -> Finding:
    """A warning, since each rule rests on a reading of the list that may be wrong."""
    return Finding(
        check="citations",
        rule=rule,
        subject=subject,
        severity="warning",
        source="rule",
        observation=observation,
        suggestion=suggestion,
        evidence=quotes,
        weight=0.15,
    )
