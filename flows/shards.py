"""Shards of papers as runs on a Prefect work pool. Prefect queues them; we only send a lost one again."""

import secrets
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from uuid import UUID

from prefect import flow, get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import FlowRun
from prefect.deployments import run_deployment
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound
from prefect.runtime import flow_run
from prefect.types.entrypoint import EntrypointType

from paperaudit.flows.artifacts import log
from paperaudit.flows.lifetime import mark_lost
from paperaudit.flows.papers import audit_papers
from paperaudit.flows.runtime import PRIVACY
from paperaudit.modules.conference.crew import Crew
from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.conference.run import Run
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record

_TRIES = 3
_POLL_SECONDS = 1
_BEATS_BEFORE_LOST = 10
_IDS_PER_QUERY = 100


class Order(Record):
    """A shard's work, in the shared folder. Removing the file calls it off."""

    job: Job
    entries: tuple[Entry, ...]


@flow(name="shard", persist_result=False)
def shard_flow(order: str) -> None:
    """Internal: some papers of a conference run."""
    file, done = Path(order), threading.Event()
    if not file.exists():
        raise InputError(f"{file} is not there. The run has ended, or this worker does not see the output folder.")
    work = Order.model_validate_json(file.read_bytes())
    crew = Crew(work.job)
    log([f"Papers: {', '.join(entry.id for entry in work.entries)}"])

    def beat() -> None:
        while file.exists():
            file.with_suffix(".beat").write_text(secrets.token_hex(8))
            if done.wait(work.job.config.conference.lost_seconds / _BEATS_BEFORE_LOST):
                return
        crew.stop()

    threading.Thread(target=beat, daemon=True).start()
    try:
        audit_papers(work.job, (entry for entry in work.entries if not work.job.result(entry)), crew, lambda _: None)
    finally:
        done.set()


@dataclass
class _Shard:
    number: int
    attempt: int
    entries: list[Entry]
    order: Path
    run: UUID
    beat: str = ""
    heard: float = field(default_factory=time.monotonic)

    def silence(self, queued: bool) -> float:
        """By this machine's clock alone, as the workers' clocks may differ."""
        file = self.order.with_suffix(".beat")
        beat = file.read_text() if file.exists() else ""
        if queued or beat != self.beat:
            self.beat, self.heard = beat, time.monotonic()
        return time.monotonic() - self.heard


def send_to_pool(run: Run, pool: str) -> None:
    deployment, size = _deploy(pool), run.job.config.conference.shard_papers
    arrivals = run.arrivals()
    shards: list[_Shard] = []
    try:
        while part := list(islice(arrivals, size)):
            shards.append(_send(run.job, deployment, len(shards) + 1, 1, part))
        while shards:
            time.sleep(_POLL_SECONDS)
            states = {found.id: found for found in _read([shard.run for shard in shards])}
            shards = [kept for shard in shards if (kept := _follow(run, deployment, shard, states.get(shard.run)))]
    finally:
        for shard in shards:
            shard.order.unlink(missing_ok=True)
            mark_lost(shard.run, "The conference run was stopped.")


def _follow(run: Run, deployment: UUID, shard: _Shard, found: FlowRun | None) -> _Shard | None:
    """The shard itself while it is at work, its successor if it was lost, or None when its papers are done."""
    job, state = run.job, found and found.state
    queued = bool(state and state.is_scheduled())
    if not queued:
        for entry in list(shard.entries):
            if outcome := job.result(entry):
                shard.entries.remove(entry)
                run.report(outcome)
    if state and not state.is_final() and shard.silence(queued) < job.config.conference.lost_seconds:
        return shard
    shard.order.unlink(missing_ok=True)
    mark_lost(shard.run, "Its worker was lost.")
    if shard.entries and shard.attempt < _TRIES:
        return _send(job, deployment, shard.number, shard.attempt + 1, shard.entries)
    for entry in shard.entries:
        reason = f"Its worker was lost or failed {_TRIES} times. {state.message or '' if state else ''}".strip()
        run.report(job.result(entry) or job.layout.record_failure(entry.id, job.run, reason))
    return None


def _deploy(pool: str) -> UUID:
    with get_client(sync_client=True) as client:
        try:
            client.read_work_pool(pool)
        except ObjectNotFound as error:
            raise InputError(
                f"The server has no work pool `{pool}`. docs/conferences.md shows how to make one."
            ) from error
    deployment = RunnerDeployment.from_flow(
        shard_flow,
        pool,
        work_pool_name=pool,
        job_variables={"env": PRIVACY},
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    return UUID(str(deployment.apply()))


def _send(job: Job, deployment: UUID, number: int, attempt: int, entries: list[Entry]) -> _Shard:
    order = job.shared / f"shard-{number}-{attempt}.json"
    write_atomic(order, Order(job=job, entries=tuple(entries)).model_dump_json(exclude_unset=True))
    name = f"{flow_run.name} shard {number}" + (f", try {attempt}" if attempt > 1 else "")
    sent = run_deployment(deployment, parameters={"order": str(order)}, flow_run_name=name, timeout=0)
    assert isinstance(sent, FlowRun)
    return _Shard(number, attempt, entries, order, sent.id)


def _read(ids: list[UUID]) -> Iterator[FlowRun]:
    with get_client(sync_client=True) as client:
        for start in range(0, len(ids), _IDS_PER_QUERY):
            wanted = filters.FlowRunFilter(id=filters.FlowRunFilterId(any_=ids[start : start + _IDS_PER_QUERY]))
            yield from client.read_flow_runs(flow_run_filter=wanted)
