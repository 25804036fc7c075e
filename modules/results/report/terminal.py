"""The end of a run, in the terminal."""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.results.report import compiler, wording
from paperaudit.modules.results.report import coverage as numbers
from paperaudit.modules.results.report.locations import Locations
from paperaudit.modules.results.triage.comparison import Difference

_TOP = 5
_STATUS = {"ran": "Ran", "partial": "Ran in part", "pending": "Waiting", "failed": "Failed", "skipped": "Skipped"}


def print_findings(bundle: Bundle, locations: Locations) -> None:
    """Framed for a person, and as a compiler's lines for a program."""
    if not (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")):
        print(compiler.compiler_text(bundle.audit, locations), end="")
        return
    from paperaudit.modules.results.report.frames import Frames

    frames = Frames(bundle, locations)
    for finding in wording.standing(bundle.audit.findings):
        frames.show(finding)


def print_summary(bundle: Bundle, out: Path, quiet: bool = False, verbose: bool = False) -> None:
    """The top findings of an audit, and how it ended."""
    from paperaudit.modules.results.report.frames import Frames

    frames, standing = Frames(bundle), wording.standing(bundle.audit.findings)
    for finding in standing[:_TOP]:
        frames.show(finding)
    if len(standing) > _TOP:
        print(f"{len(standing) - _TOP} more in the report.\n")
    lines = list(closing(bundle.audit, quiet, verbose))
    for line in lines if quiet else (*_aftermath(bundle.audit), *lines, f"Report: {out / 'report.html'}"):
        print(line)


def _aftermath(audit: Audit) -> Iterator[str]:
    """What only `audit` can tell: the changes, the hearing and the cost."""
    if audit.changes and any(dict(audit.changes).values()):
        yield wording.since(audit.changes)
        yield from (f"   Fixed: {wording.one_line(item.observation)}" for item in audit.changes.fixed[:_TOP])
    if heard := wording.hearing(audit):
        yield heard
    if audit.usage.calls:
        yield wording.spending(audit.usage)


def closing(audit: Audit, quiet: bool = False, verbose: bool = False, fixable: int = 0) -> Iterator[str]:
    """One line, after whatever went wrong. Even `quiet` keeps that, as silence would pass for a clean paper."""
    if verbose:
        yield from coverage(audit)
        for row in wording.unconfirmed(audit):
            used = ", ".join([row.used, *map(wording.place, row.code[:1])])
            yield wording.one_line(f"Unconfirmed: {row.name}: {row.stated}, {wording.place(row.paper)} | {used}")
    else:
        yield from (*_statuses(audit, "pending"), *_statuses(audit, "failed"))
        yield from map(wording.one_line, wording.unread(audit))
    if quiet:
        return
    covered = numbers.coverage(audit)
    if any(row.source for row in covered):
        yield numbers.coverage_line(covered)
    parts = [wording.headline(audit)]
    if rows := wording.unconfirmed(audit):
        parts.append(f"{wording.counted(len(rows), 'setting')} unconfirmed.")
    if fixable:
        parts.append(f"--fix corrects {wording.counted(fixable, 'place')}.")
    if not verbose and (rows or any(check.status in ("partial", "skipped") for check in audit.checks)):
        parts.append("--verbose says more.")
    yield " ".join(parts)


def coverage(audit: Audit) -> Iterator[str]:
    """Every check's status, and what else was left out."""
    for status in _STATUS:
        yield from _statuses(audit, status)
    if earlier := [check.name for check in audit.checks if check.earlier]:
        yield f"With results kept from an earlier audit: {', '.join(earlier)}"
    yield from map(wording.one_line, wording.omissions(audit))


def _statuses(audit: Audit, status: str) -> Iterator[str]:
    """One line for all checks that ended the same way."""
    names = defaultdict(list)
    for check in audit.checks:
        if check.status == status and not (check.earlier and status == "ran"):
            names[check.reason].append(check.name)
    for reason, group in names.items():
        yield wording.one_line(f"{_STATUS[status]}: {', '.join(group)}" + (f" ({reason})" if reason else ""))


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
