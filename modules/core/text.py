"""Bytes as text. Every file that a person may have saved is decoded here."""

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

MB = 1_000_000

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
"""The likeliest first. UTF-16 and UTF-32 need their byte-order mark, and Latin-1 fits any bytes."""


def read_text(path: Path) -> str:
    """Without a byte-order mark, and with every line end as a line feed."""
    return re.sub(r"\r\n?", "\n", decode(path.read_bytes())[0])


def decode(data: bytes) -> tuple[str, str]:
    """The text with its own line ends, and the name of its encoding."""
    # The library ranks by how much a text looks like prose, and so takes UTF-8 with formulas or emoji for Windows-1252.
    fitting = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False, steps=1, chunk_size=64
    )
    match = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding))
    return str(match), match.encoding
