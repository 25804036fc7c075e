"""Findings as CSV, in which no cell can become a formula."""

import csv
import io
import re

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import wording

_COLUMNS = (
    *("number", "id", "severity", "check", "rule", "type", "source", "observation", "suggestion"),
    *("paper_at", "paper_quote", "code_at", "code_quote", "decision", "note", "decided_by"),
)
# Where a comma is the decimal mark, spreadsheets start a new cell after each semicolon, quoted or not.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


def findings_csv(audit: Audit) -> str:
    """The byte-order mark makes Excel read it as UTF-8."""
    out = io.StringIO()
    rows = [(str(number), *_cells(finding)) for number, finding in enumerate(audit.findings, 1)]
    csv.writer(out).writerows([_COLUMNS, *([inert_cell(wording.one_line(c)) for c in row] for row in rows)])
    return "\ufeff" + out.getvalue()


def inert_cell(text: str) -> str:
    return _FORMULA.sub(r"\1'", text)


def _cells(finding: Finding) -> list[str]:
    cells = [finding.id, finding.severity, finding.check, finding.rule, finding.type or "", finding.source]
    cells += [finding.observation, finding.suggestion]
    for kinds in (("paper", "region"), ("code",)):
        items = [item for item in finding.evidence if item.kind in kinds]
        cells += [" | ".join(map(wording.place, items)), " | ".join(filter(None, map(wording.quote, items)))]
    return cells + ([decision.verdict, decision.note, decision.by] if (decision := finding.decision) else ["", "", ""])
