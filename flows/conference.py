"""The flow of many papers."""

import textwrap
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import State, flow
from prefect.artifacts import create_markdown_artifact
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from paperaudit.flows.papers import audit_papers, mark_lost
from paperaudit.flows.reproduce import open_gates
from paperaudit.flows.shards import send_to_pool
from paperaudit.flows.temporary import ensure_server
from paperaudit.modules.conference.crew import Crew
from paperaudit.modules.conference.gates import gates_to_open, mark_opened
from paperaudit.modules.conference.results import INDEX
from paperaudit.modules.conference.run import Run, open_run
from paperaudit.modules.conference.summary import summary_lines
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.pipeline.config import load_config


@flow(name="conference", flow_run_name=lambda: Path(flow_run.parameters["out"]).name, persist_result=False)
def conference_flow(source: str, out: str, config: str | None = None, work_pool: str | None = None) -> State[Any]:
    """Audit the papers that are new or have changed, and open approval gates. Paths are the serving machine's."""
    config_file = Path(config) if config else None
    with open_run(source, Path(out), load_config(config_file)) as run:
        results = _conduct(run, work_pool)
        _open_gates(run, results, config_file)
    return _state(results)


def run_conference(run: Run, work_pool: str | None) -> Results:
    """The same flow for someone who waits. It opens no gates."""
    results: list[Results] = []

    @flow(name="conference", flow_run_name=run.job.out.name, persist_result=False)
    def papers() -> State[Any]:
        results.append(_conduct(run, work_pool))
        return _state(results[0])

    ensure_server()
    state = papers(return_state=True)
    if not results:
        state.result()  # raises what stopped it
    return results[0]


def _conduct(run: Run, work_pool: str | None) -> Results:
    latest = run.job.layout.state / "flow-run"
    if latest.exists():
        mark_lost(UUID(latest.read_text()), "Its process was killed. A later run took over.")
    write_atomic(latest, str(flow_run.id))
    if work_pool:
        send_to_pool(run, work_pool)
    else:
        audit_papers(run.job, run.arrivals(), Crew(run.job), run.report)
    results = run.finish()
    lines = [*summary_lines(results), f"Index: {run.job.out / INDEX}"]
    create_markdown_artifact(textwrap.indent("\n".join(lines), "    "), description="Summary")  # code, so inert
    latest.unlink()
    return results


def _open_gates(run: Run, results: Results, config_file: Path | None) -> None:
    layout = run.job.layout
    for paper, entries in gates_to_open(layout, results.waiting, run.job.config.conference).items():
        if open_gates(layout.audit(paper), config_file, entries):
            mark_opened(layout, paper, entries)


def _state(results: Results) -> State[Any]:
    headline = summary_lines(results)[0]
    return Failed(message=headline) if results.having("failed") else Completed(message=headline)
