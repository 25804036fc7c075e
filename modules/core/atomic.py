"""Replacing files so that a reader sees the old content or the new, and never a part."""

import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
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
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno is None or error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
