"""Folders under the home that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paperaudit.modules.core.home import home
from paperaudit.modules.core.scratch import scratch_folder


def cached_folder(kind: str, key: str) -> Path:
    return (home() / "inputs" / kind / key).resolve()


@contextmanager
def draft_folder() -> Iterator[Path]:
    """An empty folder, which is removed unless `keep` moves it."""
    parent = home() / "inputs"
    parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(parent) as scratch:
        draft = scratch / "content"
        draft.mkdir()
        yield draft


def keep(draft: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.rename(target)
    except OSError:
        if not target.is_dir():  # otherwise another process was first, with the same content
            raise
    return target
