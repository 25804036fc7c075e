"""Batches that run themselves: do a round of the work, send what it asked, wait, and do the next."""

import json
import logging
import math
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, InUseError, PendingError, UnavailableError
from paperaudit.modules.core.interruption import passing_on_interrupts, pause
from paperaudit.modules.services.lm.batch.files import MOST_BYTES, MOST_REQUESTS, Batch, Intake, group_of, tokens_in
from paperaudit.modules.services.lm.batch.providers import Job, Provider, QueueFullError, RefusedError, provider_class
from paperaudit.modules.services.lm.budget import CARRIED, Amount
from paperaudit.modules.services.lm.choice import every_choice
from paperaudit.modules.services.lm.faults import PassingError

T = TypeVar("T")
_MOST_QUEUED_REQUESTS = 100_000
_MOST_SILENT_POLLS = 60
_QUEUE_LIMIT = re.compile(r"limit: ([\d,]+)", re.I)
_log = logging.getLogger(__name__)


def in_rounds(config: ModelConfig, work: Callable[[], T]) -> T:
    """`work` is one round, which leaves its requests in the batch folder. Without `submit` it is the only one."""
    if not (config.name and config.submit and config.batch):
        return work()
    batch = Batch(config)
    with _locked(batch.folder), passing_on_interrupts():
        batch.prepare()
        sender = _Sender(config, batch)
        sender.send([])  # what a killed run left under way
        while True:
            try:
                result = work()
            except PendingError:
                if not sender.send_waiting():
                    raise
            else:
                if not sender.send_waiting():
                    return result


@dataclass(frozen=True)
class _Line:
    id: str
    group: str
    file: Path
    start: int
    size: int
    tokens: int

    def read(self) -> bytes:
        with self.file.open("rb") as file:
            file.seek(self.start)
            return file.read(self.size)


