"""The text of a LaTeX or Markdown file."""

from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.text import MB, read_text


def source_text(path: Path, limits: Limits) -> str:
    if path.stat().st_size > limits.text_mb * MB:
        raise InputError(f"{path} is over {limits.text_mb} MB of text. Raise limits.text_mb if that is meant.")
    try:
        # Shared style files and bibliographies often hold a stray byte, in a part that the paper does not use.
        text = read_text(path, errors="replace" if path.suffix in (".bib", ".sty") else "strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line} is not UTF-8 text. Save it as UTF-8, or give the PDF.") from error
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.")
    return text
