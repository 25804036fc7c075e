"""Phrases that every format shares."""

import re
from collections import Counter
from collections.abc import Sequence

from paperaudit.modules.core.records.audit import Audit, Changes, Usage
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence, RegionEvidence, UrlEvidence
from paperaudit.modules.core.records.finding import Decision, Finding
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


def standing(findings: Sequence[Finding]) -> list[Finding]:
    return [finding for finding in findings if not rejected(finding)]


def headline(audit: Audit) -> str:
    """The count, and all that keeps it from being the whole truth."""
    states = Counter(check.status for check in audit.checks)
    count = tally(audit.findings)
    if states["pending"] or states["failed"]:
        count = f"Unfinished audit: {count.replace('No findings', 'nothing found')} so far"
    elif states["partial"] or states["skipped"] or audit.not_selected or audit.paper.unread:
        count = f"{count} in a partial audit"
    checks = {
        "complete": states["ran"],
        "in part": states["partial"],
        "waiting": states["pending"],
        "failed": states["failed"],
        "skipped": states["skipped"],
        "not selected": len(audit.not_selected),
    }
    parts = [count, f"Checks: {', '.join(f'{number} {state}' for state, number in checks.items() if number)}"]
    parts += [f"{counted(len(audit.ignored), 'finding')} ignored"] if audit.ignored else []
    parts += [f"{counted(len(audit.paper.unread), 'part')} of the paper not read"] if audit.paper.unread else []
    return ". ".join(parts) + "."


def omissions(audit: Audit) -> list[str]:
    """What the checks' own statuses do not tell."""
    lines = [f"Not selected: {', '.join(audit.not_selected)}"] if audit.not_selected else []
    if differing := sum(row.match == "unchecked" and bool(row.used) for row in audit.settings):
        lines.append(f"Unconfirmed: {counted(differing, 'setting')} may differ from the code; see the report's table")
    return lines + [f"Not read: {item.part} ({item.reason.rstrip('.')})" for item in audit.paper.unread]


def since(changes: Changes) -> str:
    unchecked = f", {len(changes.unchecked)} gone but not found right" if changes.unchecked else ""
    return f"Since the audit before: {len(changes.fixed)} fixed, {len(changes.new)} new{unchecked}."


def signature(decision: Decision) -> str:
    """Empty for a decision that was stored without a name."""
    return f"{decision.by}, {decision.at:%Y-%m-%d %H:%M} UTC" if decision.by and decision.at else ""


def tally(findings: Sequence[Finding]) -> str:
    severities = [finding.severity for finding in standing(findings)]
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
