"""The flow of many papers."""

from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import State, flow
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run
from prefect.states import Cancelled, Completed, Failed

from paperaudit.flows import gates
from paperaudit.flows.artifacts import ended, log
from paperaudit.flows.lifetime import attended, mark_lost
from paperaudit.flows.papers import audit_papers
from paperaudit.flows.shards import send_to_pool
from paperaudit.flows.temporary import ensure_server
from paperaudit.modules.conference.addresses import address_of
from paperaudit.modules.conference.crew import Crew
from paperaudit.modules.conference.gates import Gates
from paperaudit.modules.conference.layout import INDEX
from paperaudit.modules.conference.run import Run, run_to_the_end
from paperaudit.modules.conference.summary import summary_lines
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.conference.views import draw_conference
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InUseError
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.results.report.markdown import markdown_text


@dataclass
class _Command:
    """A run that the command line has opened, with options that no parameter of the deployment carries."""

    run: Run
    results: Results | None = None


_command: ContextVar[_Command | None] = ContextVar("command", default=None)


@flow(name="conference", flow_run_name=lambda: Path(flow_run.parameters["out"]).name, persist_result=False)
def conference_flow(source: str, out: str, config: str | None = None, work_pool: str | None = None) -> State[Any]:
    """Audit the papers that are new or have changed, and open approval gates. Paths are the serving machine's."""
    with attended():
        if command := _command.get():
            command.results = _conduct(command.run, work_pool)
            return _conclude(command.run, command.results)
        config_file = Path(config) if config else None

        def conduct(run: Run) -> State[Any]:
            _conduct(run, work_pool)
            settings = run.job.config.conference
            terms = Gates(config=config_file, most=settings.max_gates, priority=settings.gate_priority)
            gates.link(gates.fill_places(run.job.layout, terms))
            return _conclude(run, draw_conference(run.job.layout))

        try:
            return run_to_the_end(source, Path(out), load_config(config_file), conduct)
        except InUseError:
            return ended(Cancelled(name="Skipped", message=f"Another run is still at work on {out}."))


def run_conference(run: Run, work_pool: str | None) -> Results:
    """For someone who waits. It opens no gates."""
    ensure_server()
    token = _command.set(command := _Command(run))
    try:
        state = conference_flow(run.source, str(run.job.out), work_pool=work_pool, return_state=True)
    finally:
        _command.reset(token)
    if command.results is None:
        state.result()  # raises what stopped it
    assert command.results is not None
    return command.results


def _conduct(run: Run, work_pool: str | None) -> Results:
    latest = run.job.layout.state / "flow-run"
    if latest.exists():
        mark_lost(UUID(latest.read_text()), "Its process was killed. A later run took over.")
    write_atomic(latest, str(flow_run.id))
    desk = address_of(run.job.out)
    place = f"Desk: {desk}" if desk else f"Index: {run.job.out / INDEX}"
    log([place, f"To audit: {len(run.due):,} of {len(run.entries):,}."])
    if work_pool:
        send_to_pool(run, work_pool)
    else:
        audit_papers(run.job, run.arrivals(), Crew(run.job), run.report)
    results = run.finish()
    latest.unlink()
    return results


def _conclude(run: Run, results: Results) -> State[Any]:
    lines, desk = summary_lines(results), address_of(run.job.out)
    log(lines)
    place = f"[Open the desk]({desk})" if desk else markdown_text(f"Index: {run.job.out / INDEX}")
    create_markdown_artifact(
        "\n".join([place, "", *(f"- {markdown_text(line)}" for line in lines)]), description="Summary"
    )
    if results.having("failed"):
        return Failed(message=lines[0])
    return Cancelled(name="Unfinished", message=lines[0]) if results.having("pending") else Completed(message=lines[0])
