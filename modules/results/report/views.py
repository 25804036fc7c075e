"""The files that show an audit: `audit.json`, the tables and the reports."""

from pathlib import Path

from paperaudit.modules.core.atomic import write_together
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.results.report.annotated import write_annotated
from paperaudit.modules.results.report.html.page import Extra, html_report
from paperaudit.modules.results.report.html.sheets import kept_sheets
from paperaudit.modules.results.report.markdown import markdown_report
from paperaudit.modules.results.report.spreadsheet import findings_csv
from paperaudit.modules.results.store.folder import AUDIT, conference_above
from paperaudit.modules.results.store.tables import SCHEMAS, parquet_of, table_of

REPORT = "report.html"


def write_views(bundle: Bundle, out: Path) -> None:
    """A full disk changes no table or report, and of those `audit.json` is replaced last."""
    audit = bundle.audit
    extras: list[Extra] = ["back"] if conference_above(out) else []
    sheets = kept_sheets(bundle.paper, out) if audit.shows_pages else None
    write_together(
        {
            out / AUDIT: audit.model_dump_json(indent=1) + "\n",
            **{out / f"{name}.parquet": parquet_of(table_of(audit, name)) for name in SCHEMAS},
            out / "report.md": markdown_report(audit),
            out / "findings.csv": findings_csv(audit),
            out / REPORT: html_report(bundle, sheets, extras=extras),
        }
    )
    write_annotated(bundle, sheets, out)
