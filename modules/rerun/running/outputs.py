"""What is kept of a run: its logs as plain lines, and the text files that its commands wrote."""

import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from paperaudit.modules.checks.shared.matching.layouts import rows_of
from paperaudit.modules.core.redaction import masked
from paperaudit.modules.core.text import read_text
from paperaudit.modules.inputs.code.languages import is_notebook
from paperaudit.modules.rerun.running.workspace import R_ERROR

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x85\u2028\u2029]")
_NOT_FOUND = re.compile(
    r"(?m)^.{0,200}: (?!module:|conda:|activate:|source:|nvidia-smi:|kpsewhich:)[\w.+-]+: (?:command )?not found$"
)
"""Not those that only load an environment, or ask about a GPU or TeX."""
_RAISED = re.compile(r'"ename": "(\w+)",\s*"evalue": "(.*)"')
_KNITTED_ERROR = re.compile(r"(?m)^## Error.*(?:\n## !.*)?")
_PICTURES = (".pdf", ".ps", ".eps", ".svg", ".pgf")
_LARGEST_NOTEBOOK = 100_000_000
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


def hidden_failure(log: Path) -> str | None:
    """A script without `set -e` goes on past a program that is not there, and may end well."""
    before, failed, _ = read_text(log).partition(R_ERROR)
    if failed:
        return f"R met an error: {' '.join(before[max(before.rfind('Error'), 0) :].split())[:200]}"
    missing = _NOT_FOUND.search(before)
    return missing and f"A program that the commands need is missing: {missing[0].strip()[:200]}"


def keep_results(
    code: Path, before: Stamps, wanted: Collection[str], folder: Path, room: int
) -> tuple[dict[str, Path], str | None]:
    """Where each is kept, and the first error in a notebook or a knitted document, which go on past one.

    A file that came with the repository, and that the commands left alone, is no result.
    """
    written = {name: stamp[1] for name, stamp in stamps(code).items() if before.get(name) != stamp}
    kept: dict[str, Path] = {}
    errors = []
    for name in sorted(written, key=lambda name: (not (name in wanted or is_notebook(name)), written[name], name)):
        largest = _LARGEST_NOTEBOOK if is_notebook(name) else room if name in wanted else min(room, _LARGEST_FILE)
        if (
            written[name] <= largest
            and len(kept) < _MOST_FILES
            and name.isprintable()
            and os.access(code / name, os.R_OK)
        ):
            text = "" if name.lower().endswith(_PICTURES) else read_text(code / name)
            errors += [f"{name} met an error: {_plain(error)}" for error in _errors(name, text)[:1]]
            if is_notebook(name):
                text = "\n".join("\t".join(field.text for field in row) for row in rows_of(name, text))[:room]
            if text and "\0" not in text:
                safe = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)[-80:]
                kept[name] = folder / f"{len(kept) + 1}-{safe}.txt"
                folder.mkdir(exist_ok=True)
                kept[name].write_text(_plain(text), encoding="utf-8")
                room -= len(text)
    return kept, next(iter(errors), None)


def _errors(name: str, text: str) -> list[str]:
    if is_notebook(name):
        return [f"{kind}: {reason[:200]}" for kind, reason in _RAISED.findall(text)]
    return [" ".join(error.replace("##", "").split())[:200] for error in _KNITTED_ERROR.findall(text)]


def _plain(text: str) -> str:
    return masked(_TERMINAL_CODES.sub("", text))
