"""An interrupt reaches the main thread alone. Through this, the other threads stop asking models too."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from paperaudit.modules.core.errors import PendingError

T = TypeVar("T")
_POLL_SECONDS = 0.2
_INTERRUPTED = "interrupted; repeat the command to go on"
_interrupted = threading.Event()


@contextmanager
def passing_on_interrupts() -> Iterator[None]:
    """Around the place where the main thread waits for others."""
    if threading.current_thread() is threading.main_thread():
        _interrupted.clear()
    try:
        yield
    except Exception:
        raise
    except BaseException:  # Ctrl-C, or what Prefect makes of SIGTERM
        _interrupted.set()
        raise


def pause(seconds: float) -> None:
    if _interrupted.wait(seconds):
        raise PendingError(_INTERRUPTED)


def until_interrupted(job: Callable[[], T]) -> T:
    """The job's result. After an interrupt no job starts, and one that is under way is left behind."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    if not _interrupted.is_set():
        threading.Thread(target=run, daemon=True).start()
    while not future.done():
        if _interrupted.is_set():
            raise PendingError(_INTERRUPTED)
        wait([future], _POLL_SECONDS)
    return future.result()
