"""One audit from the results of its steps."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from paperaudit.modules.checks.base import Step
from paperaudit.modules.checks.registry import check_named
from paperaudit.modules.checks.shared.capping import capped
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.audit import Audit, CheckStatus, CodeSummary, PaperSummary, Usage
from paperaudit.modules.core.records.bundle import Basis, Bundle
from paperaudit.modules.core.records.claim import Claim, Verdict
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Call, Result, Status
from paperaudit.modules.core.release import VERSION
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.earlier import carried
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.merge import merge_findings
from paperaudit.modules.pipeline.released import opened
from paperaudit.modules.pipeline.repeats import without_repeats
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.step import DONE
from paperaudit.modules.results.triage.ignore import apply_ignores

_REMEMBERED = {"reproduction", "ignore"}


def assemble(request: Request, paper: Paper, repo: Repo | None, fresh: Mapping[str, Result]) -> Bundle:
    """Where a step gave no result, the last one in the output folder stands in, if it read the same."""
    config, last = request.config, request.out and opened(request.out)
    whole = carried(config.checks, fresh, paper, repo, last.basis.steps if last and last.basis else {})
    steps, results = steps_for(whole.checks), whole.results
    ordered = [results[step.name] for step in steps]
    superseded = {name for step in steps if results[step.name].status in DONE for name in step.supersedes}
    reported = [step for step in steps if step.check in whole.checks and step.name not in superseded]
    found = without_repeats(item for step in reported for item in results[step.name].findings)
    found, notes = _within_caps(found, whole.checks, config)
    findings = merge_findings(found)
    slight = without_repeats(item for step in reported for item in results[step.name].appendix)
    quiet = {name: results[name].model_copy(update={"status": "ran", "reason": None}) for name in superseded}
    unfinished = {name: result for name, result in fresh.items() if result.status in ("pending", "failed")}
    checks = tuple(_dated(check, whole.earlier) for check in _statuses(steps, results | quiet | unfinished, notes))
    calls = tuple(call for result in ordered for call in result.calls)
    folders = [Path(paper.source).parent, *([Path(repo.root)] if repo else [])]
    shown = apply_ignores(findings, config.ignore, folders)
    audit = Audit(
        version=VERSION,
        paper_id=request.name,
        paper=_paper_summary(paper),
        code=repo and _code_summary(repo, request.subfolder),
        checks=checks,
        not_selected=tuple(name for name in load_config().checks if name not in whole.checks),
        findings=tuple(shown),
        ignored=tuple(finding for finding in findings if finding not in shown),
        appendix=tuple(apply_ignores(merge_findings(slight, findings), request.config.ignore, folders)),
        claims=_claims(ordered, checks),
        settings=next((result.settings for result in reversed(ordered) if result.settings), ()),
        results=tuple(row for result in ordered for row in result.results),
        negotiation=next((result.negotiation for result in ordered if result.negotiation), None),
        plan=tuple(entry for step in reported for entry in results[step.name].plan),
        usage=usage_of(calls),
        calls=calls,
        shows_pages=config.report.pages is not False,
    )
    remembered = config.model_dump(mode="json", include=_REMEMBERED, exclude_unset=True)
    basis = Basis(steps=whole.kept, config=remembered, pages=config.report.pages)
    return Bundle(audit=audit, paper=paper, repo=repo, basis=basis)


def usage_of(calls: Sequence[Call]) -> Usage:
    costs = [call.cost for call in calls if call.cost is not None]
    return Usage(
        calls=len(calls),
        input_tokens=sum(call.input_tokens for call in calls),
        output_tokens=sum(call.output_tokens for call in calls),
        cost=sum(costs) if calls and len(costs) == len(calls) else None,
    )


def _within_caps(
    findings: Sequence[Finding], checks: Iterable[str], config: Config
) -> tuple[list[Finding], dict[str, tuple[str, ...]]]:
    """Caps apply once the repeats are gone, so that none of those takes up a place."""
    kept, notes = list(findings), {}
    for name in checks:
        if cap := check_named(name).cap:
            own = [item for item in kept if (item.check, item.source) == (name, "model")]
            result = capped(own, cap(config).errors, cap(config).warnings)
            kept, notes[name] = [*(item for item in kept if item not in own), *result.findings], result.notes
    return kept, notes


def _paper_summary(paper: Paper) -> PaperSummary:
    return PaperSummary(
        title=paper.title,
        file=Path(paper.source).name,
        format=paper.format,
        digest=paper.digest,
        pages=len(paper.pages),
        sections=paper.sections,
        figures=paper.figures,
        tables=paper.tables,
        references=paper.references,
        supplements=paper.supplements,
        unread=paper.unread,
    )


def _code_summary(repo: Repo, subfolder: str | None) -> CodeSummary:
    return CodeSummary(
        digest=repo.digest,
        url=repo.url,
        commit=repo.commit,
        files=len(repo.files),
        left_out=repo.left_out,
        subfolder=subfolder,
    )


def _statuses(
    steps: Iterable[Step], results: Mapping[str, Result], notes: Mapping[str, tuple[str, ...]]
) -> tuple[CheckStatus, ...]:
    parts: dict[str, dict[str, Result]] = defaultdict(dict)
    for step in steps:
        parts[step.check][step.name.partition(".")[2]] = results[step.name]
    return tuple(_status(check, results, notes.get(check, ())) for check, results in parts.items())


def _dated(check: CheckStatus, earlier: Mapping[str, datetime]) -> CheckStatus:
    steps = {name: at for name, at in earlier.items() if name.partition(".")[0] == check.name}
    if not steps:
        return check
    note = f"From an earlier audit of the same files, on {min(steps.values()):%Y-%m-%d}: {', '.join(steps)}."
    return check.model_copy(update={"earlier": min(steps.values()), "notes": (note, *check.notes)})


def _status(check: str, parts: Mapping[str, Result], notes: tuple[str, ...]) -> CheckStatus:
    seen = {result.status for result in parts.values()}
    status: Status = "partial"
    for decisive in ("pending", "failed"):
        if decisive in seen:
            status = decisive
    if len(seen) == 1:
        status = seen.pop()
    reasons = {part: result.reason for part, result in parts.items() if result.reason}
    reason = "; ".join(f"{part}: {reason}" for part, reason in reasons.items())
    if reasons and (status == "skipped" or len(parts) == 1):
        reason = next(iter(reasons.values()))
    elif status == "partial":
        lacks = [text for part, text in reasons.items() if parts[part].status == "skipped"]
        rest = [f"the rest {max(lacks, key=len)}"] if lacks else []
        reason = "; ".join([*(text for text in reasons.values() if text not in lacks), *rest])
    return CheckStatus(
        name=check,
        level=check_named(check).level,
        status=status,
        reason=reason or None,
        notes=(*(note for result in parts.values() for note in result.notes), *notes),
        dropped=sum(result.dropped for result in parts.values()),
    )


def _claims(results: Sequence[Result], checks: Iterable[CheckStatus]) -> tuple[Claim, ...]:
    """Each claim ends with a verdict from every check that it was routed to, or the reason for having none."""
    claims = {claim.id: claim for result in results for claim in result.claims}
    verdicts: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for result in results:
        for verdict in result.verdicts:
            verdicts[verdict.claim][verdict.check] = verdict
    reasons = {check.name: check.reason or "the model gave no verdict" for check in checks}
    for claim in claims.values():
        for tag in claim.tags:
            reason = reasons.get(tag, "the check was not selected")
            verdicts[claim.id].setdefault(tag, Verdict(claim=claim.id, check=tag, outcome="unchecked", reason=reason))
    return tuple(claim.model_copy(update={"verdicts": tuple(verdicts[key].values())}) for key, claim in claims.items())
