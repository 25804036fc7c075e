"""A run for each paper, named after it. The work is done in a child process that imports no Prefect."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

from prefect import State, flow
from prefect.context import FlowRunContext
from prefect.states import Cancelled, Completed, Failed

from paperaudit.flows.artifacts import attach, ended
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
            return ended(Cancelled(message="The run was stopped."))
        if outcome.saved:
            attach(load_audit(job.layout.audit(paper)), job.layout.audit(paper))
        if outcome.state == "failed":
            return ended(Failed(message=outcome.reason))
        return ended(
            Cancelled(name="Unfinished", message=outcome.reason) if outcome.state == "pending" else Completed()
        )

    def work(child: Child, entry: Entry) -> None:
        working[entry.id] = child, entry
        parent = FlowRunContext.get()
        # Prefect numbers a flow's children with a counter that threads would race for. Detached, it draws ids.
        with parent.model_copy(update={"detached": True}) if parent else nullcontext():
            paper_flow(entry.id, return_state=True)
        if outcome := job.result(entry):
            report(outcome)

    crew.each(entries, work)
