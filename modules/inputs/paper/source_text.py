"""The text of a LaTeX or Markdown file."""

from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB, read_text


def source_text(path: Path, limits: Limits) -> str:
    if path.stat().st_size > limits.text_mb * MB:
        raise InputError(f"{path} is over {limits.text_mb} MB of text. Raise limits.text_mb if that is meant.")
    text = read_text(path)
    if "\0" in text:
        raise InputError(f"{path} is not text. Save it as UTF-8.")
    return text
