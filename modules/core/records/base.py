"""The base of every record, and content keys."""

import hashlib

from pydantic import BaseModel, ConfigDict

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left of the page."""


class Record(BaseModel):
    """Frozen. Validators are built on first use, which keeps start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def digest(*parts: str | bytes) -> str:
    """A key for this content, the same on every machine."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="replace") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8) + data)
    return hasher.hexdigest()
