"""Phrases that every format shares."""

import re
from collections.abc import Sequence

from paperaudit.modules.core.records.audit import Usage
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence, RegionEvidence, UrlEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import Funnel

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Characters that a terminal would obey are spelt out."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rejected(finding: Finding) -> bool:
    return finding.decision is not None and finding.decision.verdict == "reject"


def tally(findings: Sequence[Finding]) -> str:
    severities = [finding.severity for finding in findings if not rejected(finding)]
    parts = [counted(severities.count(name), name) for name in ("error", "warning") if name in severities]
    dismissed = len(findings) - len(severities)
    return (", ".join(parts) or "No findings") + (f" ({dismissed} rejected)" if dismissed else "")


def kind(finding: Finding) -> str:
    return f"{finding.check}, {finding.type.replace('_', ' ') if finding.type else finding.rule}"


def spending(usage: Usage) -> str:
    if not usage.calls:
        return "No model was called."
    price = "price unknown" if usage.cost is None else f"${usage.cost:,.2f}"
    return (
        f"{counted(usage.calls, 'model call')}, {usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {price}."
    )


def progress(funnel: Funnel) -> str:
    return (
        f"{counted(funnel.claims, 'number')} of the paper in {counted(funnel.planned, 'experiment')}: "
        f"{funnel.ready} ready, {funnel.ran} ran, {funnel.passed} passed."
    )


def place(item: Evidence) -> str:
    if isinstance(item, UrlEvidence):
        return item.url
    if isinstance(item, RegionEvidence) or (isinstance(item, PaperEvidence) and item.path is None):
        return f"page {item.page}" if item.page else "paper"
    if isinstance(item, PaperEvidence) and item.page:
        return f"{item.path}, page {item.page}"
    if isinstance(item, PaperEvidence) and str(item.path).lower().endswith(".docx"):
        return f"{item.path}, paragraph {item.line}"
    return f"{item.path}:{item.line}"


def quote(item: Evidence) -> str:
    return "" if isinstance(item, RegionEvidence) else item.quote or ""


def main_anchor(finding: Finding) -> PaperEvidence | CodeEvidence | RegionEvidence:
    """The accused code if there is any, as that is a line that an editor can open."""
    anchors = [item for item in finding.evidence if isinstance(item, PaperEvidence | CodeEvidence | RegionEvidence)]
    return min(anchors, key=lambda item: (2 if item.role else 0) if isinstance(item, CodeEvidence) else 1)
