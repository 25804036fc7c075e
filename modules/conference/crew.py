"""Papers side by side: a thread for each child process, so that a hang or a crash costs one paper."""

import contextvars
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.paper import RefusedError, audit_paper
from paperaudit.modules.conference.records import Entry, Outcome, State
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.isolation import Child
from paperaudit.modules.inputs.fetch.download import BusyError

_MOST_WORKERS = 8


class Crew:
    def __init__(self, job: Job) -> None:
        settings = job.config.conference
        self._job, self._stopped, self._lock = job, threading.Event(), threading.Lock()
        self._children = [
            Child(job.config.limits.memory_mb, settings.paper_seconds, "conference.paper_seconds")
            for _ in range(settings.workers or min(os.cpu_count() or 1, _MOST_WORKERS))
        ]

    def each(self, entries: Iterable[Entry], work: Callable[[Child, Entry], None]) -> None:
        """An error that `work` lets pass stops them all, as does an interrupt."""
        queue = iter(entries)

        def take() -> Entry | None:
            with self._lock:
                return None if self._stopped.is_set() else next(queue, None)

        def loop(child: Child) -> None:
            with closing(child):
                try:
                    while entry := take():
                        work(child, entry)
                except BaseException:
                    self.stop()
                    raise

        with ThreadPoolExecutor(len(self._children)) as pool:
            try:
                for future in [pool.submit(contextvars.copy_context().run, loop, child) for child in self._children]:
                    future.result()
            finally:
                self.stop()

    def stop(self) -> None:
        self._stopped.set()
        for child in self._children:
            child.kill()

    def audit(self, child: Child, entry: Entry) -> Outcome | None:
        """None if the run was stopped first."""
        job = self._job
        try:
            return None if self._stopped.is_set() else child.call(audit_paper, job, entry.usable())
        except Exception as error:
            if self._stopped.is_set():
                return None
            return job.result(entry) or record_error(job, entry, error)


def record_error(job: Job, entry: Entry, error: Exception) -> Outcome:
    state: State = "pending" if isinstance(error, BusyError) else "failed"
    return job.layout.record_failure(entry.id, job.run, reason_of(error), isinstance(error, RefusedError), state)


def reason_of(error: Exception) -> str:
    known = isinstance(error, InputError | UnavailableError | OSError)
    return str(error) if known else f"internal error: {type(error).__name__}: {error}"
