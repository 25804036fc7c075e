"""Everything that an audit leaves in its folder."""

from pathlib import Path

from markdown_it import MarkdownIt

from paperaudit.modules.config.root import Config
from paperaudit.modules.records.bundle import Bundle
from paperaudit.modules.report.markdown import markdown_report
from paperaudit.modules.report.spreadsheet import findings_csv
from paperaudit.modules.review.decisions import apply_decisions
from paperaudit.modules.store.atomic import write_together
from paperaudit.modules.store.folder import save

REPORT = "report.html"


def publish(bundle: Bundle, out: Path, config: Config) -> Bundle:
    """The bundle comes back with the decisions stored in `out` on its findings."""
    bundle = bundle.model_copy(update={"audit": apply_decisions(bundle.audit, out)})
    text = markdown_report(bundle.audit)
    reports = {
        out / REPORT: "<!doctype html><meta charset=utf-8>" + MarkdownIt("js-default").render(text),
        out / "report.md": text,
        out / "findings.csv": findings_csv(bundle.audit),
    }
    save(bundle, out)
    write_together(reports)
    return bundle
