"""A Markdown file as a Paper."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from markdown_it.token import Token

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper, Section
from paperaudit.modules.inputs.paper.blocks import CAPTION, Block, Rows, add_blocks
from paperaudit.modules.inputs.paper.builder import ABOVE, LEFT, PaperBuilder, Piece, text_of
from paperaudit.modules.inputs.paper.markdown_syntax import Inline, parser
from paperaudit.modules.inputs.paper.source_text import source_text

_FRONT_MATTER = re.compile(r"--- *\n(?:#[^\n]*\n\s*+)*+(\w[\w-]*:.*?)\n(?:---|\.\.\.) *(?=\n|\Z)", re.DOTALL)
_PANDOC = re.compile(
    r"\A---\s*\n(?:(?!---).*\n){0,200}?(?:bibliography|references):|\[@[A-Za-z][\w:.-]*[\];,](?!\()"
    r"|\{#(?:fig|tbl|sec|eq)[-:]|\\@ref\(|\n\+[-=]{3,}\+"
)
"""What only Pandoc's dialect has."""
_RULE = re.compile(r"[\s|:]*-[\s|:-]*")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]+)\]:", re.MULTILINE)
_IMAGE = re.compile(r"!\[(.+)\]\([^()]*\)(?:\{.*\})?", re.DOTALL)
_ATTRIBUTES = re.compile(r"\s*\{[#.-][^{}]*\}$")
_NEW_ENTRY = re.compile(r"\n(?=\s*\\?\[\d+\\?\])")
_FOOTNOTE_MARK = "\ue000"


def read_markdown(path: Path, limits: Limits) -> Paper:
    text = source_text(path, limits)
    if _PANDOC.search(text):
        from paperaudit.modules.inputs.paper.pandoc.quarto import read_quarto

        return read_quarto(path, limits)
    paper = PaperBuilder()
    body = _without_front_matter(text.replace("\u00a0", " "), path.name, paper)
    blocks = list(_Blocks(path.name, paper, limits).of(body))
    add_blocks(blocks, paper)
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

    def of(self, text: str) -> Iterator[Block]:
        tokens: list[Token] = []
        # Unmarked, a footnote of one word would be taken for a link definition.
        parser().block.parse(_FOOTNOTE.sub(_FOOTNOTE_MARK, text), parser(), self._inline.definitions, tokens)
        for at, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else 0
            if token.type == "inline" and tokens[at - 1].type == "heading_open":
                yield Block(tokens[at - 1].tag, self._inline.pieces(_ATTRIBUTES.sub("", token.content), line))
            elif token.type == "inline":
                item = tokens[at - 2]
                marker = "" if item.type != "list_item_open" else f"{item.info}." if item.info else "•"
                yield from (block._replace(marker=marker) for block in self._paragraph(token.content, line))
            elif token.type == "html_block":
                yield from self._html(token.content, line)
            elif token.type == "maths" or (token.type == "fence" and token.info.strip() == "math"):
                yield self._equation(token, line)
            elif token.type == "fence":
                for number, code in enumerate(token.content.split("\n"), line + 1):
                    yield Block("code", [Piece(code, self._name, number)])

    def _equation(self, token: Token, line: int) -> Block:
        tag = re.search(r"\\tag\*?\{([^{}]+)\}", token.content) or re.fullmatch(r"\((\w+)\)", token.info)
        first, last = Piece("", self._name, line), Piece("", self._name, token.map[1] if token.map else line)
        return Block("maths", [first._replace(text=self._inline.maths(token.content)), last], number=tag and tag[1])

    def _paragraph(self, source: str, first: int) -> Iterator[Block]:
        lines = source.split("\n")
        is_ruled = any("|" in line and _RULE.fullmatch(line) for line in lines)
        for is_table, group in groupby(enumerate(lines, first), lambda item: _is_row(item[1], is_ruled)):
            run = list(group)
            if is_table:
                rows = [(number, line.strip()) for number, line in run if not _RULE.fullmatch(line)]
                cells = [(n, _CELL_BREAK.split(line.removeprefix("|").removesuffix("|"))) for n, line in rows]
                yield Block("table", [], [[self._inline.pieces(cell, n) for cell in row] for n, row in cells])
                continue
            line = run[0][0]
            for part in re.split(f"{_NEW_ENTRY.pattern}|\n(?={_FOOTNOTE_MARK})", "\n".join(text for _, text in run)):
                kind = "footnote" if part.startswith(_FOOTNOTE_MARK) else "text"
                image = _IMAGE.fullmatch(part)
                shown = image[1] if image else re.sub(r"\[\^[^\]\s]+\]", "", part.removeprefix(_FOOTNOTE_MARK))
                pieces = self._inline.pieces(shown, line)
                if not image or CAPTION.match(text_of(pieces)) or len(image[1].split()) > 4:
                    yield Block(kind, pieces)
                line += part.count("\n") + 1

    def _html(self, source: str, line: int) -> Iterator[Block]:
        unseen = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
        source = unseen.sub(lambda match: "\n" * match[0].count("\n"), source)
        prose, *rows = re.split(r"(?i)<tr\b[^<>]*>", source)
        yield Block("text", self._inline.pieces(prose, line))
        line += prose.count("\n")
        table: Rows = []
        reach: dict[int, int] = {}
        for y, row in enumerate(rows):
            table.append([])
            for attributes, cell in re.findall(r"(?is)<t[dh]\b([^<>]*)>(.*?)(?=</?t[dhr]\b|\Z)", row):
                while reach.get(len(table[-1]), 0) > y:
                    table[-1].append([ABOVE])
                across, down = (_span(name, attributes) for name in ("colspan", "rowspan"))
                reach |= dict.fromkeys(range(len(table[-1]), len(table[-1]) + across), y + down)
                table[-1] += [self._inline.pieces(cell, line), *[[LEFT]] * (across - 1)]
            while reach.get(len(table[-1]), 0) > y:
                table[-1].append([ABOVE])
            line += row.count("\n")
        if table:
            yield Block("table", [], table)


def _span(name: str, attributes: str) -> int:
    span = re.search(rf"{name}=\W?([1-9]\d?)", attributes)
    return int(span[1]) if span else 1


def _is_row(line: str, is_ruled: bool) -> bool:
    line = line.strip()
    return "|" in line if is_ruled else len(line) > 1 and line.startswith("|") and line.endswith("|")
