"""`report.md`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, LogEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import PlanEntry, funnel
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.coverage import coverage, coverage_line

# A mention (@name) and a bare address would become links where the report is pasted.
_MARKUP = re.compile(r"[\\`*\[\]<>|~$&#@]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\w):(?=//)|(?<=www)\.")


def markdown_report(audit: Audit) -> str:
    blocks = [f"# Audit of “{markdown_text(audit.paper.title)}”"]
    blocks.append(f"{wording.headline(audit)} An error means that the check is sure. A warning needs a person to look.")
    if audit.changes and any(dict(audit.changes).values()):
        blocks += [
            wording.since(audit.changes),
            *(f"- Fixed: {markdown_text(item.observation)}" for item in audit.changes.fixed),
        ]
    checks = [(check.name, check.status, " ".join((check.reason or "", *check.notes))) for check in audit.checks]
    blocks += _table("What was checked", ("Check", "Status", "Details"), checks)
    blocks += map(markdown_text, wording.omissions(audit))
    blocks += ["## Findings"] if audit.findings else []
    for number, finding in enumerate(audit.findings, 1):
        blocks += _finding(number, finding)
    settings = [(row.name, row.scope, row.stated, row.used, row.match, row.reason) for row in audit.settings]
    blocks += _table("Stated and used settings", ("Setting", "For", "Stated", "Used", "Result", "Why"), settings)
    numbers = coverage(audit)
    sourced = [(n.name, n.stated, n.found, n.standing, wording.place(n.source)) for n in numbers if n.source]
    blocks += _table("The paper's numbers", ("Number", "Stated", "Found", "Result", "Where"), sourced)
    blocks += [coverage_line(numbers)] if numbers else []
    claims = [
        (c.text, c.origin, ", ".join(f"{v.check}: {v.outcome}" for v in c.verdicts) or c.match) for c in audit.claims
    ]
    blocks += _table("Claims", ("Claim", "From", "Verdicts"), claims)
    plan = [(entry.id, entry.title, entry.priority, entry.state, _outcome(entry)) for entry in audit.plan]
    blocks += _table("Reproduction plan", ("Id", "Experiment", "Priority", "State", "Details"), plan)
    for entry in (entry for entry in audit.plan if entry.patch):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", entry.patch))])
        blocks += [
            f"The patch of {markdown_text(entry.id)}:",
            f"{fence}diff\n{wording.visible(entry.patch).rstrip()}\n{fence}",
        ]
    blocks += [wording.progress(funnel(audit.plan))] if audit.plan else []
    blocks += ["## Cost", markdown_text(wording.spending(audit.usage))]
    return "\n\n".join(blocks) + "\n"


def _finding(number: int, finding: Finding) -> Iterator[str]:
    yield f"### {number}. {finding.severity.capitalize()}: {markdown_text(wording.kind(finding))} (`{finding.id}`)"
    yield markdown_text(finding.observation)
    yield from map(_evidence, finding.evidence)
    yield f"**Fix:** {markdown_text(finding.suggestion)}"
    if finding.decision:
        by = f" ({markdown_text(signed)})" if (signed := wording.signature(finding.decision)) else ""
        yield f"**Decision:** {finding.decision.verdict}{by}. {markdown_text(finding.decision.note)}".rstrip()


def _outcome(entry: PlanEntry) -> str:
    if entry.outcome is None:
        return entry.reason
    pairs = zip(entry.targets, entry.outcome.comparisons, strict=False)
    listed = [item for target, item in pairs if not (target.matched and item.verdict in ("pass", "qualified"))]
    compared = [f"{item.target}: {item.verdict or 'no verdict'}. {item.reason}" for item in listed]
    compared += [*entry.outcome.caveats, *["The run was shortened."] * entry.shortened]
    return " ".join([entry.reason, *compared, "" if entry.outcome.sandboxed else "Run without a sandbox."])


def _evidence(item: Evidence) -> str:
    place, quote = markdown_text(wording.place(item)), wording.visible(wording.quote(item))
    if isinstance(item, CodeEvidence | LogEvidence):
        return f"{place}{' (context)' if getattr(item, 'role', None) else ''}\n\n{fenced(quote)}"
    return f"> {place}: “{markdown_text(quote)}”" if quote else f"> {place}"


def _table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    body = [[markdown_text(cell) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)]
    return [f"## {title}", "\n".join(lines)] if body else []


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{wording.visible(text)}\n{fence}"


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", wording.one_line(text))
