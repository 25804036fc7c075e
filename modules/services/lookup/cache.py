"""Answers of outside services, kept across papers. A failure raises, and so is never kept."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import digest

T = TypeVar("T")
_FORMAT = "v1"
_SECONDS_A_DAY = 86_400


def cached(key: tuple[str, ...], shape: TypeAdapter[T], days: float, ask: Callable[[], T]) -> T:
    name = digest(*key)
    path = home() / "lookups" / _FORMAT / name[:2] / f"{name}.json"
    with suppress(FileNotFoundError, ValidationError):
        if time.time() - path.stat().st_mtime < days * _SECONDS_A_DAY:
            return shape.validate_json(path.read_bytes())
    answer = ask()
    if days:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, shape.dump_json(answer))
    return answer
