"""A paper, the same whichever format it was read from."""

from functools import reduce
from typing import Literal

from paperaudit.modules.core.records.base import Box, Record, digest

Part = Literal["front", "body", "back", "appendix"]
PassageKind = Literal["title", "heading", "sentence", "caption", "equation", "row", "footnote", "reference", "other"]


class Place(Record):
    """A page and one box per printed line for a PDF; a file and its lines for text input.

    In a supplement that is a PDF, the file and its page. In a Word file, paragraphs count as lines.
    """

    page: int | None = None
    boxes: tuple[Box, ...] = ()
    path: str | None = None
    line: int | None = None
    end_line: int | None = None


class Passage(Record):
    """One unbroken run of text: a sentence, a heading, a table row (cells joined by " | "), an equation.

    Superscripts read `10^-3` or `x^(n+1)` and subscripts `β_1`. `other` is text in figures, algorithms,
    listings and author blocks. A sentence that crosses a page has the place where it starts.
    """

    text: str
    kind: PassageKind = "sentence"
    section: int | None = None
    """Index into `Paper.sections`."""
    place: Place = Place()
    opens: bool = False
    """Whether it starts a paragraph. A PDF does not say."""
    marker: str = ""
    """The bullet or number, if it starts an item of a list: "•", "2."."""


class Section(Record):
    title: str
    """Without its numbering."""
    number: str = ""
    level: int = 1
    part: Part = "body"


class Figure(Record):
    number: str
    """As printed: "3", "IV", "A.1"."""
    caption: str
    passage: int
    """Index into `Paper.passages` of the caption's first passage."""
    page: int | None = None
    bbox: Box | None = None


class Cell(Record):
    text: str
    bold: bool = False
    columns: int = 1
    rows: int = 1
    """How many it covers, to the right and downwards."""


class Row(Record):
    cells: tuple[Cell, ...]
    """One per column, so that columns line up; empty where a cell is blank or spanned."""
    passage: int
    ruled: bool = False
    """A rule parts it from the row above."""


class Table(Figure):
    rows: tuple[Row, ...] = ()

    def covered(self) -> dict[tuple[int, int], tuple[int, int]]:
        """For each row and column that a span covers, the row and column of the spanning cell."""
        return {
            (y + down, x + across): (y, x)
            for y, row in enumerate(self.rows)
            for x, cell in enumerate(row.cells)
            for down in range(cell.rows)
            for across in range(cell.columns)
            if down or across
        }


class Equation(Record):
    number: str | None = None
    passage: int


class Reference(Record):
    text: str
    label: str | None = None
    """The printed number, or the BibTeX key."""
    title: str | None = None
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    url: str | None = None
    passage: int | None = None


class Page(Record):
    number: int
    width: float
    height: float


class Unread(Record):
    part: str
    """A file, or a part of one: "rebuttal.tex", "page 7"."""
    reason: str
    inside: bool = False
    """Whether it belongs to the paper's own text, so that what seems to be missing may stand there."""


class Supplement(Record):
    path: str
    """From the paper's folder."""
    format: str
    digest: str
    passage: int
    """Its first."""


class Paper(Record):
    title: str
    format: str
    """As its reader names it: "pdf", "latex", "markdown" or "word"."""
    source: str
    """Absolute path of the PDF or main text file. It is never put in a prompt."""
    digest: str
    sections: tuple[Section, ...] = ()
    passages: tuple[Passage, ...] = ()
    """All visible text in reading order, without running heads and line numbers."""
    figures: tuple[Figure, ...] = ()
    tables: tuple[Table, ...] = ()
    uncaptioned: tuple[Table, ...] = ()
    """Tables without a number or a caption. Their `passage` is the first row's."""
    equations: tuple[Equation, ...] = ()
    references: tuple[Reference, ...] = ()
    pages: tuple[Page, ...] = ()
    hidden: tuple[Passage, ...] = ()
    """Text that a reader cannot see, such as white or microscopic print. It stays out of prompts."""
    links: tuple[str, ...] = ()
    """Targets of the paper's hyperlinks."""
    identifiers: tuple[str, ...] = ()
    """Words such as `n_estimators`, whose underscore is printed and marks no subscript."""
    supplements: tuple[Supplement, ...] = ()
    """Their text and tables follow the paper's own, as appendices."""
    unread: tuple[Unread, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Only then does it prove anything that the text lacks a figure or a mention."""
        return not any(item.inside for item in self.unread)

    def file_of(self, passage: int) -> int:
        """0 for the paper itself, 1 for its first supplement, and so on. Each may have a Table 1."""
        return sum(supplement.passage <= passage for supplement in self.supplements)

    def is_read_from(self, pdf: bytes) -> bool:
        return self.digest == reduce(digest, (item.digest for item in self.supplements), digest(pdf))

    @property
    def grids(self) -> tuple[Table, ...]:
        """Every table, with a caption or without."""
        return self.tables + self.uncaptioned

    def part_of(self, passage: Passage) -> Part:
        return "front" if passage.section is None else self.sections[passage.section].part
