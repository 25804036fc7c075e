"""Independent pieces of one step, side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar, cast

from paperaudit.modules.core.errors import PendingError

T = TypeVar("T")
U = TypeVar("U")
_MOST_THREADS = 16


def gather(jobs: Iterable[Callable[[], T]]) -> list[T]:
    """Every job runs even if one raises, so that a batch holds all the requests that are ready."""
    with ThreadPoolExecutor(_MOST_THREADS) as pool:
        futures = [pool.submit(copy_context().run, job) for job in jobs]
    for future in futures:
        if (error := future.exception()) and not isinstance(error, PendingError):
            raise error
    return [future.result() for future in futures]


def both(first: Callable[[], T], second: Callable[[], U]) -> tuple[T, U]:
    return cast(tuple[T, U], tuple(gather([first, second])))
