"""A PDF's pages as the report shows them. They are drawn once, and kept in the audit's folder."""

import base64
import io
import json
import logging
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from markupsafe import Markup, escape
from pydantic import Field

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.records.base import Box, Record, digest
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.pdf.boxes import union
from paperaudit.modules.results.report.wording import visible
from paperaudit.modules.results.store.facts import PAGES

Word = tuple[Box, str]
Call = Callable[..., Any]
_AT_ONCE = 20
_INDEX = "sheets.json"
_log = logging.getLogger(__name__)


class Sheet(Record):
    number: int
    width: float
    height: float
    media_type: str
    picture: bytes = Field(default=b"", exclude=True)
    """Gzipped."""
    rows: tuple[tuple[float, float, float, float, str], ...]
    """For each level line of print: its left end, baseline, font size, length and text."""
    words: str
    """`lines` as JSON, since only the pages with a highlight need them."""

    @classmethod
    def of(cls, lines: Sequence[Sequence[Word]], **fields: Any) -> Self:
        rows = []
        for line in lines:
            left, top, right, bottom = union(box for box, _ in line)
            if right - left > bottom - top or len(line[0][1]) < 3:
                place = (left, bottom - (bottom - top) / 5, (bottom - top) * 0.85, right - left)
                rows.append((*(round(value, 1) for value in place), visible(" ".join(text for _, text in line))))
        words = [[([round(edge, 2) for edge in box], text) for box, text in line] for line in lines]
        return cls(**fields, rows=tuple(rows), words=json.dumps(words, separators=(",", ":")))

    @cached_property
    def lines(self) -> list[list[Word]]:
        return [[(tuple(box), text) for box, text in line] for line in json.loads(self.words)]

    @property
    def encoded(self) -> Markup:
        return Markup(base64.b64encode(self.picture).decode())

    @property
    def selectable(self) -> Markup:
        """The text that lies over the picture. A template's loop would take a second for a long paper."""
        return Markup(
            "".join(
                f'<text x="{x}" y="{y}" font-size="{size}" textLength="{length}">{escape(text)} </text>\n'
                for x, y, size, length, text in self.rows
            )
        )


class _Batch(Record):
    sheets: tuple[Sheet, ...]


def kept_sheets(paper: Paper, out: Path, call: Call | None = None) -> list[Sheet]:
    """Empty for text input, and if the PDF was gone before its pages were drawn. `call` runs the drawing elsewhere."""
    sheets: list[Sheet] = []
    path = Path(paper.source)
    count = len(paper.pages) if paper.format == "pdf" else 0
    for first in range(0, count, _AT_ONCE):
        file, numbers = out / PAGES / f"{kept_name(paper)}-{first}.zip", range(first, min(first + _AT_ONCE, count))
        if not (batch := _read(file)):
            if count > _AT_ONCE:
                _log.info("Drawing pages %d to %d of %d.", first + 1, numbers.stop, count)
            if not (path.is_file() and paper.is_read_from(path.read_bytes())):
                return []
            batch = call(_draw, path, numbers) if call else _draw(path, numbers)
            with suppress(PermissionError):
                write_atomic(file, _packed(batch))
        sheets += batch
    return sheets


def forget_other_sheets(paper: Paper, out: Path) -> None:
    for file in (out / PAGES).glob("[0-9a-f]" * 16 + "*"):
        if not file.name.startswith(kept_name(paper)):
            file.unlink(missing_ok=True)


def kept_name(paper: Paper) -> str:
    return digest(paper.digest)[:16]


def _packed(sheets: tuple[Sheet, ...]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(_INDEX, _Batch(sheets=sheets).model_dump_json(), ZIP_DEFLATED)
        for sheet in sheets:
            archive.writestr(str(sheet.number), sheet.picture)
    return content.getvalue()


def _read(file: Path) -> tuple[Sheet, ...]:
    with suppress(OSError, BadZipFile, KeyError, ValueError, zlib.error), ZipFile(file) as archive:
        sheets = _Batch.model_validate_json(archive.read(_INDEX)).sheets
        return tuple(sheet.model_copy(update={"picture": archive.read(str(sheet.number))}) for sheet in sheets)
    return ()


def _draw(path: Path, indexes: Iterable[int]) -> tuple[Sheet, ...]:
    from paperaudit.modules.results.report.html.pages import drawn_pages

    return tuple(Sheet.of(**page) for page in drawn_pages(path, indexes))
