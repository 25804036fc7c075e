"""Saying less: the weightiest findings stand alone, and the rest do not bury them."""

from collections.abc import Iterable, Sequence

from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.result import Result

MOST_LISTED = 25


def capped(findings: Iterable[Finding], most: int, warnings: int) -> Result:
    """At most `most` findings, of which `warnings` may be warnings. Errors past the cap share the last finding."""
    ranked = sorted(findings, key=lambda finding: -finding.weight)
    errors = [finding for finding in ranked if finding.severity == "error"]
    doubts = [finding for finding in ranked if finding.severity == "warning"]
    shown = doubts[: max(min(warnings, most - len(errors)), 0)]
    if len(errors) > most:
        errors[most - 1 :] = [joined(errors[most - 1 :], "more-errors", "more errors")]
    left_out = len(doubts) - len(shown)
    notes = (f"Lesser warnings left out: {left_out}.",) if left_out else ()
    return Result(findings=(*errors, *shown), notes=notes)


def joined(findings: Sequence[Finding], rule: str, noun: str) -> Finding:
    """One finding that lists several, each with its first quote."""
    listed = list(enumerate(findings[:MOST_LISTED], 1))
    extent = f", of which these are the first {MOST_LISTED}" if len(findings) > MOST_LISTED else ""
    items = " ".join(f"({number}) {finding.observation}" for number, finding in listed)
    return findings[0].model_copy(
        update={
            "rule": rule,
            "subject": "",
            "observation": f"{len(findings)} {noun}{extent}: {items}",
            "suggestion": " ".join(f"({number}) {finding.suggestion}" for number, finding in listed),
            "evidence": tuple(finding.evidence[0] for _, finding in listed),
            "claims": tuple(dict.fromkeys(claim for finding in findings for claim in finding.claims)),
            "trace": tuple(turn for _, finding in listed for turn in finding.trace),
        }
    )
