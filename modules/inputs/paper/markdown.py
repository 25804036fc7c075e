"""A Markdown file as a Paper."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper, Section
from paperaudit.modules.inputs.paper.builder import PaperBuilder, Piece, text_of
from paperaudit.modules.inputs.paper.headings import is_references, level_of, named_part, split_number
from paperaudit.modules.inputs.paper.markdown_syntax import Inline, parser
from paperaudit.modules.inputs.paper.references import parse_reference
from paperaudit.modules.inputs.paper.source_text import source_text

_FRONT_MATTER = re.compile(r"--- *\n(?:#[^\n]*\n\s*+)*+(\w[\w-]*:.*?)\n(?:---|\.\.\.) *(?=\n|\Z)", re.DOTALL)
_CAPTION = re.compile(r"(?i:(fig(?:ure|\.)?|table))\s*([A-Z]?\.?\d+(?:\.\d+)?|[IVX]+)\s*(?:[:|–—]|\.(?!\d))")
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:", re.MULTILINE)
_IMAGE = re.compile(r"!\[(.+)\]\([^()]*\)(?:\{.*\})?", re.DOTALL)
_ATTRIBUTES = re.compile(r"\s*\{[#.-][^{}]*\}$")
_NEW_ENTRY = re.compile(r"\n(?=\s*\\?\[\d+\\?\])")
_FOOTNOTE_MARK = "\ue000"

Rows = list[list[list[Piece]]]


class _Block(NamedTuple):
    kind: str
    """h1 to h6, text, footnote, code, maths or table."""
    pieces: list[Piece]
    rows: Rows | None = None
    number: str | None = None


def read_markdown(path: Path, limits: Limits) -> Paper:
    text = source_text(path, limits)
    paper = PaperBuilder()
    body = _without_front_matter(text.replace("\u00a0", " "), path.name, paper)
    blocks = list(_Blocks(path.name, paper, limits).of(body))
    _add_blocks(blocks, paper)
    return paper.build(path, "markdown", digest(path.name, text))


def _without_front_matter(text: str, name: str, paper: PaperBuilder) -> str:
    """Only the title and abstract are taken from it. The lines below keep their numbers."""
    matter = _FRONT_MATTER.match(text)
    if matter is None:
        return text
    for field in re.finditer(r"^(title|abstract):[ ]*[|>]?-?(.*(?:\n[ \t].*|\n(?=\n[ \t]))*)", matter[0], re.MULTILINE):
        lines = enumerate(field[2].strip(" \"'").split("\n"), matter[0].count("\n", 0, field.start()) + 1)
        pieces = [Piece(f"{line} ", name, number) for number, line in lines]
        if field[1] == "title":
            paper.title = text_of(pieces)
            paper.add(pieces, "title")
        else:
            paper.heading([pieces[0]._replace(text="Abstract")], Section(title="Abstract"))
            paper.prose(pieces)
    return "\n" * matter[0].count("\n") + text[matter.end() :]


class _Blocks:
    def __init__(self, name: str, paper: PaperBuilder, limits: Limits) -> None:
        self._name, self._inline = name, Inline(name, paper, limits)

    def of(self, text: str) -> Iterator[_Block]:
        tokens: list[Token] = []
        # Unmarked, a footnote of one word would be taken for a link definition.
        parser().block.parse(_FOOTNOTE.sub(_FOOTNOTE_MARK, text), parser(), self._inline.definitions, tokens)
        for at, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else 0
            if token.type == "inline" and tokens[at - 1].type == "heading_open":
                yield _Block(tokens[at - 1].tag, self._inline.pieces(_ATTRIBUTES.sub("", token.content), line))
            elif token.type == "inline":
                marker = tokens[at - 2].info if tokens[at - 2].type == "list_item_open" else ""
                yield from (block._replace(number=marker) for block in self._paragraph(token.content, line))
            elif token.type == "html_block":
                yield from self._html(token.content, line)
            elif token.type == "maths" or (token.type == "fence" and token.info.strip() == "math"):
                yield self._equation(token, line)
            elif token.type == "fence":
                for number, code in enumerate(token.content.split("\n"), line + 1):
                    yield _Block("code", [Piece(code, self._name, number)])

    def _equation(self, token: Token, line: int) -> _Block:
        tag = re.search(r"\\tag\*?\{([^{}]+)\}", token.content) or re.fullmatch(r"\((\w+)\)", token.info)
        first, last = Piece("", self._name, line), Piece("", self._name, token.map[1] if token.map else line)
        return _Block("maths", [first._replace(text=self._inline.maths(token.content)), last], number=tag and tag[1])

    def _paragraph(self, source: str, first: int) -> Iterator[_Block]:
        lines = source.split("\n")
        is_ruled = any("|" in line and _RULE.fullmatch(line) for line in lines)
        for is_table, group in groupby(enumerate(lines, first), lambda item: _is_row(item[1], is_ruled)):
            run = list(group)
            if is_table:
                rows = [(number, line.strip()) for number, line in run if not _RULE.fullmatch(line)]
                cells = [(n, _CELL_BREAK.split(line.removeprefix("|").removesuffix("|"))) for n, line in rows]
                yield _Block("table", [], [[self._inline.pieces(cell, n) for cell in row] for n, row in cells])
                continue
            line = run[0][0]
            for part in re.split(f"{_NEW_ENTRY.pattern}|\n(?={_FOOTNOTE_MARK})", "\n".join(text for _, text in run)):
                kind = "footnote" if part.startswith(_FOOTNOTE_MARK) else "text"
                image = _IMAGE.fullmatch(part)
                shown = image[1] if image else re.sub(r"\[\^[^\]\s]+\]", "", part.removeprefix(_FOOTNOTE_MARK))
                pieces = self._inline.pieces(shown, line)
                if not image or _CAPTION.match(text_of(pieces)) or len(image[1].split()) > 4:
                    yield _Block(kind, pieces)
                line += part.count("\n") + 1

    def _html(self, source: str, line: int) -> Iterator[_Block]:
        unseen = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
        source = unseen.sub(lambda match: "\n" * match[0].count("\n"), source)
        prose, *rows = re.split(r"(?i)<tr\b[^<>]*>", source)
        yield _Block("text", self._inline.pieces(prose, line))
        line += prose.count("\n")
        table: Rows = []
        for row in rows:
            table.append([])
            for attributes, cell in re.findall(r"(?is)<t[dh]\b([^<>]*)>(.*?)(?=</?t[dhr]\b|\Z)", row):
                span = re.search(r"colspan=\W?(\d{1,2})", attributes)
                table[-1] += [self._inline.pieces(cell, line), *[[]] * (int(span[1]) - 1 if span else 0)]
            line += row.count("\n")
        if table:
            yield _Block("table", [], table)


def _is_row(line: str, is_ruled: bool) -> bool:
    line = line.strip()
    return "|" in line if is_ruled else len(line) > 1 and line.startswith("|") and line.endswith("|")


def _add_blocks(blocks: list[_Block], paper: PaperBuilder) -> None:
    blocks = [block for block in blocks if block.rows or text_of(block.pieces)]
    _take_title(blocks, paper)
    top = min((block.kind for block in blocks if block.kind[0] == "h"), default="h1")
    tables = _table_captions(blocks)
    claimed, after_references = set(tables.values()), False
    for at, block in enumerate(blocks):
        text = text_of(block.pieces)
        caption = _CAPTION.match(text) if block.kind == "text" else None
        if block.kind[0] == "h":
            section = _section(text, int(block.kind[1]) - int(top[1]) + 1, paper.sections, after_references)
            after_references = after_references or is_references(section.title)
            paper.heading(block.pieces, section)
        elif block.kind == "maths":
            paper.equation(block.pieces, block.number)
        elif block.kind == "table":
            paper.rows([] if at in claimed else block.rows or [])
        elif caption and caption[1].lower() == "table":
            paper.table(caption[2], block.pieces, (blocks[tables[at]].rows or []) if at in tables else [])
        elif caption:
            paper.figure(caption[2], block.pieces)
        elif block.kind == "code":
            paper.add(block.pieces, "other")
        elif block.kind == "text" and paper.sections and is_references(paper.sections[-1].title):
            pieces = [block.pieces[0]._replace(text=f"[{block.number}] " if block.number else ""), *block.pieces]
            paper.reference(pieces, parse_reference(text_of(pieces)))
        else:
            paper.prose(block.pieces, "footnote" if block.kind == "footnote" else "sentence")


def _take_title(blocks: list[_Block], paper: PaperBuilder) -> None:
    """The first heading is the title, unless it reads like a section's."""
    first = next((at for at, block in enumerate(blocks[:3]) if block.kind[0] == "h"), None)
    if first is None:
        return
    text = text_of(blocks[first].pieces)
    is_section = named_part(text) or text.lower() == "introduction" or split_number(text)[0] == "1"
    if text == paper.title or not (paper.title or is_section):
        pieces = blocks.pop(first).pieces
        if not paper.title:
            paper.title = text
            paper.add(pieces, "title")


def _table_captions(blocks: list[_Block]) -> dict[int, int]:
    """For each caption, its table: the one above it if no other caption has that, or else the one below."""
    captions = [
        at for at, b in enumerate(blocks) if (m := _CAPTION.match(text_of(b.pieces))) and m[1].lower() == "table"
    ]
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
