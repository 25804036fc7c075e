"""A Word manuscript as a Paper. Few use Word's styles, so headings and captions are also known by their look."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper, Unread
from paperaudit.modules.inputs.paper.blocks import LABEL, Block, add_blocks
from paperaudit.modules.inputs.paper.builder import Piece, text_of
from paperaudit.modules.inputs.paper.headings import is_references, named_part, split_number
from paperaudit.modules.inputs.paper.pandoc.program import Pandoc
from paperaudit.modules.inputs.paper.pandoc.walker import Walker
from paperaudit.modules.inputs.paper.pandoc.word_file import HIDDEN, OBJECT, prepared

_UNSEEN = re.compile("{}([^{}]*){}".format(HIDDEN[0], *HIDDEN[1:] * 2))
_CAPTION = re.compile(rf"{LABEL}(?:\s*(?:[:|–—]|\.(?!\d)|- |$)|\s+[A-Z][\w-])")
_MAIN = re.compile(
    r"introduction|background|(?:materials? and )?methods?|results?(?: and discussion)?|(?:general )?discussion"
    r"|conclusions?|(?:tables?|figures?)(?: and \w+| legends| captions)?",
    re.IGNORECASE,
)
_LONGEST_HEADING = 14
_LONGEST_TITLE = 40
_FEWEST_STYLED = 3
_ENTRY_NUMBER = re.compile(r"\[\d+\]|\d{1,3}[.)]?\s")
_GOES_ON = re.compile(r"(?i:https?:|www\.|doi\b|url\b|retrieved |available )|[a-z]+\b(?! [A-Z])|[\d(]")


def read_word(path: Path, limits: Limits) -> Paper:
    word = _Word(path.name, limits)
    try:
        blocks = word.document(Pandoc(path, limits).tree(prepared(path, limits), "docx"))
    except RecursionError as error:
        raise InputError(f"{path} nests its parts too deeply. Give the PDF.") from error
    blocks = [block for block in blocks if block.rows or text_of(block.pieces)]
    first = int(len(blocks) > 1 and text_of(blocks[0].pieces).lower().rstrip(":") in ("title", "title page"))
    if blocks and not word.paper.title and _is_title(blocks[first]):
        blocks[: first + 1] = [blocks[first]._replace(kind="title")]
    add_blocks(_with_whole_entries(_by_look(blocks)), word.paper)
    if count := sum(passage.text.count(OBJECT) for passage in word.paper.passages):
        word.paper.unread.append(Unread(part=f"embedded objects ({count})", reason="only another program reads them"))
    return word.paper.build(path, "word", digest(path.read_bytes()))


class _Word(Walker):
    """Paragraphs and rows of tables are counted in place of lines."""

    def __init__(self, name: str, limits: Limits) -> None:
        super().__init__(name, limits)
        self._count = 0
        self._unseen: list[str] = []

    def placed(self, cells: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
        self._count += bool(self._unseen) or any(map(text_of, cells))
        self.paper.hide([Piece("".join(self._unseen), self.name, self._count)])
        self._unseen = []
        return [[piece._replace(path=self.name, line=self._count) for piece in cell] for cell in cells]

    def inline(self, kind: str, content: Any, bold: bool) -> list[Piece]:
        if kind == "Str":
            self._unseen += _UNSEEN.findall(content)
            content = _UNSEEN.sub("", content)
        return super().inline(kind, content, bold)


def _is_title(block: Block) -> bool:
    text = text_of(block.pieces)
    is_section = named_part(text) or _MAIN.fullmatch(split_number(text)[1]) or _CAPTION.match(text)
    return block.kind == "text" and not is_section and len(text.split()) <= _LONGEST_TITLE and text[-1] != "."


def _by_look(blocks: list[Block]) -> Iterator[Block]:
    """Tables and figures often follow the references with no heading, and their notes are no entries."""
    in_references = after_floats = False
    is_styled = sum(block.kind[0] == "h" for block in blocks) >= _FEWEST_STYLED
    rest = blocks[::-1]
    while rest:
        block = rest.pop()
        text = text_of(block.pieces)
        if block.kind[0] in "th" and (label := _CAPTION.match(text)):
            if label.end() == len(text) and rest and rest[-1].kind[0] in "th" and _is_legend(rest[-1]):
                block = block._replace(pieces=[*block.pieces, block.pieces[-1]._replace(text=" "), *rest.pop().pieces])
            block = block._replace(kind="caption")
        elif block.kind == "text" and (level := _level(block, text, in_references)):
            if in_references or named_part(text) or not is_styled:
                block = block._replace(kind="h0" if is_styled else level, marker="")
        elif block.kind[0] == "h" and len(text.split()) > _LONGEST_TITLE:
            block = block._replace(kind="text")
        if block.kind[0] == "h":
            in_references, after_floats = is_references(split_number(text)[1]), False
        after_floats = after_floats or block.kind in ("caption", "table")
        yield block._replace(kind="prose") if block.kind == "text" and after_floats else block


def _with_whole_entries(blocks: Iterable[Block]) -> list[Block]:
    """People press Enter within a reference, to indent its next line."""
    joined: list[Block] = []
    in_references, is_numbered = False, None
    for block in blocks:
        text = text_of(block.pieces)
        if block.kind[0] == "h":
            in_references, is_numbered = is_references(split_number(text)[1]), None
        elif in_references and block.kind == "text":
            has_number = bool(block.marker or _ENTRY_NUMBER.match(text))
            if is_numbered is None:
                is_numbered = has_number
            elif joined[-1].kind == "text" and (not has_number if is_numbered else _GOES_ON.match(text)):
                joined[-1].pieces.extend([block.pieces[0]._replace(text=" "), *block.pieces])
                continue
        joined.append(block)
    return joined


def _is_legend(block: Block) -> bool:
    """In APA style, "Table 1" has a line of its own, and the next says what it shows."""
    return not block.rows and not _CAPTION.match(text_of(block.pieces))


def _level(block: Block, text: str, in_references: bool) -> str | None:
    number, title = split_number(text)
    if len(title.split()) > _LONGEST_HEADING:
        return None
    is_bold = all(piece.bold for piece in block.pieces if re.search(r"[^\W\d]", piece.text))
    is_main = _MAIN.fullmatch(title.strip(" .:"))
    if is_main or (named_part(title) and (is_bold or len(title.split()) <= 3)):
        return "h2" if is_main and title.endswith(":") else "h1"
    is_worded = re.search(r"[^\W\d]{3}", title) and not title.endswith((",", ";")) and block.marker != "•"
    if is_bold and is_worded and not (in_references and re.search(r"\d{4}", title)):
        return "h1" if number.isdecimal() else "h2"
    return None
