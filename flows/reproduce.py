"""One plan entry as a run of the reproduce deployment: it suspends at a form, and runs what that approves."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from textwrap import TextWrapper
from typing import Any, Literal
from uuid import UUID

from prefect import flow, get_client, suspend_flow_run
from prefect.artifacts import create_link_artifact, create_markdown_artifact
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import State
from prefect.context import FlowRunContext
from prefect.exceptions import ObjectNotFound
from prefect.input import RunInput
from prefect.states import Cancelled, Completed, Failed, Scheduled
from pydantic import Field, create_model

from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.plan import Offer, PlanEntry
from paperaudit.modules.rerun.deciding import describe
from paperaudit.modules.rerun.deciding.gate import Answer, decide, is_open, offer_of, require_decidable
from paperaudit.modules.rerun.deciding.study import NoPlanError, Study
from paperaudit.modules.rerun.running.executor import execute, is_due

_DEPLOYMENT = "reproduce/reproduce"
_FORM_COLUMNS = 64
_UNFINISHED = ["SCHEDULED", "PENDING", "RUNNING", "PAUSED"]


@flow(name="reproduce", persist_result=False)
def reproduce_flow(folder: str, entry: str, config: str | None = None) -> State[Any]:
    """Ask for approval of one entry of an audit's plan, then run it in the sandbox."""
    config_file = Path(config) if config else None
    try:
        study = Study(Path(folder).expanduser(), config_file)
        current = study.entry(entry)
        if current.state != "approved" or _this_run().empirical_policy.pause_keys:
            _ask(study, current)
        current = execute(study, entry)
    except InputError as error:
        return Failed(message=str(error))
    create_markdown_artifact(_as_code(describe.entry_lines(current)), description="Outcome")
    if current.state == "approved" and current.approval and not is_due(current):
        _start(study, current, config_file, current.approval.start)
        return Completed(name="Approved", message=current.reason)
    if is_open(current):
        _start(study, current, config_file)
    return _final_state(current)


def open_gates(out: Path, config: Path | None = None, entries: Iterable[str] | None = None) -> list[str]:
    """The entries that now have a run in the dashboard. None has if the reproduce deployment is not served."""
    try:
        study = Study(out, config)
        chosen = None if entries is None else set(entries)
        waiting = [entry for entry in study.plan() if is_open(entry) and (chosen is None or entry.id in chosen)]
        for entry in waiting:
            if not _has_run(study, entry):
                _start(study, entry, config)
    except (NoPlanError, ObjectNotFound):
        return []
    return [entry.id for entry in waiting]


def _ask(study: Study, entry: PlanEntry) -> None:
    """A resumed flow starts from the top. It takes only the last form's answer, and only for that form's offer."""
    require_decidable(entry)
    offer, life = offer_of(study, entry), timedelta(days=study.config.of(ReproductionConfig).approval_days)
    shown, mark = _this_run().empirical_policy.pause_keys or (), digest(offer.model_dump_json())[:16]
    if (key := f"{len(shown)}-{mark}") not in shown:
        key = f"{len(shown) + 1}-{mark}"
        study.ledger.note_form(entry.id, datetime.now(UTC) + life)
        create_markdown_artifact(_description(entry, offer), description="What is to be approved")
    form: Any = suspend_flow_run(wait_for_input=_form(entry, offer), key=key, timeout=int(life.total_seconds()) or 1)
    fields = form.model_dump()
    answer = Answer(**fields, approved=fields["decision"] == "approve", by=fields["name"], via="dashboard")
    decide(study, offer, answer, key=digest(str(_this_run().id), key)[:12])
    study.publish()


def _form(entry: PlanEntry, offer: Offer) -> type[RunInput]:
    limits = offer.configured
    fields: dict[str, Any] = {
        "decision": (Literal["approve", "reject"], ...),
        "name": (str, Field(title="Your name", pattern=r"\S")),
        "setup_network": (bool, Field(False, title="Network during set-up")),
        "network": (bool, Field(False, title="Network during the run")),
        "gpu": (bool, Field(False, title="GPU")),
        "minutes": (float, Field(limits.minutes, title="Time limit in minutes", gt=0, le=100_000)),
        "memory_mb": (int, Field(limits.memory_mb, title="Memory limit in MB", gt=0, le=10**9)),
        "disk_mb": (int, Field(limits.disk_mb, title="Disk limit in MB", gt=0, le=10**9)),
        "start": (datetime | None, Field(None, title="Start time")),
        "note": (str, ""),
    }
    form: type[RunInput] = create_model("Approval", __base__=RunInput, **fields)
    return form.with_initial_data(description=_description(entry, offer))


def _description(entry: PlanEntry, offer: Offer) -> str:
    what = "A repair of this entry" if offer.recipe != offer.planned else "This entry"
    lines = [f"{entry.id}, code {offer.code[:12]}", *describe.offer_lines(entry, offer.recipe)]
    return f"{what} runs once, in a sandbox, if you approve it.\n\n{_as_code(lines)}"


def _as_code(lines: Iterable[str]) -> str:
    """An indented block, in which Markdown is inert. It is wrapped, so that no command's end is out of sight."""
    wrapper = TextWrapper(_FORM_COLUMNS, initial_indent=" " * 4, subsequent_indent=" " * 20, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, lines))


def _final_state(entry: PlanEntry) -> State[Any]:
    if entry.state == "ran":
        verdict = entry.outcome.verdict if entry.outcome else None
        return Completed(
            name={"pass": "Passed", "qualified": "Ran", None: "Ran"}.get(verdict, "Differs"), message=entry.reason
        )
    if entry.state == "could_not_run":
        return Failed(name="CouldNotRun", message=entry.reason)
    return Cancelled(name=entry.state.title().replace("_", ""), message=entry.reason)


def _tags(study: Study, entry: PlanEntry) -> list[str]:
    return [f"audit:{study.paper_id}-{digest(str(study.out))[:8]}", f"entry:{entry.id}"]


def _has_run(study: Study, entry: PlanEntry) -> bool:
    wanted = {"tags": {"all_": _tags(study, entry)}, "state": {"type": {"any_": _UNFINISHED}}}
    with get_client(sync_client=True) as client:
        return bool(client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(wanted), limit=1))


def _start(study: Study, entry: PlanEntry, config: Path | None, at: datetime | None = None) -> None:
    """Not as a subflow, which could not suspend. The run that starts it gets a link to it."""
    with get_client(sync_client=True) as client:
        child: UUID = client.create_flow_run_from_deployment(
            client.read_deployment_by_name(_DEPLOYMENT).id,
            parameters={"folder": str(study.out), "entry": entry.id, "config": config and str(config.absolute())},
            name=f"{study.paper_id} {entry.id}",
            tags=_tags(study, entry),
            state=Scheduled(scheduled_time=at),
        ).id
    if FlowRunContext.get():
        create_link_artifact(
            f"/v2/runs/flow-run/{child}", link_text=entry.id, description=f"Reproduction of {entry.id}"
        )


def _this_run() -> Any:
    context = FlowRunContext.get()
    assert context is not None
    return context.flow_run
