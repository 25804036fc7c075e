"""Saying less: the weightiest findings stand alone, and the rest do not bury them."""

from collections.abc import Iterable, Sequence

from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result

MOST_LISTED = 25


def capped(findings: Iterable[Finding], errors: int, warnings: int) -> Result:
    """No error is lost: those past the cap share the last finding. Warnings past theirs are only counted."""
    ranked = sorted(findings, key=lambda finding: -finding.weight)
    sure = [finding for finding in ranked if finding.severity == "error"]
    doubts = [finding for finding in ranked if finding.severity == "warning"]
    if len(sure) > errors:
        sure[errors - 1 :] = [_joined(sure[errors - 1 :])]
    notes = (f"Lesser warnings left out: {len(doubts) - warnings}.",) if len(doubts) > warnings else ()
    return Result(findings=(*sure, *doubts[:warnings]), notes=notes)


def extent(count: int) -> str:
    """What follows a count, where a finding lists only some of them."""
    return f", of which these are the first {MOST_LISTED}" if count > MOST_LISTED else ""


def _joined(findings: Sequence[Finding]) -> Finding:
    """One finding that lists several, each with its first quote."""
    listed = list(enumerate(findings[:MOST_LISTED], 1))
    items = " ".join(f"({number}) {finding.observation}" for number, finding in listed)
    return findings[0].model_copy(
        update={
            "rule": "several-errors",
            "id": "",
            "subject": "",
            "several": True,
            "observation": f"{len(findings)} errors{extent(len(findings))}: {items}",
            "suggestion": " ".join(f"({number}) {finding.suggestion}" for number, finding in listed),
            "evidence": tuple(finding.evidence[0] for _, finding in listed),
            "edits": tuple(edit for finding in findings for edit in finding.edits if edit.sure),
            "claims": tuple(dict.fromkeys(claim for finding in findings for claim in finding.claims)),
            "trace": tuple(turn for _, finding in listed for turn in finding.trace),
        }
    )
