"""Two audits set against each other."""

from pathlib import Path

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.pipeline.record.folder import current, last_stored, read
from paperaudit.modules.results.report.wording import one_line
from paperaudit.modules.results.triage.comparison import Difference, compare
from paperaudit.modules.results.triage.kinship import same_paper, same_summary


def last_two(out: Path) -> Difference:
    if out.is_file() or (before := last_stored(out).before) is None:
        raise InputError(f"{out} holds only one audit. Audit the next draft into its folder, or name a second audit.")
    return compare(before, current(out))


def between(old: Path, new: Path) -> Difference:
    before, now = read(old), read(new)
    audit, later = (side.audit if isinstance(side, Bundle) else side for side in (before, now))
    if isinstance(before, Bundle) and isinstance(now, Bundle):
        related = same_paper(before.paper, now.paper)
    else:
        related = same_summary(audit.paper, later.paper)
    if not related:
        titles = " and ".join(f"“{one_line(side.paper.title)}”" for side in (audit, later))
        raise InputError(f"These are audits of different papers, {titles}. Give two drafts of one paper.")
    return compare(audit, now)
