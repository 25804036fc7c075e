"""Accepted answers, kept by the content of their question so that none is paid for twice."""

from pathlib import Path

from pydantic import ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.result import Call


class StoredAnswer(Record):
    version: int = 1
    text: str
    calls: tuple[Call, ...]
    """What it took to get, refused tries included."""


def recall(key: str) -> StoredAnswer | None:
    try:
        return StoredAnswer.model_validate_json(_path(key).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def keep(key: str, answer: StoredAnswer) -> None:
    _path(key).parent.mkdir(parents=True, exist_ok=True)
    write_atomic(_path(key), answer.model_dump_json())


def _path(key: str) -> Path:
    return home() / "answers" / key[:2] / f"{key}.json"
