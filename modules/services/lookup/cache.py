"""Answers of outside services, kept across papers. A failure raises, and so is never kept."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pydantic import TypeAdapter

from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.store import Store

T = TypeVar("T")


def cached(key: tuple[str, ...], shape: TypeAdapter[T], days: float, ask: Callable[[], T]) -> T:
    store, name = Store("lookups/v1", shape, days), digest(*key)
    with suppress(KeyError):
        return store[name]
    store[name] = answer = ask()
    return answer
