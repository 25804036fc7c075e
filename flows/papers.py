"""A run for each paper, named after it. The work is done in a child process that imports no Prefect."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any
from uuid import UUID

from prefect import State, flow, get_client
from prefect.client.schemas import filters
from prefect.client.schemas.objects import StateType
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Completed, Crashed, Failed

from paperaudit.flows.artifacts import attach
from paperaudit.modules.conference.crew import Crew
from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.records import Entry, Outcome
from paperaudit.modules.core.isolation import Child
from paperaudit.modules.results.store.folder import load_audit


def audit_papers(job: Job, entries: Iterable[Entry], crew: Crew, report: Callable[[Outcome], None]) -> None:
    working: dict[str, tuple[Child, Entry]] = {}

    @flow(name="paper", flow_run_name="{paper}", persist_result=False)
    def paper_flow(paper: str) -> State[Any]:
        outcome = crew.audit(*working.pop(paper))
        if outcome is None:
            return Cancelled(message="The run was stopped.")
        if outcome.saved:
            attach(load_audit(job.layout.audit(paper)))
        if outcome.state == "failed":
            return Failed(message=outcome.reason)
        return Completed(name="Waiting" if outcome.state == "pending" else "Completed", message=outcome.reason)

    def work(child: Child, entry: Entry) -> None:
        working[entry.id] = child, entry
        parent = FlowRunContext.get()
        # Prefect numbers a flow's children with a counter that threads would race for. Detached, it draws ids.
        with parent.model_copy(update={"detached": True}) if parent else nullcontext():
            paper_flow(entry.id, return_state=True)
        if outcome := job.result(entry):
            report(outcome)

    crew.each(entries, work)


def mark_lost(run: UUID, message: str) -> None:
    """A killed process cannot end its own runs, which would show as running for ever."""
    unfinished = filters.FlowRunFilterState(
        type=filters.FlowRunFilterStateType(any_=[StateType.SCHEDULED, StateType.PENDING, StateType.RUNNING])
    )
    children = filters.FlowRunFilter(
        parent_flow_run_id=filters.FlowRunFilterParentFlowRunId(any_=[run]), state=unfinished
    )
    with get_client(sync_client=True) as client:
        try:
            state = client.read_flow_run(run).state
        except ObjectNotFound:
            return
        if not (state and state.is_final()):
            client.set_flow_run_state(run, Crashed(message=message), force=True)
        for child in client.read_flow_runs(flow_run_filter=children):
            mark_lost(child.id, message)
