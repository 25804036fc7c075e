"""Values kept across runs under a digest of what was asked."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.home import home

T = TypeVar("T")
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Store(Generic[T]):
    """One folder under the home, which any number of processes may share."""

    folder: str
    shape: TypeAdapter[T]
    days: float = math.inf

    def __getitem__(self, key: str) -> T:
        """A value that is too old, damaged or of another shape counts as missing."""
        path = self._path(key)
        with suppress(FileNotFoundError, ValidationError):
            if time.time() - path.stat().st_mtime < self.days * _SECONDS_A_DAY:
                return self.shape.validate_json(path.read_bytes())
        raise KeyError(key)

    def __setitem__(self, key: str, value: T) -> None:
        if self.days:
            write_atomic(self._path(key), self.shape.dump_json(value))

    def _path(self, key: str) -> Path:
        return home() / self.folder / key[:2] / f"{key}.json"
