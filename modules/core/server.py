"""The secret of this user's Prefect servers, and the address of a running `paperaudit serve`."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import home

SECRET = "secret"
_LOCK, _ADDRESS = "serve.lock", "serve.url"


def secret() -> str:
    """`user:password`, made on first use. No sandbox is shown the file."""
    file = home() / SECRET
    with FileLock(home() / f"{SECRET}.lock"):
        file.touch(mode=0o600)
        file.chmod(0o600)
        if not file.read_text().strip():
            file.write_text(f"paperaudit:{secrets.token_urlsafe(32)}\n")
        return file.read_text().strip()


@contextmanager
def sole_server() -> Iterator[None]:
    lock = FileLock(home() / _LOCK)
    try:
        lock.acquire(timeout=1)  # `running_api` holds it for an instant
    except Timeout as error:
        raise InputError(f"`paperaudit serve` already runs for {home()}. Use that one, or stop it first.") from error
    try:
        (home() / _ADDRESS).unlink(missing_ok=True)
        yield
    finally:
        (home() / _ADDRESS).unlink(missing_ok=True)
        lock.release()


def announce(api: str) -> None:
    write_atomic(home() / _ADDRESS, api)


def running_api() -> str | None:
    """The lock is the proof, so that the secret never goes to whatever has taken a dead server's port."""
    try:
        api = (home() / _ADDRESS).read_text()
        with FileLock(home() / _LOCK, timeout=0.05):
            return None
    except Timeout:
        return api
    except FileNotFoundError:
        return None
