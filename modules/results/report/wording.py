"""Phrases that every format shares."""

import re
from collections import Counter
from collections.abc import Sequence

from paperaudit.modules.core.records.audit import Audit, Changes, Usage
from paperaudit.modules.core.records.claim import SettingRow
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence, RegionEvidence, UrlEvidence
from paperaudit.modules.core.records.finding import Decision, Finding, Impact, Turn
from paperaudit.modules.core.records.plan import Funnel

IMPACTS: dict[Impact, str] = {
    "results": "May change a reported number or conclusion",
    "reimplementation": "Would mislead someone who builds on the paper",
    "presentation": "Slips of wording, reference or layout",
}
APPENDIX = "Differences between paper and code that are too slight to act on. They are counted nowhere."
UNCONFIRMED = "The values differ, but nothing proves that they are one setting of one experiment. None is a finding."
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
    impacts = ", ".join(f"{name} {number}" for name, number in by_impact(audit.findings).items() if number)
    return " ".join([f"{total(audit)}.", *[f"They bear on: {impacts}."] * bool(impacts), completeness(audit)])


def by_impact(findings: Sequence[Finding]) -> dict[Impact, int]:
    counts = Counter(finding.impact for finding in standing(findings))
    return {impact: counts[impact] for impact in IMPACTS}


def total(audit: Audit) -> str:
    states = Counter(check.status for check in audit.checks)
    count = tally(audit.findings)
    if states["pending"] or states["failed"]:
        count = f"Unfinished audit: {count.replace('No findings', 'nothing found')} so far"
    elif states["partial"] or states["skipped"] or audit.not_selected or audit.paper.unread:
        count = f"{count} in a partial audit"
    return count


def completeness(audit: Audit) -> str:
    states = Counter(check.status for check in audit.checks)
    checks = {
        "complete": states["ran"],
        "in part": states["partial"],
        "waiting": states["pending"],
        "failed": states["failed"],
        "skipped": states["skipped"],
        "not selected": len(audit.not_selected),
    }
    parts = [f"Checks: {', '.join(f'{number} {state}' for state, number in checks.items() if number)}"]
    kept = sum(bool(check.earlier) for check in audit.checks)
    parts += [f"{kept} with earlier results"] if kept else []
    parts += [f"{counted(len(audit.ignored), 'finding')} ignored"] if audit.ignored else []
    parts += [f"{counted(len(audit.paper.unread), 'part')} of the paper not read"] if audit.paper.unread else []
    return ". ".join(parts) + "."


def omissions(audit: Audit) -> list[str]:
    """What the checks' own statuses do not tell."""
    lines = [f"Not selected: {', '.join(audit.not_selected)}"] if audit.not_selected else []
    if rows := unconfirmed(audit):
        lines.append(f"Unconfirmed: {counted(len(rows), 'setting')} may differ from the code")
    return lines + unread(audit)


def unread(audit: Audit) -> list[str]:
    return [f"Not read: {item.part} ({item.reason.rstrip('.')})" for item in audit.paper.unread]


def unconfirmed(audit: Audit) -> list[SettingRow]:
    return [row for row in audit.settings if row.match == "unchecked" and row.used]


def setting_result(row: SettingRow, audit: Audit) -> str:
    """A row does not go on accusing once its finding was refuted, rejected or ignored."""
    if row.match != "mismatch":
        return row.match
    quotes = {row.paper, *row.code[:1]}
    stands = any(item.check == "code" and quotes & set(item.evidence) for item in standing(audit.findings))
    return row.match if stands else "set aside"


def hearing(audit: Audit) -> str:
    """Empty if there was none."""
    heard = audit.negotiation
    if not (heard and heard.rounds and heard.candidates):
        return ""
    return (
        f"Hearing of {counted(heard.candidates, 'candidate')}: {counted(heard.objections, 'objection')}, "
        f"{heard.anchored} with a checked quote; {heard.changed} set aside, {len(audit.appendix)} in the appendix."
    )


def contested(finding: Finding) -> list[Turn]:
    """A person's objections, and the answers to them."""
    return [turn for turn in finding.trace if turn.speaker in ("objection", "arbiter")]


def reasoning(finding: Finding) -> list[Turn]:
    return [turn for turn in finding.trace if turn not in contested(finding)]


def was_heard(finding: Finding) -> bool:
    return any(turn.speaker == "adjudicator" for turn in finding.trace)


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


def bearing(finding: Finding) -> str:
    return f"bears on {finding.impact}"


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
