"""Assembles a Paper from text whose every piece knows its file and line. LaTeX and Markdown share it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import (
    Cell,
    Equation,
    Figure,
    Paper,
    Passage,
    PassageKind,
    Place,
    Reference,
    Row,
    Section,
    Table,
    Unread,
)
from paperaudit.modules.inputs.paper.grids import BLANK, Slot, row_text, spanned
from paperaudit.modules.inputs.paper.headings import assign_parts
from paperaudit.modules.inputs.paper.sentences import split_sentences

_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")
_WIDEST_FILL = 200


class Piece(NamedTuple):
    text: str
    path: str
    line: int
    bold: bool = False


LEFT, ABOVE, RULE = (Piece("", mark, 0) for mark in ("left", "above", "rule"))
"""Among a cell's pieces: the cell to the left or above reaches over it, or a rule is drawn above its row."""


def identifiers_in(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text) if "_" in word] if "_" in text else []


def text_of(pieces: Sequence[Piece]) -> str:
    return _tidy("".join(piece.text for piece in pieces))


def cell_of(pieces: Sequence[Piece]) -> Cell:
    """A cell is bold if its first number is, or lacking one its first word: `**91.2** ± 0.3` is."""
    marked = [piece for piece in pieces if re.search(r"\d", piece.text)] or [p for p in pieces if p.text.strip()]
    return Cell(text=text_of(pieces), bold=bool(marked) and marked[0].bold)


def _slot(pieces: Sequence[Piece]) -> Slot:
    return "left" if LEFT in pieces else "above" if ABOVE in pieces else cell_of(pieces)


def place_of(pieces: Sequence[Piece]) -> Place:
    visible = [piece for piece in pieces if piece.text.strip()] or pieces
    lines = [piece.line for piece in visible if piece.path == visible[0].path]
    return Place(path=visible[0].path, line=min(lines), end_line=max(lines))


class PaperBuilder:
    def __init__(self) -> None:
        self.title = ""
        self.sections: list[Section] = []
        self.passages: list[Passage] = []
        self.hidden: list[Passage] = []
        self.links: list[str] = []
        self.unread: list[Unread] = []
        self.marker = ""
        """The bullet or number of the list item that the next paragraph is."""
        self._identifiers: dict[str, None] = {}
        self._figures: list[Figure] = []
        self._tables: list[Table] = []
        self._uncaptioned: list[Table] = []
        self._equations: list[Equation] = []
        self._references: list[Reference] = []

    def add(self, pieces: Sequence[Piece], kind: PassageKind) -> int | None:
        """One passage. Its index, or None if it has no text."""
        text = text_of(pieces)
        if not text:
            return None
        section = len(self.sections) - 1 if self.sections else None
        self.passages.append(Passage(text=text, kind=kind, section=section, place=place_of(pieces)))
        return len(self.passages) - 1

    def prose(self, pieces: Sequence[Piece], kind: PassageKind = "sentence") -> None:
        """A passage for each sentence."""
        text, starts, kept = "", [], []
        for piece in pieces:
            part = _SPACE.sub(" ", piece.text)
            if part := part.lstrip() if text.endswith(" ") else part:
                starts.append(len(text))
                kept.append(piece)
                text += part
        first = len(self.passages)
        for start, end in split_sentences(text):
            covered = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
            bounds = [start, *starts[covered.start + 1 : covered.stop], end]
            self.add([kept[at]._replace(text=text[bounds[n] : bounds[n + 1]]) for n, at in enumerate(covered)], kind)
        if first < len(self.passages):
            self.passages[first] = self.passages[first].model_copy(update={"opens": True, "marker": self.marker})
            self.marker = ""

    def verbatim(self, text: str) -> None:
        """Text in which an underscore is a character, and no subscript."""
        self._identifiers |= dict.fromkeys(identifiers_in(text))

    def heading(self, pieces: Sequence[Piece], section: Section) -> None:
        self.sections.append(section)
        self.add(pieces, "heading")

    def equation(self, pieces: Sequence[Piece], number: str | None) -> None:
        if text_of(pieces):
            printed = [*pieces, pieces[-1]._replace(text=f" ({number})" if number else "")]
            self._equations.append(Equation(number=number, passage=len(self.passages)))
            self.add(printed, "equation")

    def rows(self, rows: Sequence[Sequence[Sequence[Piece]]]) -> None:
        """A table without a caption, as rows of cells of pieces."""
        if added := self._grid(rows):
            self._uncaptioned.append(Table(number="", caption="", passage=added[0].passage, rows=added))

    def _grid(self, rows: Sequence[Sequence[Sequence[Piece]]]) -> tuple[Row, ...]:
        """Short rows are filled up, and empty ones dropped."""
        kept: list[tuple[list[Slot], Place, bool]] = []
        ruled = False
        for row in rows:
            ruled = ruled or any(RULE in cell for cell in row)
            if pieces := [piece for cell in row for piece in cell if text_of([piece])]:
                kept.append(([*map(_slot, row)], place_of(pieces), ruled and bool(kept)))
                ruled = False
        width = min(max((len(slots) for slots, _, _ in kept), default=0), _WIDEST_FILL)
        grid = spanned([slots + [BLANK] * (width - len(slots)) for slots, _, _ in kept])
        section, added = len(self.sections) - 1 if self.sections else None, []
        for cells, (_, place, ruled) in zip(grid, kept, strict=True):
            added.append(Row(cells=cells, passage=len(self.passages), ruled=ruled))
            self.passages.append(Passage(text=row_text(cells), kind="row", section=section, place=place))
        return tuple(added)

    def figure(self, number: str, caption: Sequence[Piece]) -> None:
        self._figures.append(Figure(number=number, caption=text_of(caption), passage=len(self.passages)))
        self.prose(caption, "caption")

    def table(self, number: str, caption: Sequence[Piece], rows: Sequence[Sequence[Sequence[Piece]]]) -> None:
        first = len(self.passages)
        self.prose(caption, "caption")
        self._tables.append(Table(number=number, caption=text_of(caption), passage=first, rows=self._grid(rows)))

    def reference(self, pieces: Sequence[Piece], reference: Reference) -> None:
        if (passage := self.add(pieces, "reference")) is not None:
            self._references.append(reference.model_copy(update={"passage": passage}))

    def hide(self, pieces: Sequence[Piece]) -> None:
        if text := text_of(pieces):
            self.hidden.append(Passage(text=text, kind="other", place=place_of(pieces)))

    def build(self, source: Path, kind: str, key: str) -> Paper:
        if not self.passages:
            raise InputError(f"{source} has no text. Give the paper's main file.")
        return Paper(
            title=self.title or self.passages[0].text[:200],
            format=kind,
            source=str(source.resolve()),
            digest=key,
            sections=tuple(assign_parts(self.sections)),
            passages=tuple(self.passages),
            figures=tuple(self._figures),
            tables=tuple(self._tables),
            uncaptioned=tuple(self._uncaptioned),
            equations=tuple(self._equations),
            references=tuple(self._references),
            hidden=tuple(self.hidden),
            links=tuple(dict.fromkeys(self.links)),
            identifiers=tuple(self._identifiers),
            unread=tuple(dict.fromkeys(self.unread)),
        )


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACE.sub(" ", text).strip())
