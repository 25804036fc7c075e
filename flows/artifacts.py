"""What a run shows in the dashboard: its log, which is the tab that opens first, and its artifacts."""

import logging
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import State, get_client
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.actions import LogCreate
from prefect.runtime import flow_run

from paperaudit.modules.conference.addresses import address_of
from paperaudit.modules.conference.gates import experiment_of
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import terminal, wording
from paperaudit.modules.results.report.markdown import markdown_text

_MOST_ROWS = 100


def log(lines: Iterable[str], level: int = logging.INFO, run: UUID | None = None) -> None:
    """In one request, and not through Prefect's logger, which would also print to the user's terminal."""
    message = "\n".join(wording.visible(line) for line in lines)
    entry = LogCreate(
        name="paperaudit", level=level, message=message, timestamp=datetime.now(UTC), flow_run_id=run or flow_run.id
    )
    with get_client(sync_client=True) as client:
        client.create_logs([entry])


def ended(state: State[Any]) -> State[Any]:
    """The state, once its message is in the log."""
    if state.message:
        log([state.message], logging.ERROR if state.is_failed() or state.is_crashed() else logging.INFO)
    return state


def attach(audit: Audit, folder: Path | None = None) -> None:
    """The audit as it is now. Decisions and verdicts come later, so those are left to the linked report.

    The dashboard renders Markdown, in which a paper's text could load an image if it were not escaped.
    """
    report = address_of(folder) if folder else None
    lines = [wording.headline(audit), *terminal.coverage(audit), wording.spending(audit.usage)]
    log([wording.one_line(audit.paper.title), *([f"Report: {report or folder}"] if folder else []), *lines])
    parts = [f"# {markdown_text(audit.paper.title)}", "\n".join(f"- {markdown_text(line)}" for line in lines)]
    if report:
        parts.insert(1, f"[Open the report]({report}), which has the decisions and verdicts as they stand.")
    findings = [_finding(item, report) for item in audit.findings[:_MOST_ROWS]]
    plan = [[item.id, markdown_text(item.claim), item.cost, item.priority] for item in map(experiment_of, audit.plan)]
    parts += _table("Findings", ("Bears on", "Severity", "Where", "Finding", "Fix"), findings)
    parts += _table("Reproduction plan", ("Entry", "Claim", "Cost", "Priority"), plan)
    create_markdown_artifact("\n\n".join(parts), description="Summary")


def _finding(finding: Finding, report: str | None) -> list[str]:
    places = dict.fromkeys(wording.place(item) for item in finding.evidence if item.kind != "url")
    where = markdown_text(", ".join(list(places)[:3]))
    linked = f"[{where}]({report}#{finding.id})" if report else where
    return [
        finding.impact,
        finding.severity,
        linked,
        markdown_text(finding.observation),
        markdown_text(finding.suggestion),
    ]


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = (f"| {' | '.join(cells)} |" for cells in (header, ["---"] * len(header), *rows))
    return [f"## {title}", "\n".join(lines)] if rows else []
