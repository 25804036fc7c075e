"""One run over a conference's folder, which no other run may touch meanwhile."""

import secrets
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from paperaudit.modules.conference.changes import is_current
from paperaudit.modules.conference.crew import record_error
from paperaudit.modules.conference.downloads import require_welcome
from paperaudit.modules.conference.layout import Job, Layout
from paperaudit.modules.conference.listings import is_remote, read_source
from paperaudit.modules.conference.records import Entry, Listed, Outcome, Roll
from paperaudit.modules.conference.roll import write_roll
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.conference.views import draw_conference
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, InUseError, UnavailableError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.pipeline.keys import config_key, release_key
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import validate
from paperaudit.modules.services.lm.batch.files import Batch
from paperaudit.modules.services.lm.batch.submit import in_rounds

T = TypeVar("T")
_COMPARED_AT_ONCE = 4


@dataclass
class Run:
    job: Job
    source: str
    entries: list[Entry]
    due: list[Entry]
    """New, changed, or not finished before."""
    bring: Callable[[Entry], None]
    watcher: Callable[[Outcome], None] = lambda outcome: None
    _refusals: Counter[str | None] = field(default_factory=Counter)

    def arrivals(self) -> Iterator[Entry]:
        """The papers that are due, each fetched when it is asked for. One that cannot be had gets its outcome here."""
        for entry in self.due:
            try:
                require_welcome(self.job, entry.paper)
                self.bring(entry)
            except UnavailableError as error:
                self.report(record_error(self.job, entry, error))
            else:
                yield entry

    def report(self, outcome: Outcome) -> None:
        """A refusal that two papers share, such as of a key, would be every paper's. It ends the run."""
        self.watcher(outcome)
        if outcome.config_fault:
            self._refusals[outcome.reason] += 1
            if self._refusals[outcome.reason] >= min(2, len(self.due)):
                raise InputError(outcome.reason)

    def finish(self) -> Results:
        if self.job.config.model.batch:
            Batch(self.job.config.model).finish()
        for entry in self.due:
            if self.job.result(entry) is None:
                self.job.layout.record_failure(entry.id, self.job.run, "The run did not reach it.")
        results, layout = draw_conference(self.job.layout), self.job.layout
        for row in results.having("failed"):
            if (outcome := layout.outcome(row.paper_id)) and outcome.state == "audited":  # its folder is damaged
                layout.record_failure(row.paper_id, self.job.run, row.reason or "")
        return results


def run_to_the_end(source: str, out: Path, config: Config, conduct: Callable[[Run], T]) -> T:
    """One run, or with `model.submit` one for each round of batches."""
    earlier: list[str] = []

    def one_round() -> T:
        with open_run(source, out, config, tuple(earlier)) as run:
            earlier.append(run.job.run)
            return conduct(run)

    return in_rounds(config.model, one_round)


@contextmanager
def open_run(source: str, out: Path, config: Config, earlier: tuple[str, ...] = ()) -> Iterator[Run]:
    validate(Request(paper=source, config=config, out=out))
    job = new_job(out, config)
    listed = None if is_remote(source) else read_source(source, config, job.layout)  # a typo creates no folder
    with _locked(job.layout):
        shutil.rmtree(job.layout.runs, ignore_errors=True)
        listed = listed or read_source(source, config, job.layout)
        name = source if is_remote(source) else Path(source).absolute().name
        papers = tuple(Listed.model_validate(entry.model_dump()) for entry in listed.entries)
        write_roll(job.layout, Roll(name=name, run=job.run, earlier=earlier, papers=papers))
        if config.model.batch:
            Batch(config.model).start()
        job.shared.mkdir(parents=True)
        try:
            yield Run(job, source, listed.entries, due_papers(job, listed.entries), listed.bring)
        finally:
            shutil.rmtree(job.shared, ignore_errors=True)


def new_job(out: Path, config: Config) -> Job:
    key = digest(release_key(), config_key(config))
    return Job(out=out.expanduser().absolute(), run=secrets.token_hex(6), config=config, key=key)


def due_papers(job: Job, entries: list[Entry]) -> list[Entry]:
    with ThreadPoolExecutor(_COMPARED_AT_ONCE) as pool:
        current = list(pool.map(partial(is_current, job), entries))
    return [entry for entry, skip in zip(entries, current, strict=True) if not skip]


@contextmanager
def _locked(layout: Layout) -> Iterator[None]:
    """The system releases the lock of a process that dies, so none is ever left behind."""
    lock = FileLock(layout.state / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise InUseError(f"{layout.out} is in use by another run. Wait for it, or give another --out.") from error
    try:
        yield
    finally:
        lock.release()
