"""Gates, which are runs of the reproduce deployment: opening them, and closing those that ask in vain."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from uuid import UUID

from filelock import FileLock
from prefect import get_client
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import FlowRun
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.states import Cancelled, Scheduled

from paperaudit.flows.artifacts import log
from paperaudit.flows.form import mark_of
from paperaudit.flows.lifetime import runs_in
from paperaudit.modules.conference.catalogue import Catalogue
from paperaudit.modules.conference.gates import Gates, experiment_of, key, queued, read_gates, waits, write_gates
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.rerun.deciding.gate import offer_of
from paperaudit.modules.rerun.deciding.study import NoPlanError, Study
from paperaudit.modules.results.report.markdown import markdown_text

_DEPLOYMENT = "reproduce/reproduce"
_UNFINISHED = ("SCHEDULED", "PENDING", "RUNNING", "PAUSED")


def unfinished() -> list[FlowRun]:
    """Raises ObjectNotFound if the reproduce deployment was never served."""
    return runs_in(_UNFINISHED, deployment_id={"any_": [_deployment()]})


def folder_of(run: FlowRun) -> Path:
    return Path(run.parameters["folder"]).expanduser().resolve()


def open_gates(out: Path, config: Path | None = None) -> list[str]:
    """For all that wait in one audit. The entries that now have a gate."""
    try:
        study = Study(out, config)
        having = {run.parameters["entry"] for run in unfinished() if folder_of(run) == study.out}
    except (NoPlanError, ObjectNotFound):
        return []
    waiting = list(filter(waits, study.plan()))
    link([start(study, entry, config) for entry in waiting if entry.id not in having])
    return [entry.id for entry in waiting]


def fill_places(layout: Layout, terms: Gates | None = None) -> list[FlowRun]:
    """Opens a conference's next gates, and returns all that it has. New terms give every entry another turn."""
    with FileLock(layout.state / "gates.lock"):
        if (gates := terms or read_gates(layout)) is None:
            return []
        runs = gates_of(layout, unfinished())
        tried = {*gates.tried, *runs}
        gates = gates.model_copy(update={"tried": tuple(tried)})
        for paper, entry_id in queued(Catalogue(layout).refreshed().rows(), gates):
            if len(runs) >= gates.most:
                break
            tried.add(key(paper, entry_id))
            try:
                study = Study(layout.audit(paper), gates.config)
                if waits(entry := study.entry(entry_id)):
                    runs[key(paper, entry_id)] = start(study, entry, gates.config)
            except InputError:
                continue
        ids = {name: str(run.id) for name, run in runs.items()}
        write_gates(layout, gates.model_copy(update={"open": ids, "tried": tuple(sorted(tried))}))
        return list(runs.values())


def gates_of(layout: Layout, runs: Iterable[FlowRun]) -> dict[str, FlowRun]:
    papers = layout.papers.resolve()
    return {key(folder_of(run).name, run.parameters["entry"]): run for run in runs if folder_of(run).parent == papers}


def why_closed(study: Study, entry: PlanEntry, run: FlowRun) -> str | None:
    """A run that was started by hand may ask about any entry, but none outlives a decision made after it."""
    latest = study.ledger.latest(entry.id)
    if latest and run.created and latest.at > run.created:
        where = "on the command line" if latest.via == "command line" else "in another form"
        return f"{'Approved' if latest.approved else 'Rejected'} by {latest.by} {where}, so this form is closed."
    if f"entry:{entry.id}" in run.tags and not waits(entry) and entry.state != "approved":
        return f"The entry no longer waits. {entry.reason}"
    return None


def review(run: FlowRun) -> None:
    """Closes a suspended run's form if it was decided elsewhere, and replaces it if it shows an older offer."""
    config = Path(given) if (given := run.parameters.get("config")) else None
    try:
        study = Study(folder_of(run), config)
        entry = study.entry(run.parameters["entry"])
        reason, mark = why_closed(study, entry, run), mark_of(offer_of(study, entry))
    except InputError as error:
        _close(run, str(error))
        return
    shown = run.empirical_policy.pause_keys or ()
    if reason is None and f"{len(shown)}-{mark}" not in shown:
        reason = "The code, the commands or the limits have changed. A new form shows them."
    if reason:
        if waits(entry):
            start(study, entry, config)
        _close(run, reason)


def start(study: Study, entry: PlanEntry, config: Path | None, at: datetime | None = None) -> FlowRun:
    """Not as a subflow, which could not suspend."""
    item = experiment_of(entry)
    with get_client(sync_client=True) as client:
        return client.create_flow_run_from_deployment(
            _deployment(),
            parameters={"folder": str(study.out), "entry": entry.id, "config": config and str(config.absolute())},
            name=f"{study.paper_id}: {item.claim} ({item.cost})",
            tags=[f"audit:{study.paper_id}-{digest(str(study.out))[:8]}", f"entry:{entry.id}"],
            state=Scheduled(scheduled_time=at),
        )


def link(gates: list[FlowRun]) -> None:
    """From the run that this is called in, if any."""
    if gates and FlowRunContext.get():
        lines = (f"- [{markdown_text(run.name)}](/v2/runs/flow-run/{run.id})" for run in gates)
        create_markdown_artifact("\n".join(lines), description="Gates")


def _close(run: FlowRun, reason: str) -> None:
    with get_client(sync_client=True) as client:
        state = client.read_flow_run(run.id).state
        if state and state.is_paused():  # else it was answered just now, and the decision is its own
            client.set_flow_run_state(run.id, Cancelled(name="Closed", message=reason), force=True)
            log([reason], run=run.id)


def _deployment() -> UUID:
    with get_client(sync_client=True) as client:
        return client.read_deployment_by_name(_DEPLOYMENT).id
