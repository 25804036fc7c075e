"""Calls in a child process, which has a memory cap and can be killed: no timeout interrupts C code.

`multiprocessing` is not used, as its children import the caller's main module, and Prefect with it.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar, cast

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError

T = TypeVar("T")
_CALLS_PER_PROCESS = 50
# These libraries otherwise reserve memory for each core, which counts against a cap.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_START = (
    "import gc, sys; gc.set_threshold(50_000); sys.path[:] = sys.argv[3:];"
    "from {0} import serve; serve(*map(int, sys.argv[1:3]))"
)


class StoppedError(InputError):
    """The child ran out of time or memory, or crashed."""


def isolated(function: Callable[..., T], *args: Any, limits: Limits, name: str = "The input") -> T:
    """`function(*args)` in a child of its own. All three, and the result or error, must be picklable."""
    with closing(Child(limits.memory_mb, limits.read_seconds, "limits.read_seconds")) as child:
        try:
            return child.call(function, *args)
        except StoppedError as error:
            raise StoppedError(f"{name}: {error}") from error


class Child:
    """Serves one call at a time and keeps its imports. After a crash, the next call starts a new process."""

    def __init__(self, memory_mb: int, seconds: int, seconds_key: str) -> None:
        self._memory_mb, self._seconds, self._seconds_key = memory_mb, seconds, seconds_key
        self._process: subprocess.Popen[bytes] | None = None
        self._calls = 0

    def call(self, function: Callable[..., T], *args: Any) -> T:
        if self._calls == _CALLS_PER_PROCESS:  # what C libraries leak is given back
            self.close()
        message, start = pickle.dumps((function, args, self._seconds)), time.monotonic()
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        self._calls += 1
        try:
            process.stdin.write(message)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as broken:
            code = process.wait()
            self.close()
            raise StoppedError(self._cause(code, time.monotonic() - start)) from broken
        except BaseException:
            self.close()
            raise
        if isinstance(error, MemoryError):
            self.close()
            raise StoppedError(_too_large(self._memory_mb))
        if error is not None:
            raise error
        return cast(T, result)

    def kill(self) -> None:
        """From any thread. Programs that the child started end too."""
        if process := self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        process, self._process, self._calls = self._process, None, 0
        if process:
            with suppress(BrokenPipeError), process:
                pass

    def _start(self) -> subprocess.Popen[bytes]:
        # The working folder may be the repository under audit, so nothing is imported from it.
        path = [folder for folder in sys.path if folder]
        command = [sys.executable, "-P", "-c", _START.format(__name__), str(self._memory_mb), str(os.getpid()), *path]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | _FRUGAL, start_new_session=True)

    def _cause(self, code: int, seconds: float) -> str:
        if code == -signal.SIGALRM and seconds >= self._seconds:
            return f"took more than {self._seconds} s. Raise {self._seconds_key}, or check the input."
        if code == -signal.SIGALRM:
            return "reading it took too long. Raise limits.read_seconds, or check the input."
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return f"its process crashed ({how}). The input may be damaged, or need more than limits.memory_mb."


@contextmanager
def reading_limit(seconds: int) -> Iterator[None]:
    """Within a child's call, a shorter time for the part that reads the input. Elsewhere it does nothing."""
    left, start = signal.getitimer(signal.ITIMER_REAL)[0], time.monotonic()
    if shorter := seconds < left:
        signal.alarm(seconds)
    try:
        yield
    finally:
        if shorter:
            signal.setitimer(signal.ITIMER_REAL, max(left - (time.monotonic() - start), 0.1))


class _Clock:
    def __init__(self) -> None:
        self._lock, self._waiting, self._left = threading.Lock(), 0, 0.0

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """While any thread is in here, a child's time limit stands still: waiting for someone else is no hang."""
        with self._lock:
            if not self._waiting:
                self._left = signal.setitimer(signal.ITIMER_REAL, 0)[0]
            self._waiting += 1
        try:
            yield
        finally:
            with self._lock:
                self._waiting -= 1
                if not self._waiting:
                    signal.setitimer(signal.ITIMER_REAL, self._left)


off_the_clock = _Clock().stopped


@contextmanager
def memory_limit(memory_mb: int, name: str) -> Iterator[None]:
    """For a command that cannot spare the time to start a child. It caps the whole process."""
    before, _ = resource.getrlimit(resource.RLIMIT_DATA)
    os.environ.update(_FRUGAL)
    _cap(memory_mb << 20)
    try:
        yield
    except MemoryError as error:
        raise StoppedError(f"{name}: {_too_large(memory_mb)}") from error
    finally:
        _cap(before)


def _cap(size: int) -> None:
    with suppress(ValueError, OSError):  # macOS refuses, and a lower cap may already hold
        resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def _too_large(memory_mb: int) -> str:
    return f"needs more than {memory_mb} MB. Raise limits.memory_mb, or check the input."


def serve(memory_mb: int, parent: int) -> None:
    """The child's side."""
    calls, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # libraries print
    _cap(memory_mb << 20)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    while calls.peek(1):
        function, args, seconds = pickle.load(calls)
        signal.alarm(seconds)  # with no handler, the kernel ends the process
        reply = _reply(function, args)
        signal.alarm(0)
        replies.write(reply)
        replies.flush()


def _reply(function: Callable[..., Any], args: tuple[Any, ...]) -> bytes:
    try:
        return pickle.dumps((function(*args), None))
    except MemoryError:
        return pickle.dumps((None, MemoryError()))
    except Exception as error:
        error.add_note(traceback.format_exc())
        try:
            pickle.loads(reply := pickle.dumps((None, error)))
        except Exception:
            return pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return reply


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)
