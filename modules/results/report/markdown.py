"""`report.md`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, LogEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import PlanEntry, funnel
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.coverage import coverage, coverage_line, patched_files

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
    blocks += [heard] if (heard := wording.hearing(audit)) else []
    for impact, group in groupby(enumerate(audit.findings, 1), lambda pair: pair[1].impact):
        blocks += [f"## Findings that bear on {impact}", f"{wording.IMPACTS[impact]}."]
        for number, finding in group:
            blocks += _finding(f"{number}. {finding.severity.capitalize()}:", finding)
    unconfirmed = wording.unconfirmed(audit)
    sides = [
        (row.name, row.scope, _at(row.stated, [row.paper]), _at(row.used, row.code), row.reason) for row in unconfirmed
    ]
    blocks += _table("Unconfirmed settings", ("Setting", "For", "The paper", "The code", "Why unconfirmed"), sides)
    blocks += [wording.UNCONFIRMED] if sides else []
    others = (row for row in audit.settings if row not in unconfirmed)
    settings = [
        (row.name, row.scope, row.stated, row.used, wording.setting_result(row, audit), row.reason) for row in others
    ]
    blocks += _table("Stated and used settings", ("Setting", "For", "Stated", "Used", "Result", "Why"), settings)
    numbers = coverage(audit)
    sourced = [(n.name, n.stated, n.found, n.standing, wording.place(n.source)) for n in numbers if n.source]
    table = _table("The paper's numbers", ("Number", "Stated", "Found", "Result", "Where"), sourced)
    blocks += table or ["## The paper's numbers"] * bool(numbers)
    blocks += [coverage_line(numbers)] if numbers else []
    claims = [
        (c.text, c.origin, ", ".join(f"{v.check}: {v.outcome}" for v in c.verdicts) or c.match) for c in audit.claims
    ]
    blocks += _table("Claims", ("Claim", "From", "Verdicts"), claims)
    plan = [(entry.id, entry.title, entry.priority, entry.state, _outcome(entry)) for entry in audit.plan]
    blocks += _table("Reproduction plan", ("Id", "Experiment", "Priority", "State", "Details"), plan)
    for entry in (entry for entry in audit.plan if entry.patch):
        touched = markdown_text(", ".join(patched_files(entry.patch)))
        blocks += [f"The patch of {markdown_text(entry.id)} touches {touched}:", fenced(entry.patch.rstrip(), "diff")]
    blocks += [wording.progress(funnel(audit.plan))] if audit.plan else []
    blocks += ["## Appendix", wording.APPENDIX] if audit.appendix else []
    for number, finding in enumerate(audit.appendix, 1):
        blocks += _finding(f"A{number}.", finding)
    blocks += ["## Cost", markdown_text(wording.spending(audit.usage))]
    return "\n\n".join(blocks) + "\n"


def _at(value: str, places: Sequence[Evidence]) -> str:
    return f"{value} ({wording.place(places[0])})" if places else value


def _finding(label: str, finding: Finding) -> Iterator[str]:
    yield f"### {label} {markdown_text(wording.kind(finding))} (`{finding.id}`)"
    yield markdown_text(finding.observation)
    yield from map(_evidence, finding.evidence)
    yield f"**Fix:** {markdown_text(finding.suggestion)}"
    heard = wording.reasoning(finding) if wording.was_heard(finding) else []
    for title, turns in (("Hearing", heard), ("Contested", wording.contested(finding))):
        if turns:
            yield f"**{title}:**"
            yield "\n".join(f"- {markdown_text(f'{turn.speaker.capitalize()}: {turn.text}')}" for turn in turns)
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


def fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{wording.visible(text)}\n{fence}"


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", wording.one_line(text))
