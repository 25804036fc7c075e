"""The folder of requests, as the audits and the agent both see it.

Whoever waits holds a shared lock on a folder: an audit on the whole, and a question on its own. The system releases
the locks of a process that dies, so what a killed audit left is never offered as work.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from paperaudit.modules.core.errors import InputError

REQUEST, REPLY, PROBLEM, DECLINED = "REQUEST.md", "reply.json", "problem.txt", "declined.txt"
POLL_SECONDS = 0.5
_START_SECONDS = 5


@cache
def attend(folder: Path) -> None:
    """Count this process as a running audit until it ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Name a folder for the requests: --model agent:DIR.") from error


@contextmanager
def awaiting(request: Path) -> Iterator[None]:
    with _opened(request) as handle:
        fcntl.flock(handle, fcntl.LOCK_SH)
        yield


def in_use(folder: Path) -> bool:
    try:
        with suppress(FileNotFoundError), _opened(folder) as handle:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def open_requests(folder: Path) -> list[Path]:
    """Those that an audit waits for, and that have no reply yet or one that was turned down."""
    requests = (file.parent for file in sorted(folder.glob(f"[!.]*/{REQUEST}")))
    return [request for request in requests if _unanswered(request) and in_use(request)]


def next_requests(folder: Path, seconds: float) -> list[Path] | None:
    """Waits this long at most for open requests. None means that no audit is running."""
    start, seen = time.monotonic(), False
    requests: list[Path] = []
    while True:
        before, requests, running = requests, open_requests(folder), in_use(folder)
        waited, seen = time.monotonic() - start, seen or running
        # Requests come in bursts, and an audit that was started a moment ago holds no lock yet.
        if not running and (seen or waited >= min(seconds, _START_SECONDS)):
            return None
        if waited >= seconds or (requests and requests == before):
            return requests
        time.sleep(2 * POLL_SECONDS)


def stamp(file: Path) -> int | None:
    with suppress(FileNotFoundError):
        return file.stat().st_mtime_ns
    return None


def _unanswered(request: Path) -> bool:
    """A problem bears the time of the reply that it is about."""
    reply = stamp(request / REPLY)
    return not (request / DECLINED).exists() and (reply is None or reply == stamp(request / PROBLEM))


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield handle
    finally:
        os.close(handle)
