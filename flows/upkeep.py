"""What `serve` does between runs: it makes up for the time that it was down, and keeps gates and views current."""

import asyncio
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from datetime import UTC, datetime, timedelta
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.server.schemas.schedules import CronSchedule

from paperaudit.flows import gates
from paperaudit.flows.lifetime import AT_WORK, mark_lost, runs_in
from paperaudit.modules.conference.addresses import shared_folders
from paperaudit.modules.conference.gates import read_gates
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.config.conference import Served
from paperaudit.modules.results.store.facts import stamp

_SECONDS = 3
_log = logging.getLogger(__name__)


def end_lost_runs(deployments: list[UUID]) -> None:
    """Before the runner starts. One `serve` runs at a time, so whatever seems to be at work died with the last."""
    for run in runs_in(AT_WORK, deployment_id={"any_": deployments}):
        mark_lost(run.id, "`paperaudit serve` was stopped during this run.")


def make_up(deployment: UUID, served: Served) -> None:
    """One run, for however many fell due while `serve` was down, or for one that was cut off."""
    own, now = {"deployment_id": {"any_": [deployment]}}, datetime.now(UTC)
    due = [run for run in runs_in(("SCHEDULED",), **own) if run.expected_start_time and run.expected_start_time <= now]
    begun = FlowRunFilter.model_validate(own | {"state": {"type": {"not_any_": ["SCHEDULED", "CANCELLED"]}}})
    with get_client(sync_client=True) as client:
        for run in due:
            if run.auto_scheduled:
                client.delete_flow_run(run.id)
        latest = client.read_flow_runs(flow_run_filter=begun, sort=FlowRunSort.EXPECTED_START_TIME_DESC, limit=1)
        since = latest[0].expected_start_time if latest else client.read_deployment(deployment).created
        cut_off = any(run.state and run.state.is_crashed() for run in latest)
        if all(run.auto_scheduled for run in due) and (cut_off or fell_due(served, since or now, now)):
            client.create_flow_run_from_deployment(deployment, name=served.out.name)


def fell_due(served: Served, since: datetime, now: datetime) -> bool:
    if served.cron is None:
        return False
    schedule = CronSchedule(cron=served.cron, timezone=served.timezone)
    return bool(asyncio.run(schedule.get_dates(n=1, start=since + timedelta(seconds=1), end=now)))


@contextmanager
def tending_gates() -> Iterator[None]:
    stopped = threading.Event()

    def loop() -> None:
        stamps: dict[UUID, str] = {}
        while not stopped.wait(_SECONDS):
            try:
                runs = gates.unfinished()
                stamps = _review_changed(runs, stamps)
                _fill_freed_places(runs)
            except Exception as error:  # a busy database or a folder out of reach: the next round tries again
                _log.debug("The gates were not looked after: %s", error)

    threading.Thread(target=copy_context().run, args=(loop,), daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def _review_changed(runs: list[FlowRun], before: dict[UUID, str]) -> dict[UUID, str]:
    """A folder that is not there may be on a disk that is not mounted yet, so its gates are left."""
    now = {}
    for run in runs:
        if run.state and run.state.is_paused() and (folder := gates.folder_of(run)).exists():
            now[run.id] = stamp(folder)
            if now[run.id] != before.get(run.id):
                gates.review(run)
    return now


def _fill_freed_places(runs: list[FlowRun]) -> None:
    for layout in map(Layout, shared_folders()):
        known = read_gates(layout)
        if known and known.open != {name: str(run.id) for name, run in gates.gates_of(layout, runs).items()}:
            gates.fill_places(layout)
