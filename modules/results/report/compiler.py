"""Findings as a compiler prints them: `file:line: severity: message`."""

from collections.abc import Iterator

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.locations import Locations


def compiler_text(audit: Audit, locations: Locations) -> str:
    return "".join(f"{line}\n" for finding in wording.standing(audit.findings) for line in _lines(finding, locations))


def _lines(finding: Finding, locations: Locations) -> Iterator[str]:
    label = f"[{finding.check}/{finding.rule} {finding.id}]"
    where = _where(wording.main_anchor(finding), locations)
    yield wording.one_line(f"{where}: {finding.severity}: {finding.observation} {label}")
    for item in finding.evidence:
        note = "context" if isinstance(item, CodeEvidence) and item.role else item.kind
        yield "    " + wording.one_line(f"{_where(item, locations)}: {note}: {wording.quote(item)}").rstrip(":")
    yield "    " + wording.one_line(f"fix: {finding.suggestion}")


def _where(item: Evidence, locations: Locations) -> str:
    """In a PDF the page stands for the line."""
    if not isinstance(item, PaperEvidence | CodeEvidence | RegionEvidence):
        return wording.place(item)
    return f"{locations.path(item)}:{getattr(item, 'line', None) or getattr(item, 'page', None) or 1}"
