"""A CSV file or a workbook with a row for each paper, as a person or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from paperaudit.modules.conference.listings import workbook
from paperaudit.modules.conference.listings.ids import ID_RULE, is_safe
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import read_text

_COLUMNS = ("id", "paper", "code", "revision", "supplement")
_FOR_LETTERS = ("title", "authors", "email")
_SYNONYMS = {
    "supplements": "supplement",
    "author": "authors",
    "e-mail": "email",
    "emails": "email",
    "paper id": "id",
    "paper title": "title",
}
_NOTHING = ("", "-", "n/a", "#n/a", "na", "none", "null", "nan")
_URL = re.compile(r"[a-z][a-z0-9+]*://|git@", re.IGNORECASE)
_LARGEST_FILE = 50_000_000
_ROWS_ABOVE_HEADER = 50
_FAULTS_SHOWN = 5

Rows = Iterator[tuple[int, list[str]]]


def read_manifest(path: Path) -> list[Entry]:
    header, rows = _table(path)
    entries: list[Entry] = []
    first_rows: dict[str, int] = {}
    faults = []
    for number, cells in rows:
        row = dict.fromkeys(_COLUMNS + _FOR_LETTERS, "") | dict(zip(header, cells, strict=False))
        if not any(row[name] for name in _COLUMNS) or _names(cells) == header:
            continue
        paper_id = unicodedata.normalize("NFC", row["id"])
        if path.suffix.lower() not in workbook.SUFFIXES and any(cells[len(header) :]):
            faults.append(f"row {number} has more cells than the header; put quotes around a value with a separator")
        elif any("\n" in row[name] for name in _COLUMNS):
            faults.append(f"row {number} has a line break in a cell; check its quotes")
        elif not paper_id or not row["paper"]:
            faults.append(f"row {number} has no {'paper' if paper_id else 'id'}; fill it in or delete the row")
        elif not is_safe(paper_id):
            faults.append(f"row {number}: the id {paper_id[:70]!r} cannot name a folder; use {ID_RULE}")
        elif (first := first_rows.setdefault(paper_id.casefold(), number)) != number:
            faults.append(f"row {number} repeats the id {paper_id!r} of row {first}; give each paper its own")
        else:
            entries.append(_entry(paper_id, row, path.parent))
    if faults:
        more = f" And {len(faults) - _FAULTS_SHOWN} more." if len(faults) > _FAULTS_SHOWN else ""
        raise InputError(f"{path}: {'. '.join(faults[:_FAULTS_SHOWN])}.{more}")
    return entries


def _entry(paper_id: str, row: dict[str, str], base: Path) -> Entry:
    code, revision = (None if row[name].lower() in _NOTHING else row[name] for name in ("code", "revision"))
    supplements = (part for part in _trimmed(row["supplement"].split(";")) if part.lower() not in _NOTHING)
    return Entry(
        id=paper_id,
        paper=_located(row["paper"], base),
        supplements=tuple(_located(part, base) for part in supplements),
        code=code and _located(code, base),
        revision=revision,
        **{name: " ".join(row[name].split()) for name in _FOR_LETTERS},
    )


def _located(value: str, base: Path) -> str:
    if _URL.match(value):
        return value
    if value.lower().removeprefix("www.").startswith(("github.com/", "gitlab.com/", "arxiv.org/")):
        return f"https://{value}"
    path = Path(value.replace("\\", "/"))
    return str(path.expanduser() if value.startswith("~/") else base / path)


def _table(path: Path) -> tuple[list[str], Rows]:
    """Under the separator, or on the one sheet, where some early row names the required columns."""
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise InputError(f"{path} is larger than 50 MB. Give a CSV file that lists the papers.")
        if path.suffix.lower() in workbook.SUFFIXES:
            found = _on_sheets(path)
        else:
            text = _text(path)
            found = next(filter(None, (_headed(_rows(text, separator, path), path) for separator in ",;\t|")), None)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a CSV or XLSX manifest, or a folder of papers.") from error
    if found is None:
        raise InputError(f"{path}: no row names the columns `id` and `paper`. Add a header: id,paper,code.")
    return found


def _on_sheets(path: Path) -> tuple[list[str], Rows] | None:
    lists = {
        name: table
        for name, sheet in workbook.read_sheets(path).items()
        if (table := _headed(((number, _trimmed(cells)) for number, cells in sheet), path))
    }
    if len(lists) > 1:
        raise InputError(f"{path}: the sheets {' and '.join(map(repr, lists))} each list papers. Hide all but one.")
    return next(iter(lists.values()), None)


def _headed(rows: Rows, path: Path) -> tuple[list[str], Rows] | None:
    for number, cells in islice(rows, _ROWS_ABOVE_HEADER):
        if {"id", "paper"} <= set(header := _names(cells)):
            _check_header(header, f"{path}: row {number}")
            return header, rows
    return None


def _check_header(header: list[str], where: str) -> None:
    """Other columns are the user's own, but one that seems to hold the code must not be passed over in silence."""
    for name in header:
        if name in _COLUMNS and header.count(name) > 1:
            raise InputError(f"{where} names the column `{name}` twice. Remove one.")
        if "code" not in header and re.search(r"\b(code|repo|repository|github|software)\b", name.replace("_", " ")):
            raise InputError(f"{where}: rename the column {name!r} to `code`, or add an empty `code` column.")


def _names(cells: list[str]) -> list[str]:
    names = [cell.lower() for cell in cells]
    return [name if _SYNONYMS.get(name) in names else _SYNONYMS.get(name, name) for name in names]


def _trimmed(cells: list[str]) -> list[str]:
    return [cell.strip().strip("\u200b\ufeff") for cell in cells]


def _rows(text: str, separator: str, path: Path) -> Rows:
    """An open quote would swallow the rows below it. It shows by swallowing the empty one that is added, too."""
    reader = csv.reader(io.StringIO(text + "\n\n", newline=""), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, _trimmed(cells)
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}. Check its quotes.") from error
    if cells:
        raise InputError(f"{path}: row {number} opens a quote and never closes it.")


def _text(path: Path) -> str:
    if "\0" in (text := read_text(path)):
        raise InputError(f'{path} is not text. Save the list of papers as .xlsx or "CSV UTF-8".')
    return text
