"""Everything that an audit leaves in its folder."""

from pathlib import Path

from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.results.report.html.page import html_report
from paperaudit.modules.results.report.html.pages import sheets_of
from paperaudit.modules.results.report.markdown import markdown_report
from paperaudit.modules.results.report.spreadsheet import findings_csv
from paperaudit.modules.results.store.folder import save
from paperaudit.modules.results.triage.decisions import apply_decisions

REPORT = "report.html"


def publish(bundle: Bundle, out: Path) -> Bundle:
    """The bundle comes back with the decisions stored in `out` on its findings."""
    bundle = bundle.model_copy(update={"audit": apply_decisions(bundle.audit, out)})
    reports = {
        REPORT: html_report(bundle, sheets_of(bundle.paper) if bundle.audit.shows_pages else None),
        "report.md": markdown_report(bundle.audit),
        "findings.csv": findings_csv(bundle.audit),
    }
    save(bundle, out, reports)
    return bundle