class _Sender:
    def __init__(self, config: ModelConfig, batch: Batch) -> None:
        self._config, self._batch, self._file = config, batch, batch.folder / ".jobs.json"
        self._jobs = [Job(**job) for job in json.loads(self._file.read_bytes())] if self._file.exists() else []
        self._choices = {group_of(choice): choice for choice in every_choice(config) if choice.route == "api"}
        self._providers: dict[str, Provider] = {}
        self._room: dict[str, float] = {}
        """For tokens in a model's queue, as far as its provider has shown it."""
        self._stated: dict[str, float] = {}
        self._tries: Counter[str] = Counter()
        self._todo: dict[str, _Line] = {}
        self._spent = Amount()
        self._save()

    def send_waiting(self) -> bool:
        """Whether there was anything to send. A row that keeps failing is left to the next command."""
        lines = [line for line in self._lines() if self._tries[line.id] <= self._config.retries]
        self.send(lines)
        return bool(lines)

    def send(self, lines: list[_Line]) -> None:
        """Returns when each has had its turn, and nothing is left at the provider."""
        self._todo, polls, silent = {line.id: line for line in lines}, 0, 0
        while self._todo or self._jobs:
            try:
                for job in list(self._jobs):
                    self._tend(job)
                while chunk := self._next_chunk():
                    self._submit(chunk)
                    polls = 0
                silent = 0
            except PassingError as error:
                if (silent := silent + 1) == _MOST_SILENT_POLLS:
                    raise UnavailableError(f"The batch service does not answer ({error}). Run this again.") from error
            if self._todo or self._jobs:
                pause(min(2 + (polls := polls + 1) ** 2, self._config.max_wait_seconds))

    def _lines(self) -> Iterator[_Line]:
        for path, group in self._batch.waiting().items():
            with path.open("rb") as file:
                start = 0
                for line in file:
                    yield _Line(json.loads(line)["custom_id"], group, path, start, len(line), tokens_in(line))
                    start += len(line)

    def _next_chunk(self) -> list[_Line]:
        sent = {name for job in self._jobs for name in job.ids}
        for group in {line.group for line in self._todo.values()}:
            queued = [job for job in self._jobs if job.group == group]
            room = min(self._room.get(group, math.inf), self._config.batch_tokens or math.inf)
            tokens, size = room - sum(job.tokens for job in queued), MOST_BYTES
            chunk: list[_Line] = []
            for line in self._todo.values():
                if line.group == group and line.id not in sent:
                    tokens, size = tokens - line.tokens, size - line.size
                    full = len(chunk) == min(MOST_REQUESTS, _MOST_QUEUED_REQUESTS - len(sent))
                    if full or ((chunk or queued) and min(tokens, size) < 0):
                        break
                    chunk.append(line)
            if chunk:
                return chunk
        return []

    def _submit(self, chunk: list[_Line]) -> None:
        provider = self._provider(group := chunk[0].group)
        with provider.translating():
            after = provider.newest()
        job = Job(secrets.token_hex(8), group, [line.id for line in chunk], sum(line.tokens for line in chunk), after)
        self._jobs.append(job)
        self._save()
        with self._turned_down(job, InputError), provider.translating():
            job.remote = provider.create(job, [line.read() for line in chunk])
            self._save()
            _log.info("Sent %d requests as batch %s. It may take up to a day.", len(chunk), job.remote)

    def _tend(self, job: Job) -> None:
        provider, intake = self._provider(job.group), Intake()
        with self._turned_down(job, RefusedError), provider.translating():
            if job.remote is None:
                job.remote = provider.find(job, {*job.foreign, *(other.remote or "" for other in self._jobs)})
                job.guessed = True
                self._save()
            if job.remote is not None and not job.collected:
                if (rows := provider.results(job)) is None:
                    return
                if job.guessed and not (rows and {row["custom_id"] for row in rows} <= set(job.ids)):
                    job.foreign, job.remote = [*job.foreign, job.remote], None
                    return
                self._batch.take(rows, provider.choice, intake)
                self._collected(job, intake)
            self._close(job)
        intake.report()

    def _collected(self, job: Job, intake: Intake) -> None:
        choice = self._provider(job.group).choice
        for reply in intake.replies:
            self._spent += Amount(reply.input_tokens + reply.output_tokens, reply.cost(choice) or 0)
        job.collected = True
        self._save()
        self._done(job)
        if job.group in self._room:
            self._room[job.group] = min(2 * self._room[job.group], self._stated[job.group])
        _log.info("Batch %s ended with %d of %d answers.", job.remote, len(intake.replies), len(job.ids))

    @contextmanager
    def _turned_down(self, job: Job, for_good: type[InputError]) -> Iterator[None]:
        """A batch that is refused as a whole is cleared away. If the queue was full, it is sent in smaller ones."""
        try:
            yield
        except for_good:
            self._close(job)
            raise
        except QueueFullError as error:
            self._close(job)
            stated = _QUEUE_LIMIT.search(str(error))
            self._stated[job.group] = limit = int(stated[1].replace(",", "")) if stated else math.inf
            self._room[job.group] = limit if job.tokens > limit else job.tokens // 2
            _log.info("The provider's queue is full, so fewer requests are sent at a time.")
            if len(job.ids) == 1 and not any(other.group == job.group for other in self._jobs):
                self._done(job)
                if job.tokens > limit:
                    words = f"too many tokens for the account's batch queue of {limit:,}"
                    row = {"custom_id": job.ids[0], "response": {"status_code": 400}, "error": words}
                    self._batch.take([row], self._provider(job.group).choice, Intake())

    def _done(self, job: Job) -> None:
        self._tries.update(job.ids)
        for name in job.ids:
            self._todo.pop(name, None)

    def _close(self, job: Job) -> None:
        provider = self._provider(job.group)
        with provider.translating():
            provider.remove(job)
        self._jobs.remove(job)
        self._save()

    def _provider(self, group: str) -> Provider:
        """A batch from before the model was changed is still fetched, if the account is the same."""
        if group not in self._providers:
            account = group.partition("-")[0]
            alike = (choice for name, choice in self._choices.items() if name.startswith(account))
            if (choice := self._choices.get(group) or next(alike, None)) is None:
                raise InputError(
                    f"{self._batch.folder} has a batch under way with another provider or key. "
                    "Finish it with the earlier settings, or give another --batch folder."
                )
            self._providers[group] = provider_class(choice)(choice, self._config.timeout_seconds)
        return self._providers[group]

    def _save(self) -> None:
        write_atomic(self._batch.folder / CARRIED, json.dumps(asdict(self._spent)))
        write_atomic(self._file, json.dumps([asdict(job) for job in self._jobs]))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        held = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout as error:
        raise InUseError(f"{folder} is in use by another run. Wait for it, or give another --batch.") from error
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Give --batch a folder you can write to.") from error
    with held:
        yield
