"""Assembles a Paper from text whose every piece knows its file and line. LaTeX and Markdown share it."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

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
)
from paperaudit.modules.inputs.paper.headings import assign_parts
from paperaudit.modules.inputs.paper.sentences import split_sentences

_SPACE = re.compile(r"[\s\x00-\x1f\x7f]+")
_WIDEST_FILL = 200


class Piece(NamedTuple):
    text: str
    path: str
    line: int
    bold: bool = False


def text_of(pieces: Sequence[Piece]) -> str:
    return _tidy("".join(piece.text for piece in pieces))


def cell_of(pieces: Sequence[Piece]) -> Cell:
    """A cell is bold if its first number is, or lacking one its first word: `**91.2** ± 0.3` is."""
    marked = [piece for piece in pieces if re.search(r"\d", piece.text)] or [p for p in pieces if p.text.strip()]
    return Cell(text=text_of(pieces), bold=bool(marked) and marked[0].bold)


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
        self._figures: list[Figure] = []
        self._tables: list[Table] = []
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
        for start, end in split_sentences(text):
            covered = range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1))
            bounds = [start, *starts[covered.start + 1 : covered.stop], end]
            self.add([kept[at]._replace(text=text[bounds[n] : bounds[n + 1]]) for n, at in enumerate(covered)], kind)

    def heading(self, pieces: Sequence[Piece], section: Section) -> None:
        self.sections.append(section)
        self.add(pieces, "heading")

    def equation(self, pieces: Sequence[Piece], number: str | None) -> None:
        if text_of(pieces):
            printed = [*pieces, pieces[-1]._replace(text=f" ({number})" if number else "")]
            self._equations.append(Equation(number=number, passage=len(self.passages)))
            self.add(printed, "equation")

    def rows(self, rows: Sequence[Sequence[Sequence[Piece]]]) -> list[Row]:
        """Rows of cells of pieces. Short rows are filled up, and empty ones dropped."""
        added = []
        width = min(max(map(len, rows), default=0), _WIDEST_FILL)
        for row in rows:
            cells = [*map(cell_of, row), *[Cell(text="")] * (width - len(row))]
            if any(cell.text for cell in cells):
                pieces = [piece._replace(text="") for cell in row for piece in cell if piece.text.strip()]
                text = " | ".join(cell.text for cell in cells if cell.text)
                place = place_of(pieces)
                added.append(Row(cells=tuple(cells), passage=len(self.passages)))
                self.passages.append(
                    Passage(
                        text=text, kind="row", section=len(self.sections) - 1 if self.sections else None, place=place
                    )
                )
        return added

    def figure(self, number: str, caption: Sequence[Piece]) -> None:
        self._figures.append(Figure(number=number, caption=text_of(caption), passage=len(self.passages)))
        self.prose(caption, "caption")

    def table(self, number: str, caption: Sequence[Piece], rows: Sequence[Sequence[Sequence[Piece]]]) -> None:
        first = len(self.passages)
        self.prose(caption, "caption")
        self._tables.append(Table(number=number, caption=text_of(caption), passage=first, rows=tuple(self.rows(rows))))

    def reference(self, pieces: Sequence[Piece], reference: Reference) -> None:
        if (passage := self.add(pieces, "reference")) is not None:
            self._references.append(reference.model_copy(update={"passage": passage}))

    def hide(self, pieces: Sequence[Piece]) -> None:
        if text := text_of(pieces):
            self.hidden.append(Passage(text=text, kind="other", place=place_of(pieces)))

    def build(self, source: Path, kind: Literal["latex", "markdown"], key: str) -> Paper:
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
            equations=tuple(self._equations),
            references=tuple(self._references),
            hidden=tuple(self.hidden),
            links=tuple(dict.fromkeys(self.links)),
        )


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", _SPACE.sub(" ", text).strip())
