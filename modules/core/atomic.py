"""Replacing files so that a reader sees the old content or the new, and never a part."""

import fcntl
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path


def write_atomic(path: Path, content: str | bytes) -> None:
    """Text is written as UTF-8. The folder is created if need be."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """No file is replaced until all are written, so a full disk changes none. The first is replaced last."""
    with ExitStack() as stack:
        for path, content in contents.items():
            draft = stack.enter_context(replacing(path))
            with draft.open("wb") as file:
                file.write(content.encode(errors="replace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep_once(path.parent)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with held(draft, draft.touch):
            yield draft
            draft.replace(path)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def sweep_drafts(folder: Path) -> None:
    """Removes those whose writer was killed."""
    sweep(folder.glob(f".{'[0-9a-f]' * 16}.draft"), Path.unlink)


_sweep_once = cache(sweep_drafts)


@contextmanager
def held(path: Path, create: Callable[[], object]) -> Iterator[None]:
    """While this lasts, and this process lives, `sweep` leaves the new file or folder alone."""
    while True:
        create()
        with ExitStack() as stack:
            try:
                descriptor = os.open(path, os.O_RDONLY)
            except FileNotFoundError:
                continue
            stack.callback(os.close, descriptor)
            with suppress(OSError):  # where the file system has no locks, nothing is swept either
                fcntl.flock(descriptor, fcntl.LOCK_SH)
            if path.exists():  # or else it was swept just before it was locked
                yield
                return


def sweep(paths: Iterable[Path], remove: Callable[[Path], object]) -> None:
    for path in paths:
        with suppress(OSError), ExitStack() as stack:
            stack.callback(os.close, descriptor := os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_uid == os.getuid():
                remove(path)
