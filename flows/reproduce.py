"""One plan entry as a run of the reproduce deployment: it suspends at a form, and runs what that approves."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from prefect import flow, suspend_flow_run
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import FlowRun, State
from prefect.context import FlowRunContext
from prefect.states import Cancelled, Completed, Crashed, Failed

from paperaudit.flows import gates
from paperaudit.flows.artifacts import ended, log
from paperaudit.flows.form import as_code, description_of, form_for, heading, mark_of
from paperaudit.flows.lifetime import attended
from paperaudit.modules.checks.reproduction.deciding.ledger import StaleOfferError
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.conference.addresses import address_of
from paperaudit.modules.conference.gates import standing_of, waits
from paperaudit.modules.conference.views import catch_up
from paperaudit.modules.core.errors import InputError, PendingError, UnavailableError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.rerun.deciding import describe
from paperaudit.modules.rerun.deciding.gate import Answer, decide, offer_of, require_decidable
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running.executor import execute, is_due

# The dashboard colours a state by its type: green, red, orange, and grey for all the others.
_LOOKS = {"passed": Completed, "differs": Failed, "may differ": Failed, "could not run": Crashed}


@flow(name="reproduce", persist_result=False)
def reproduce_flow(folder: str, entry: str, config: str | None = None) -> State[Any]:
    """Ask for approval of one entry of an audit's plan, then run it in the sandbox."""
    with attended():
        try:
            return _reproduce(Path(folder).expanduser(), entry, Path(config) if config else None)
        except StaleOfferError as error:
            return ended(Cancelled(name="Closed", message=str(error)))
        except InputError as error:
            return ended(Crashed(name="CouldNotRun", message=str(error)))


def _reproduce(folder: Path, entry_id: str, config: Path | None) -> State[Any]:
    study, run = Study(folder, config), _this_run()
    entry = study.entry(entry_id)
    if reason := gates.why_closed(study, entry, run):
        return ended(Cancelled(name="Closed", message=reason))
    if entry.state != "approved" or run.empirical_policy.pause_keys:
        _ask(study, entry, run)
    try:
        entry = execute(study, entry_id)
    except (PendingError, UnavailableError) as error:
        return Completed(name="Approved", message=f"The exploration waits: {error}. `paperaudit reproduce` goes on.")
    catch_up(study.out)
    log(lines := list(describe.entry_lines(entry)))
    create_markdown_artifact(f"{heading(study)}\n\n{as_code(lines)}", description="Outcome")
    if entry.state == "approved" and entry.approval and not is_due(entry):
        gates.link([gates.start(study, entry, config, entry.approval.start)])
        return Completed(name="Approved", message=entry.reason)
    if waits(entry):
        gates.link([gates.start(study, entry, config)])
    standing = standing_of(entry)
    return _LOOKS.get(standing, Cancelled)(name=standing.title().replace(" ", ""), message=entry.reason)


def _ask(study: Study, entry: PlanEntry, run: FlowRun) -> None:
    """A resumed flow starts from the top. It takes only the last form's answer, and only for that form's offer."""
    require_decidable(entry)
    offer, life = offer_of(study, entry), timedelta(days=study.config.of(ReproductionConfig).approval_days)
    shown, description = run.empirical_policy.pause_keys or (), description_of(study, entry, offer)
    if (key := f"{len(shown)}-{mark_of(offer)}") not in shown:
        key = f"{len(shown) + 1}-{mark_of(offer)}"
        study.ledger.note_form(entry.id, datetime.now(UTC) + life)
        create_markdown_artifact(description, description="What is to be approved")
        advice = "This waits for you. Choose Resume in the menu at the top right, to approve or reject it."
        log([advice, f"Report: {address_of(study.out) or study.out}", *describe.offer_lines(entry, offer.recipe)])
    timeout = int(life.total_seconds()) or 1
    form: Any = suspend_flow_run(wait_for_input=form_for(entry, offer, description), key=key, timeout=timeout)
    fields = form.model_dump()
    answer = Answer(**fields, approved=fields["decision"] == "approve", by=fields["name"], via="dashboard")
    decide(study, offer, answer, key=digest(str(run.id), key)[:12])
    study.publish()
    catch_up(study.out)


def _this_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context is not None and context.flow_run is not None
    return context.flow_run
