"""Findings as a compiler prints them: `file:line: severity: message`."""

import re
from collections.abc import Iterator

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.locations import Locations


def compiler_text(audit: Audit, locations: Locations) -> str:
    return "".join(f"{line}\n" for finding in wording.standing(audit.findings) for line in _lines(finding, locations))


def github_text(audit: Audit, locations: Locations) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""
    commands = []
    for finding in wording.standing(audit.findings):
        anchor = wording.main_anchor(finding)
        fields = {
            "file": locations.path(anchor),
            "line": getattr(anchor, "line", None) or 1,
            "title": f"{finding.check}/{finding.rule}",
        }
        named = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in fields.items())
        commands.append(f"::{finding.severity} {named}::" + _escaped("\n".join(_lines(finding, locations))) + "\n")
    return "".join(commands)


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", wording.visible(text))


def _lines(finding: Finding, locations: Locations) -> Iterator[str]:
    label = f"[{finding.check}/{finding.rule} {finding.id}]"
    main = where(wording.main_anchor(finding), locations)
    yield wording.one_line(f"{main}: {finding.severity}: {finding.observation} {label}")
    for item in finding.evidence:
        note = "context" if isinstance(item, CodeEvidence) and item.role else item.kind
        yield "    " + wording.one_line(f"{where(item, locations)}: {note}: {wording.quote(item)}").rstrip(":")
    yield "    " + wording.one_line(f"fix: {finding.suggestion}")


def where(item: Evidence, locations: Locations) -> str:
    """In a PDF the page stands for the line."""
    if not isinstance(item, PaperEvidence | CodeEvidence | RegionEvidence):
        return wording.place(item)
    return f"{locations.path(item)}:{getattr(item, 'line', None) or getattr(item, 'page', None) or 1}"
