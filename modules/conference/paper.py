"""One paper of a conference, from its files to its reports. This runs in a child process."""

import time

from filelock import FileLock

from paperaudit.modules.conference.changes import fingerprint
from paperaudit.modules.conference.code import obtain, with_code_status
from paperaudit.modules.conference.downloads import fetch
from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.records import Download, Entry, Outcome, Seen, State
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.isolation import reading_limit
from paperaudit.modules.core.records.audit import Audit, Usage
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.fetch.download import is_web_address, public_form
from paperaudit.modules.pipeline.inputs import paper_of
from paperaudit.modules.pipeline.record.folder import publish
from paperaudit.modules.pipeline.run import run_steps
from paperaudit.modules.results.triage.matching import Likeness, pair

_RAN = {"skipped": 0, "partial": 1, "ran": 2}


class RefusedError(InputError):
    """The inputs were read, and then a check refused its settings, such as a model's key."""


def audit_paper(job: Job, entry: Entry) -> Outcome:
    """A worker that was taken for lost may still be at work, so the paper is locked, and done once a run."""
    with FileLock(job.layout.lock(entry.id)):
        return job.result(entry) or job.layout.record(_audit(job, entry))


def estimate_paper(job: Job, entry: Entry) -> Usage:
    from paperaudit.modules.pipeline.estimate import estimate

    paper, _ = _read(job, entry)
    return estimate(job.request(entry), paper, obtain(entry, paper, job.config).repo)


def _read(job: Job, entry: Entry) -> tuple[Paper, Download | None]:
    file, download = fetch(job, entry.paper) if is_web_address(entry.paper) else (entry.paper, None)
    try:
        with reading_limit(job.config.limits.read_seconds):
            return paper_of(job.request(entry).model_copy(update={"paper": str(file)})), download
    except InputError as error:
        raise InputError(str(error).replace(str(file), public_form(entry.paper))) from error


def _audit(job: Job, entry: Entry) -> Outcome:
    start, request, inputs = time.monotonic(), job.request(entry), fingerprint(job, entry)
    paper, download = _read(job, entry)
    code = obtain(entry, paper, job.config)
    try:
        bundle = run_steps(request, paper, code.repo)
    except InputError as error:
        raise RefusedError(str(error)) from error
    bundle = bundle.model_copy(update={"audit": with_code_status(bundle.audit, code, job.config)})
    audit = publish(bundle, job.layout.audit(entry.id)).audit
    state, reason = ("failed", code.note) if code.failed else _state(audit)
    outcome = Outcome(
        id=entry.id,
        run=job.run,
        state=state,
        reason=reason,
        saved=True,
        fingerprint=inputs,
        download=download,
        link=None if entry.code else code.source,
        head=code.head,
        seconds=time.monotonic() - start,
    )
    return with_changes(outcome, audit, job.layout.outcome(entry.id))


def _state(audit: Audit) -> tuple[State, str | None]:
    states: tuple[State, ...] = ("failed", "pending")
    for state in states:
        if check := next((check for check in audit.checks if check.status == state), None):
            return state, f"{check.name}: {check.reason}" if state == "failed" else check.reason
    return "audited", None


def with_changes(outcome: Outcome, audit: Audit, earlier: Outcome | None) -> Outcome:
    """Only complete audits are compared, and a finding is not resolved by its check not running."""
    before = earlier.seen if earlier else None
    if outcome.state != "audited":
        return outcome.model_copy(update={"seen": before})
    statuses = {check.name: check.status for check in audit.checks}
    now = tuple(
        Seen(likeness=Likeness.of(finding), status=statuses.get(finding.check, ""), observation=finding.observation)
        for finding in audit.findings
    )
    if before is None:
        return outcome.model_copy(update={"seen": now})
    pairs = pair([seen.likeness for seen in before], [seen.likeness for seen in now])
    gone = [seen for index, seen in enumerate(before) if index not in pairs.values()]
    fair = [seen for seen in gone if _RAN.get(statuses.get(seen.likeness.check, ""), -1) >= _RAN.get(seen.status, 0)]
    new = tuple(seen.likeness.id for index, seen in enumerate(now) if index not in pairs)
    remembered = (*now, *(seen for seen in gone if seen not in fair))
    resolved = tuple(seen.observation for seen in fair)
    return outcome.model_copy(update={"seen": remembered, "new": new, "resolved": resolved})
