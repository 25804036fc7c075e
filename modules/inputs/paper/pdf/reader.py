"""A PDF as a `Paper`."""

import re
from collections.abc import Iterator
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Page, Paper, Passage, Place, Table, Unread
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.paper.builder import identifiers_in
from paperaudit.modules.inputs.paper.headings import assign_parts
from paperaudit.modules.inputs.paper.pdf.boxes import rounded
from paperaudit.modules.inputs.paper.pdf.document import opened, web_links
from paperaudit.modules.inputs.paper.pdf.fractions import fold_fractions
from paperaudit.modules.inputs.paper.pdf.furniture import drop_line_numbers, without_running_heads
from paperaudit.modules.inputs.paper.pdf.lines import Line, join_lines
from paperaudit.modules.inputs.paper.pdf.sheets import Sheet, read_sheet
from paperaudit.modules.inputs.paper.pdf.structure import assemble

_TAIL = 4_096
_TURNED_CAPTION = re.compile(r"\b((?:Table|TABLE|Figure) [A-Z]?\.?[\dIVX]+) ?[:.]")
_TURNED_VALUE = re.compile(r"\d\.\d+")
_FEWEST_VALUES = 6


def read_pdf(path: Path, limits: Limits) -> Paper:
    sheets, formats, links, size = [], [], [], 0
    with opened(path) as document:
        if document.is_repaired and b"%%EOF" not in path.read_bytes()[-_TAIL:]:
            raise InputError(f"{path} is cut short. Download or export it again.")
        if document.page_count > limits.pages:
            raise InputError(f"{path} has over {limits.pages} pages. Give the paper alone, or raise limits.pages.")
        stated_title = (document.metadata or {}).get("title", "")
        for number, page in enumerate(document.pages(), 1):
            formats.append(Page(number=number, width=page.rect.width, height=page.rect.height))
            sheets.append(read_sheet(page, number))
            links += web_links(page)
            size += sum(len(run.text) for run in sheets[-1].runs + sheets[-1].hidden)
            if size > limits.text_mb * MB:
                raise InputError(f"{path} has over {limits.text_mb} MB of text. Raise limits.text_mb to read it.")
    pages = printed_lines(sheets)
    if not any(pages):
        raise InputError(f"{path} has no text; it may be a scan. Run OCR on it, or give the LaTeX source.")
    assembly = assemble(pages, sheets, stated_title)
    return Paper(
        title=assembly.passages[0].text.rstrip("∗*†‡⋆ "),
        format="pdf",
        source=str(path.resolve()),
        digest=digest(path.read_bytes()),
        sections=tuple(assign_parts(assembly.sections)),
        passages=tuple(assembly.passages),
        figures=tuple(assembly.figures),
        tables=tuple(assembly.tables),
        uncaptioned=tuple(assembly.uncaptioned),
        equations=tuple(assembly.equations),
        references=tuple(assembly.references),
        pages=tuple(formats),
        hidden=tuple(passage for sheet in sheets for passage in _hidden(sheet)),
        identifiers=tuple(dict.fromkeys(identifiers_in(" ".join(run.text for sheet in sheets for run in sheet.runs)))),
        unread=tuple(part for sheet in sheets for part in _sideways(sheet, assembly.tables)),
        links=tuple(dict.fromkeys(links)),
    )


def printed_lines(sheets: list[Sheet]) -> list[list[Line]]:
    """The lines of each page, without what is printed around the text."""
    drop_line_numbers(sheets)
    pages = [join_lines(fold_fractions(sheet.runs, sheet.rules), sheet.number) for sheet in sheets]
    return without_running_heads([[line for line in lines if line.text] for lines in pages], sheets)


def _sideways(sheet: Sheet, tables: list[Table]) -> Iterator[Unread]:
    """What is turned on a page of upright text shows by its turned caption, or by a caption without rows."""
    text = " ".join(" ".join(sheet.turned).split())
    names = _TURNED_CAPTION.findall(text)
    if len(_TURNED_VALUE.findall(text)) >= _FEWEST_VALUES:
        names += [f"Table {table.number}" for table in tables if table.page == sheet.number and not table.rows]
    for name in dict.fromkeys(names):
        yield Unread(part=f"{name} on page {sheet.number}", reason="it is printed sideways", inside=True)


def _hidden(sheet: Sheet) -> list[Passage]:
    blocks: list[list[Line]] = []
    for line in join_lines(sheet.hidden, sheet.number):
        if not blocks or not line.follows(blocks[-1][-1], max(2.5 * line.size, 15)):
            blocks.append([])
        blocks[-1].append(line)
    return [
        Passage(
            text=" ".join(line.text for line in block),
            kind="other",
            place=Place(page=sheet.number, boxes=tuple(rounded(sheet.displayed(line.box)) for line in block)),
        )
        for block in blocks
    ]
