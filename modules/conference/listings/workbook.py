"""The sheets of an Excel workbook, as rows of the text that they show."""

import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB

SUFFIXES = (".xlsx", ".xlsm")
_LARGEST_UNPACKED_MB = 200
_MOST_COLUMNS = 200

Sheet = list[tuple[int, list[str]]]


def read_sheets(path: Path) -> dict[str, Sheet]:
    """The visible ones, by name, without their empty rows. A formula gives the value that was saved with it."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            if sum(item.file_size for item in zipfile.ZipFile(file).infolist()) > _LARGEST_UNPACKED_MB * MB:
                raise InputError(f"{path} unpacks to over {_LARGEST_UNPACKED_MB} MB. Save the list's sheet as CSV.")
            book = load_workbook(file, read_only=True, data_only=True)
            return {sheet.title: list(_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except (zipfile.BadZipFile, LookupError, ValueError, TypeError, SyntaxError) as error:
        raise InputError(f"{path} is damaged, has a password or is no workbook. Save it again as .xlsx.") from error


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # many programs state a wrong size
    for number, row in enumerate(sheet.iter_rows(), 1):
        if any(cells := [_shown(cell) for cell in row[:_MOST_COLUMNS]]):
            yield number, cells


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):  # what Excel makes of an id such as 3-12; the colons get it refused as one
        return value.isoformat()
    if isinstance(value, int | float) and value == int(value):
        digits = cell.number_format or ""
        return str(int(value)).zfill(len(digits) if set(digits) == {"0"} else 0)
    return "" if value is None else str(value)
