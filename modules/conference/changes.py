"""Whether a paper's stored audit still holds."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from paperaudit.modules.conference.downloads import has_changed
from paperaudit.modules.conference.layout import STATE, Job
from paperaudit.modules.conference.records import Entry, Fingerprint
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.code.errors import DeadLinkError
from paperaudit.modules.inputs.code.exclusions import folder_reason, is_tool_folder
from paperaudit.modules.inputs.fetch.download import is_web_address
from paperaudit.modules.inputs.paper.formats import format_of
from paperaudit.modules.results.store.folder import AUDIT


def is_current(job: Job, entry: Entry) -> bool:
    outcome = job.layout.outcome(entry.id)
    if not outcome or outcome.state != "audited" or not (job.layout.audit(entry.id) / AUDIT).exists():
        return False
    if fingerprint(job, entry, outcome.fingerprint).content != outcome.fingerprint.content:
        return False
    with suppress(UnavailableError, InputError):  # an outage is no reason to give up a good audit
        for place, source in enumerate((entry.paper, *entry.supplements)):
            if is_web_address(source) and has_changed(job, source, outcome.downloads.get(place)):
                return False
    with suppress(UnavailableError, InputError):
        code = entry.code or outcome.link
        return code is None or head_of(code, entry.revision, job.config.limits) == outcome.head
    return True


def head_of(source: str, revision: str | None, limits: Limits) -> str | None:
    """The commit that a git URL points at now. None for a dead link, and for code that is not a git URL."""
    if Path(source).is_absolute():
        return None
    from paperaudit.modules.inputs.code.git import remote_commit

    try:
        return remote_commit(source, revision, limits)
    except DeadLinkError:
        return None


def fingerprint(job: Job, entry: Entry, known: Fingerprint | None = None) -> Fingerprint:
    limits, given = job.config.limits, (job.key, entry.model_dump_json(exclude={"title", "authors", "email"}))
    parts = map(Path, (entry.paper, *entry.supplements))
    roots = [part.parent if (form := format_of(part)) and form.includes else part for part in parts]
    roots.append(Path(entry.code or ""))
    files = [file for root in roots if root.is_absolute() for file in islice(_files(root), limits.entries)]
    stamp = digest(*given, *(f"{file} {status.st_size} {status.st_ctime_ns}" for file, status in files))
    if known and known.stamp == stamp:
        return known
    contents = (f"{file} {_content(file, status, limits.paper_mb * MB)}" for file, status in files)
    return Fingerprint(stamp=stamp, content=digest(*given, *contents))


def _files(root: Path) -> Iterator[tuple[Path, os.stat_result]]:
    yield from _regular(root)
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if _may_matter(Path(folder, name)))
        for name in sorted(names):
            if not (file := Path(folder, name)).is_symlink():
                yield from _regular(file)


def _regular(file: Path) -> Iterator[tuple[Path, os.stat_result]]:
    with suppress(OSError):
        if file.is_file():
            yield file, file.stat()


def _may_matter(folder: Path) -> bool:
    with suppress(OSError):
        return not (is_tool_folder(folder.name) or folder_reason(folder) or (folder / STATE).exists())
    return False


def _content(file: Path, status: os.stat_result, largest: int) -> str:
    """Weights and data sets are judged by size and time."""
    if status.st_size <= largest:
        with suppress(OSError), file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    return f"{status.st_size} {status.st_mtime_ns}"
