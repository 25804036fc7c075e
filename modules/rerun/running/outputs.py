"""What is kept of a run: its logs as plain lines, and the text files that its commands wrote."""

import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from paperaudit.modules.core.redaction import masked

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x85\u2028\u2029]")
_MOST_FILES = 100
_LARGEST_FILE = 2_000_000
Stamps = dict[str, tuple[int, int]]


def tidy_log(log: Path) -> None:
    log.write_text(_plain(log.read_text(encoding="utf-8", errors="replace")), encoding="utf-8")


def last_words(log: Path) -> str:
    """The line that most likely says why a command failed."""
    lines = [line.strip() for line in log.read_text(encoding="utf-8").split("\n") if line.strip()][-12:]
    telling = [line for line in lines if re.search(r"(?i)error|not found|cannot|failed", line)]
    return (telling or lines or [""])[-1][:200]


def stamps(code: Path) -> Stamps:
    """The time and size of each regular file. No link is followed."""
    found = {}
    pending = [] if code.is_symlink() else [code]
    while pending:
        with suppress(OSError):
            for path in pending.pop().iterdir():
                if stat.S_ISDIR((status := path.lstat()).st_mode):
                    pending.append(path)
                elif stat.S_ISREG(status.st_mode):
                    found[path.relative_to(code).as_posix()] = status.st_mtime_ns, status.st_size
    return found


def keep_results(code: Path, before: Stamps, wanted: Collection[str], folder: Path, room: int) -> dict[str, Path]:
    """A file that came with the repository, and that the commands left alone, is no result."""
    written = {name: stamp[1] for name, stamp in stamps(code).items() if before.get(name) != stamp}
    kept: dict[str, Path] = {}
    for name in sorted(written, key=lambda name: (name not in wanted, written[name], name)):
        fits = written[name] <= (room if name in wanted else min(room, _LARGEST_FILE))
        if fits and len(kept) < _MOST_FILES and name.isprintable() and os.access(code / name, os.R_OK):
            text = (code / name).read_text(encoding="utf-8", errors="replace")
            if text and "\0" not in text:
                safe = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)[-80:]
                kept[name] = folder / f"{len(kept) + 1}-{safe}.txt"
                folder.mkdir(exist_ok=True)
                kept[name].write_text(_plain(text), encoding="utf-8")
                room -= written[name]
    return kept


def _plain(text: str) -> str:
    return masked(_TERMINAL_CODES.sub("", text))
