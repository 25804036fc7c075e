"""Whether a running process tree is within its grant. It is watched from outside, since rlimits bind one process
at a time, and root not at all."""

import os
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from paperaudit.modules.core.records.plan import Grant

MB = 1 << 20
THREADS_PER_PROCESS = 32
_BLOCK = 512
_LEAST_FILE = 1_024
_RESERVE = 200 * MB
_REST = 20
"""A count of the files is followed by a pause this many times as long, unless the disk fills quickly."""


class Meter:
    def __init__(self, folder: Path, grant: Grant, deadline: float) -> None:
        self._folder, self._grant, self._deadline = folder, grant, deadline
        self._used = self._free = 0
        self._next_count = 0.0

    def excess(self, processes: Sequence[psutil.Process]) -> str | None:
        """The limit that is passed, in words."""
        grant = self._grant
        if time.monotonic() > self._deadline:
            return f"the time limit of {grant.minutes:g} minutes"
        if len(processes) > grant.processes or _total(processes, "threads") > grant.processes * THREADS_PER_PROCESS:
            return f"the limit of {grant.processes} processes"
        # Forked workers share pages, which only the slower measure counts once.
        if all(_total(processes, measure) > grant.memory_mb * MB for measure in ("resident", "proportional")):
            return f"the memory limit of {grant.memory_mb} MB"
        return self._disk(processes)

    def _disk(self, processes: Sequence[psutil.Process]) -> str | None:
        free, limit = shutil.disk_usage(self._folder).free, self._grant.disk_mb * MB
        if free < _RESERVE:
            return f"the last {_RESERVE // MB} MB of the disk; set TMPDIR to a larger one"
        if (start := time.monotonic()) >= self._next_count or self._used + self._free - free > limit:
            try:
                files = {(item.st_dev, item.st_ino): item for item in (*_files(self._folder), *_nameless(processes))}
            except OSError:
                return "a folder whose size cannot be read"
            self._used = sum(max(item.st_blocks * _BLOCK, _LEAST_FILE) for item in files.values())
            self._free, self._next_count = free, start + (time.monotonic() - start) * _REST
        return f"the disk limit of {self._grant.disk_mb} MB" if self._used > limit else None


def _total(processes: Sequence[psutil.Process], measure: str) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.num_threads() if measure == "threads" else _memory(process, measure == "proportional")
    return total


def _memory(process: psutil.Process, proportional: bool) -> int:
    with suppress(psutil.AccessDenied, AttributeError):
        if proportional:
            return int(process.memory_full_info().pss)
    return int(process.memory_info().rss)


def _files(root: Path) -> Iterator[os.stat_result]:
    pending = [str(root)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as items:
            for item in items:
                with suppress(FileNotFoundError):
                    yield item.stat(follow_symlinks=False)
                    if item.is_dir(follow_symlinks=False):
                        pending.append(item.path)


def _nameless(processes: Sequence[psutil.Process]) -> Iterator[os.stat_result]:
    """Files that were deleted but are still open."""
    for process in processes:
        with suppress(OSError):
            for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
                with suppress(OSError):
                    if stat.S_ISREG((status := descriptor.stat()).st_mode) and not status.st_nlink:
                        yield status
