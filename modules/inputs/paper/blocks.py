"""A flat run of headings, paragraphs and tables as a paper's parts. Markdown and Word share it."""

import re
from typing import NamedTuple

from paperaudit.modules.core.records.paper import Reference, Section
from paperaudit.modules.inputs.paper.builder import PaperBuilder, Piece, text_of
from paperaudit.modules.inputs.paper.headings import is_references, level_of, named_part, split_number
from paperaudit.modules.inputs.paper.references import parse_reference

LABEL = (
    r"(?P<series>(?i:supplementa(?:ry|l)|extended data|appendix) )?(?P<kind>(?i:fig(?:ure|\.)?|table))\s*"
    r"(?P<number>[A-Z]?\.?\d+(?:\.\d+)?|[IVX]+\b)"
)
CAPTION = re.compile(rf"{LABEL}\s*(?:[:|–—]|\.(?!\d))")

Rows = list[list[list[Piece]]]


class Block(NamedTuple):
    kind: str
    """title; h1 to h6, or h0 for a main section; footnote, code, maths, table, caption or prose; or else text,
    which is a caption or a reference if it reads or stands like one."""
    pieces: list[Piece]
    rows: Rows | None = None
    number: str | None = None
    marker: str = ""
    """Of an item of a list."""
    work: Reference | None = None


def add_blocks(blocks: list[Block], paper: PaperBuilder) -> None:
    blocks = [block for block in blocks if block.rows or text_of(block.pieces)]
    _take_title(blocks, paper)
    top = min((block.kind for block in blocks if block.kind[0] == "h" and block.kind != "h0"), default="h1")
    tables = _table_captions(blocks)
    claimed, after_references = set(tables.values()), False
    for at, block in enumerate(blocks):
        kind, number = _float_of(block)
        if block.kind[0] == "h":
            depth = max(int(block.kind[1]) - int(top[1]) + 1, 1)
            section = _section(text_of(block.pieces), depth, paper.sections, after_references)
            after_references = after_references or is_references(section.title)
            paper.heading(block.pieces, section)
        elif block.kind == "maths":
            paper.equation(block.pieces, block.number)
        elif block.kind == "table":
            paper.rows([] if at in claimed else block.rows or [])
        elif kind == "table":
            paper.table(number, block.pieces, (blocks[tables[at]] if at in tables else block).rows or [])
        elif kind:
            paper.figure(number, block.pieces)
        elif block.kind == "code":
            paper.add(block.pieces, "other")
        elif block.kind == "text" and paper.sections and is_references(paper.sections[-1].title):
            mark = f"[{block.marker[:-1]}] " if block.marker[:-1].isdecimal() else ""
            pieces = [block.pieces[0]._replace(text=mark), *block.pieces]
            paper.reference(pieces, block.work or parse_reference(text_of(pieces)))
        else:
            paper.marker = block.marker
            paper.prose(block.pieces, "footnote" if block.kind == "footnote" else "sentence")


def _float_of(block: Block) -> tuple[str, str]:
    """Whether it is the caption of a "table" or a "figure", and the number."""
    if block.kind not in ("text", "prose", "caption"):
        return "", ""
    label = re.match(LABEL if block.kind == "caption" else CAPTION, text_of(block.pieces))
    if label is None:
        return "", ""
    return "table" if label["kind"].lower() == "table" else "figure", (label["series"] or "").title() + label["number"]


def _take_title(blocks: list[Block], paper: PaperBuilder) -> None:
    """The first heading is the title, unless it reads like a section's."""
    first = next((at for at, block in enumerate(blocks[:3]) if block.kind[0] == "h" or block.kind == "title"), None)
    if first is None:
        return
    text = text_of(blocks[first].pieces)
    is_section = named_part(text) or text.lower() == "introduction" or split_number(text)[0] == "1"
    if text == paper.title or not (paper.title or is_section):
        pieces = blocks.pop(first).pieces
        if not paper.title:
            paper.title = text
            paper.add(pieces, "title")


def _table_captions(blocks: list[Block]) -> dict[int, int]:
    """For each caption, its table: the one above it if no other caption has that, or else the one below."""
    captions = [at for at, block in enumerate(blocks) if _float_of(block)[0] == "table" and block.rows is None]
    free = {at for at, block in enumerate(blocks) if block.kind == "table"}
    pairs = {}
    for caption in captions:
        if beside := [at for at in (caption - 1, caption + 1) if at in free]:
            pairs[caption] = beside[0]
            free.remove(beside[0])
    return pairs


def _section(heading: str, depth: int, earlier: list[Section], after_references: bool) -> Section:
    """Converters often give all headings one depth, so the numbering counts for more."""
    numbered = next((section for section in reversed(earlier) if section.number), None)
    number, title = split_number(heading, bare_letter=bool(numbered) or after_references)
    if number:
        in_roman_outline = number.isalpha() and any(section.number == "II" for section in earlier)
        is_appendix = number[0].isalpha() and not in_roman_outline and number != "I"
        level = max(depth, level_of(number))
        return Section(title=title, number=number, level=level, part="appendix" if is_appendix else "body")
    if numbered and depth == 1 and not named_part(title) and not after_references:
        depth = numbered.level + 1
    return Section(title=title, level=depth)
