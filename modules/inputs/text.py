"""Text files."""

from pathlib import Path

MB = 1_000_000


def read_text(path: Path, errors: str = "replace") -> str:
    """UTF-8, without a byte-order mark, and with every line end as a line feed."""
    return path.read_text(encoding="utf-8-sig", errors=errors)
