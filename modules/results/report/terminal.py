"""The end of a run, in the terminal."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.triage.comparison import Difference

_TOP = 5
_STATUS = {"ran": "Ran", "partial": "Ran in part", "pending": "Waiting", "failed": "Failed", "skipped": "Skipped"}


def print_summary(audit: Audit) -> None:
    """The top findings, what was and was not checked, and the cost."""
    lines = [wording.one_line(audit.paper.title), wording.headline(audit), ""]
    if audit.changes and any(dict(audit.changes).values()):
        fixed = (f"   Fixed: {wording.one_line(item.observation)}" for item in audit.changes.fixed[:_TOP])
        lines += [wording.since(audit.changes), *fixed, ""]
    standing = [(number, item) for number, item in enumerate(audit.findings, 1) if not wording.rejected(item)]
    for number, finding in standing[:_TOP]:
        lines += [*_finding(number, finding), ""]
    if len(standing) > _TOP:
        lines += [f"{len(standing) - _TOP} more in the report.", ""]
    print("\n".join([*lines, *coverage(audit), wording.spending(audit.usage)]))


def coverage(audit: Audit) -> Iterator[str]:
    """One line for all checks that ended the same way."""
    for status, label in _STATUS.items():
        names = defaultdict(list)
        for check in audit.checks:
            if check.status == status and not (check.earlier and status == "ran"):
                names[check.reason].append(check.name)
        for reason, group in names.items():
            yield wording.one_line(f"{label}: {', '.join(group)}" + (f" ({reason})" if reason else ""))
    if earlier := [check.name for check in audit.checks if check.earlier]:
        yield f"With results kept from an earlier audit: {', '.join(earlier)}"
    yield from map(wording.one_line, wording.omissions(audit))


def difference_text(difference: Difference) -> str:
    groups = {"Fixed": difference.fixed, "New": difference.new, "Remaining": difference.remaining}
    lines = []
    for title, findings in (
        groups | ({"Gone, but not found right": difference.unchecked} if difference.unchecked else {})
    ).items():
        lines.append(f"{title}: {len(findings)}")
        for item in findings:
            where = wording.place(wording.main_anchor(item))
            severity = "rejected" if wording.rejected(item) else item.severity
            lines.append("  " + wording.one_line(f"{item.id} {severity} at {where}: {item.observation}"))
    return "\n".join(lines)


def _finding(number: int, finding: Finding) -> Iterator[str]:
    places = ", ".join(dict.fromkeys(map(wording.place, finding.evidence)))
    yield wording.one_line(f"{number}. {finding.severity} ({wording.kind(finding)}) at {places}")
    width = min(shutil.get_terminal_size().columns, 110)
    for text in (finding.observation, f"Fix: {finding.suggestion}"):
        yield textwrap.fill(wording.one_line(text), width, initial_indent="   ", subsequent_indent="   ")
