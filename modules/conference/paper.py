"""One paper of a conference, from its files to its reports. This runs in a child process."""

import time

from filelock import FileLock

from paperaudit.modules.conference.catalogue import Catalogue
from paperaudit.modules.conference.changes import fingerprint
from paperaudit.modules.conference.code import obtain, with_code_status
from paperaudit.modules.conference.downloads import fetch
from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.records import Download, Entry, Outcome, State
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.isolation import reading_limit
from paperaudit.modules.core.records.audit import Audit, Usage
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.fetch.download import is_web_address, public_form
from paperaudit.modules.pipeline.inputs import paper_of
from paperaudit.modules.pipeline.record.folder import claim, publish
from paperaudit.modules.pipeline.run import run_steps


class RefusedError(InputError):
    """The inputs were read, and then a check refused its settings, such as a model's key."""


def audit_paper(job: Job, entry: Entry) -> Outcome:
    """A worker that was taken for lost may still be at work, so the paper is locked, and done once a run."""
    with FileLock(job.layout.lock(entry.id)):
        return job.result(entry) or _audit(job, entry)


def estimate_paper(job: Job, entry: Entry) -> Usage:
    from paperaudit.modules.pipeline.estimate import estimate

    paper, _ = _read(job, entry)
    return estimate(job.request(entry), paper, obtain(entry, paper, job.config).repo)


def _read(job: Job, entry: Entry) -> tuple[Paper, dict[int, Download]]:
    sources = [entry.paper, *entry.supplements]
    fetched = {place: fetch(job, source) for place, source in enumerate(sources) if is_web_address(source)}
    files = [str(fetched[place][0]) if place in fetched else source for place, source in enumerate(sources)]
    try:
        with reading_limit(job.config.limits.read_seconds):
            paper = paper_of(job.request(entry).model_copy(update={"paper": files[0], "supplements": tuple(files[1:])}))
    except InputError as error:
        reason = str(error)
        for file, source in zip(files, sources, strict=True):
            reason = reason.replace(file, public_form(source))
        raise InputError(reason) from error
    return paper, {place: download for place, (_, download) in fetched.items()}


def _audit(job: Job, entry: Entry) -> Outcome:
    start, request, inputs = time.monotonic(), job.request(entry), fingerprint(job, entry)
    paper, downloads = _read(job, entry)
    code = obtain(entry, paper, job.config)
    with claim(request.out, paper):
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
        downloads=downloads,
        link=None if entry.code else code.source,
        head=code.head,
        seconds=time.monotonic() - start,
    )
    job.layout.record(outcome)
    Catalogue(job.layout).note_drawn(entry, audit)
    return outcome


def _state(audit: Audit) -> tuple[State, str | None]:
    states: tuple[State, ...] = ("failed", "pending")
    for state in states:
        if check := next((check for check in audit.checks if check.status == state), None):
            return state, f"{check.name}: {check.reason}" if state == "failed" else check.reason
    return "audited", None
