"""An audit's summary, findings and plan, shown with its run in the dashboard."""

import re

from prefect.artifacts import create_markdown_artifact, create_table_artifact

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.results.report import terminal, wording

_MOST_ROWS = 100


def attach(audit: Audit) -> None:
    lines = [wording.headline(audit), *terminal.coverage(audit), wording.spending(audit.usage)]
    summary = "\n".join([f"# {_inert(audit.paper.title)}", "", *(f"- {_inert(line)}" for line in lines)])
    create_markdown_artifact(summary, description="Summary")
    findings = [
        {"severity": item.severity, "check": item.check, "finding": item.observation, "fix": item.suggestion}
        for item in audit.findings[:_MOST_ROWS]
    ]
    plan = [{"id": item.id, "entry": item.title, "priority": item.priority, "state": item.state} for item in audit.plan]
    for description, rows in (("Findings", findings), ("Reproduction plan", plan)):
        if rows:
            table = [{column: _inert(text) for column, text in row.items()} for row in rows]
            create_table_artifact(table, description=description)


def _inert(text: str) -> str:
    """The dashboard renders Markdown, in which a paper's text could otherwise load an image."""
    return re.sub(r"([\\`*_\[\]<>|#~])", r"\\\1", wording.one_line(text))
