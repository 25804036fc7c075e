"""Where `serve` shows a folder. Each has a secret of its own, so that one conference's reviewer sees no other."""

import secrets
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from paperaudit.modules.conference.layout import conference_of
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.server import running_api

_KEY_LENGTH = 12


class _Shared(Record):
    folder: Path
    token: str


def announce_desks(origin: str) -> None:
    write_atomic(_shelf() / "origin", origin)


def address_of(folder: Path) -> str | None:
    """Of a conference's desk or an audit's report. None unless `serve` runs."""
    if not running_api() or not (origin := _shelf() / "origin").exists():
        return None
    folder = folder.resolve()
    if layout := conference_of(folder):
        return f"{origin.read_text()}/{_token(layout.out)}/papers/{quote(folder.name)}/"
    return f"{origin.read_text()}/{_token(folder)}/"


def folder_at(token: str) -> Path | None:
    key = token[:_KEY_LENGTH]
    shared = _read(_shelf() / f"{key}.json") if key.isalnum() else None
    return shared.folder if shared and secrets.compare_digest(shared.token.encode(), token.encode()) else None


def shared_folders() -> Iterator[Path]:
    return (shared.folder for shared in map(_read, _shelf().glob("*.json")) if shared)


def _token(folder: Path) -> str:
    key = digest(str(folder))[:_KEY_LENGTH]
    with FileLock(_shelf() / "lock"):
        if (shared := _read(file := _shelf() / f"{key}.json")) is None:
            shared = _Shared(folder=folder, token=key + secrets.token_hex(16))
            write_atomic(file, shared.model_dump_json())
    return shared.token


def _read(file: Path) -> _Shared | None:
    try:
        return _Shared.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return None


def _shelf() -> Path:
    (folder := home() / "desks").mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
