"""What became of the findings between two audits."""

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.triage.matching import Likeness, pair


class Difference(Record):
    fixed: tuple[Finding, ...]
    new: tuple[Finding, ...]
    remaining: tuple[Finding, ...]
    unchecked: tuple[Finding, ...]
    """Gone, but from a check that did less the second time."""


def compare(old: Audit, new: Audit) -> Difference:
    pairs = pair([Likeness.of(item) for item in old.findings], [Likeness.of(item) for item in new.findings])
    gone = [finding for index, finding in enumerate(old.findings) if index not in pairs.values()]
    return Difference(
        fixed=tuple(finding for finding in gone if _looked_for(finding, old, new)),
        new=tuple(finding for index, finding in enumerate(new.findings) if index not in pairs),
        remaining=tuple(finding for index, finding in enumerate(new.findings) if index in pairs),
        unchecked=tuple(finding for finding in gone if not _looked_for(finding, old, new)),
    )


def _looked_for(finding: Finding, old: Audit, new: Audit) -> bool:
    before, now = (next((item for item in audit.checks if item.name == finding.check), None) for audit in (old, new))
    kinds = {item.kind for item in finding.evidence}
    if now is None or now.status not in ("ran", "partial"):
        return False
    if "log" in kinds:
        ran_before, ran_now = ({entry.id for entry in audit.plan if entry.state == "ran"} for audit in (old, new))
        return ran_before <= ran_now
    offline_rule = finding.source == "rule" and "url" not in kinds
    return offline_rule or now.status == "ran" or (before is not None and now.reason == before.reason)
