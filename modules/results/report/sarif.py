"""SARIF 2.1.0, with everything that GitHub code scanning requires."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.locations import Locations

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MOST_RESULTS = 25_000
Json = dict[str, Any]


def sarif(audit: Audit, locations: Locations, fixes: Mapping[str, Json] | None = None) -> str:
    """`fixes` are by the finding's id."""
    findings = wording.standing(audit.findings)[:_MOST_RESULTS]
    rules = sorted({(finding.check, finding.rule) for finding in findings})
    notices = [
        {
            "level": "error" if check.status == "failed" else "note",
            "message": {"text": _escaped(f"{check.name}: {check.status}: {check.reason}")},
        }
        for check in audit.checks
        if check.status != "ran"
    ]
    # GitHub refuses an empty list of rules, so each check stands there even if it found nothing.
    described = [_rule(*rule) for rule in rules] or [_rule(check.name) for check in audit.checks]
    succeeded = all(check.status != "failed" for check in audit.checks)
    run = {
        "tool": {"driver": {"name": "paperaudit", "semanticVersion": audit.version, "rules": described}},
        "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, locations) | (fixes or {}).get(finding.id, {}) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(check: str, rule: str | None = None) -> Json:
    title = f"{check.capitalize()}: {rule}" if rule else check.capitalize()
    entry = f"{{check: {check}, rule: {rule}}}" if rule else f"{{check: {check}}}"
    return {
        "id": f"{check}/{rule}" if rule else check,
        "shortDescription": {"text": title},
        "fullDescription": {"text": f"{title}. An error is certain; a warning needs a person to look."},
        "help": {"text": f"Each result quotes its evidence and gives a fix. To hide them, list {entry} under ignore."},
    }


def _result(finding: Finding, locations: Locations) -> Json:
    main = wording.main_anchor(finding)
    text = [_escaped(finding.observation), f"Fix: {_escaped(finding.suggestion)}"]
    related: list[Json] = []
    for item in finding.evidence:
        name = _escaped(wording.place(item))
        if item is not main and isinstance(item, PaperEvidence | CodeEvidence | RegionEvidence):
            related.append({"id": len(related) + 1, **_location(item, locations)})
            name = f"[{name}]({len(related)})"  # related locations show only when the message links them
        text.append(f"{name}: {_escaped(wording.quote(item))}".rstrip(": "))
    return {
        "ruleId": f"{finding.check}/{finding.rule}",
        "level": finding.severity,
        "message": {"text": "\n".join(text)},
        "locations": [_location(main, locations)],
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.id}:1"},
    }


def _location(item: PaperEvidence | CodeEvidence | RegionEvidence, locations: Locations) -> Json:
    """A PDF has no lines, so its first stands in, and the message names the page."""
    line = getattr(item, "line", None) or 1
    region = {"startLine": line, "startColumn": 1, "endLine": getattr(item, "end_line", None) or line}
    region["endColumn"] = len(wording.quote(item).rpartition("\n")[2]) + 1 if not getattr(item, "page", None) else 1
    uri = quote(locations.path(item), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _escaped(text: str) -> str:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", wording.one_line(text)))
