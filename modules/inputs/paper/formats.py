"""The formats that a paper can come in. A new one is its reader and one row here."""

from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.paper import Paper


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    reader: str
    """`module:function`, which takes the path and the limits. It is imported only when a paper needs it."""
    signature: bytes | None = None
    """How such a file starts. That counts for more than its name."""
    includes: bool = False
    """Whether the files beside it may be part of the paper."""
    sought: bool = True
    """Whether such a file in a folder of papers is taken for one."""

    def read(self, path: Path, limits: Limits) -> Paper:
        paper: Paper = resolve_name(self.reader)(path, limits)
        return paper


_HERE = "paperaudit.modules.inputs.paper"
FORMATS = [
    Format("PDF", (".pdf",), f"{_HERE}.pdf.reader:read_pdf", signature=b"%PDF-"),
    Format("Markdown", (".md", ".markdown"), f"{_HERE}.markdown:read_markdown"),
    Format("Quarto or R Markdown", (".qmd", ".rmd"), f"{_HERE}.pandoc.quarto:read_quarto", includes=True),
    Format("LaTeX", (".tex", ".ltx"), f"{_HERE}.latex.reader:read_latex", includes=True),
    Format("Word", (".docx",), f"{_HERE}.pandoc.word:read_word"),
    Format("plain text", (".txt",), f"{_HERE}.markdown:read_markdown", sought=False),
]


def format_of(path: Path, head: bytes = b"") -> Format | None:
    """By the file's first bytes if they tell, or else by its name."""
    signed = (row for row in FORMATS if row.signature and head.startswith(row.signature))
    return next(signed, None) or next((row for row in FORMATS if path.suffix.lower() in row.suffixes), None)


def paper_suffixes() -> tuple[str, ...]:
    """What marks a file in a folder as a paper: in lower case, and the preferred format first."""
    return tuple(suffix for row in FORMATS if row.sought for suffix in row.suffixes)
