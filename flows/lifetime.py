"""A run's end, when it is not the run's own choice. A killed process cannot record its state."""

import logging
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any
from uuid import UUID

from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.runtime import deployment
from prefect.states import Crashed

from paperaudit.flows.artifacts import log
from paperaudit.modules.core.server import running_api

AT_WORK = ("PENDING", "RUNNING", "CANCELLING")
_PAGE = 200
_POLL_SECONDS = 0.5
_GRACE_SECONDS = 2


@contextmanager
def attended() -> Iterator[None]:
    """Around a flow's body. An error reaches the run's log, and a run that `serve` started ends with it."""
    if deployment.id and running_api():
        threading.Thread(target=_end_with_serve, daemon=True).start()
    try:
        yield
    except Exception as error:
        log([str(error) or type(error).__name__], logging.ERROR)
        raise


def _end_with_serve() -> None:
    """Left alone, the process would hold its folder's lock, and call a server that is gone."""
    while running_api():
        time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def runs_in(states: tuple[str, ...], **conditions: Any) -> list[FlowRun]:
    wanted = FlowRunFilter.model_validate({"state": {"type": {"any_": states}}, **conditions})
    runs: list[FlowRun] = []
    with get_client(sync_client=True) as client:
        for offset in count(0, _PAGE):
            runs += client.read_flow_runs(flow_run_filter=wanted, sort=FlowRunSort.ID_DESC, limit=_PAGE, offset=offset)
            if len(runs) < offset + _PAGE:
                break
    return runs


def mark_lost(run: UUID, message: str) -> None:
    """With the runs below it, which would otherwise show as running for ever."""
    with get_client(sync_client=True) as client:
        try:
            state = client.read_flow_run(run).state
        except ObjectNotFound:
            return
        for child in runs_in(("SCHEDULED", *AT_WORK), parent_flow_run_id={"any_": [run]}):
            mark_lost(child.id, message)
        if not (state and state.is_final()):
            client.set_flow_run_state(run, Crashed(message=message), force=True)
            log([message], logging.ERROR, run)
