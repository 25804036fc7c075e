"""Turns classified lines into the passages, sections, floats and references of a `Paper`."""

import re
from collections.abc import Sequence

from paperaudit.modules.core.records.paper import (
    Equation,
    Figure,
    Passage,
    PassageKind,
    Place,
    Reference,
    Row,
    Section,
    Table,
)
from paperaudit.modules.inputs.paper.grids import row_text
from paperaudit.modules.inputs.paper.pdf.blocks import Block, equation_number
from paperaudit.modules.inputs.paper.pdf.boxes import rounded
from paperaudit.modules.inputs.paper.pdf.cells import grid
from paperaudit.modules.inputs.paper.pdf.floats import Float
from paperaudit.modules.inputs.paper.pdf.joining import Vocabulary, join
from paperaudit.modules.inputs.paper.pdf.lines import Line
from paperaudit.modules.inputs.paper.pdf.outline import Heading
from paperaudit.modules.inputs.paper.pdf.sheets import Sheet
from paperaudit.modules.inputs.paper.references import parse_reference
from paperaudit.modules.inputs.paper.sentences import split_sentences

_STACKED_BARS = re.compile(r"([‖|])(?: ?\1){2,}")
"""A tall bar is printed as a stack of short ones."""


class Assembly:
    def __init__(self, vocabulary: Vocabulary, sheets: list[Sheet]) -> None:
        self._sheets = sheets
        self._vocabulary = vocabulary
        self.sections: list[Section] = []
        self.passages: list[Passage] = []
        self.figures: list[Figure] = []
        self.tables: list[Table] = []
        self.uncaptioned: list[Table] = []
        self.equations: list[Equation] = []
        self.references: list[Reference] = []

    def whole(self, lines: Sequence[Line], kind: PassageKind) -> str:
        """One passage, whose text is returned."""
        joined = join(lines, self._vocabulary)
        text = _STACKED_BARS.sub(r"\1", joined.text) if kind == "equation" else joined.text
        self._add(text, kind, joined.place(0, len(joined.text)))
        return joined.text

    def sentences(self, lines: Sequence[Line], kind: PassageKind) -> str:
        joined = join(lines, self._vocabulary)
        for start, end in split_sentences(joined.text):
            self._add(joined.text[start:end], kind, joined.place(start, end))
        return joined.text

    def heading(self, heading: Heading) -> None:
        self.sections.append(heading.section)
        if heading.lines:
            self.whole(heading.lines, "heading")

    def reference(self, lines: list[Line]) -> None:
        reference = parse_reference(self.whole(lines, "reference"))
        self.references.append(reference.model_copy(update={"passage": len(self.passages) - 1}))

    def block(self, block: Block) -> None:
        if block.kind == "equation":
            number = next(filter(None, map(equation_number, block.lines)), None)
            self.equations.append(Equation(number=number, passage=len(self.passages)))
            self.whole(block.lines, "equation")
        elif block.kind == "row":
            if rows := self._rows(block.lines):
                self.uncaptioned.append(Table(number="", caption="", passage=rows[0].passage, rows=rows))
        elif block.kind == "other":
            self.whole(block.lines, "other")
        else:
            self.sentences(block.lines, block.kind)

    def float(self, found: Float) -> None:
        if found.kind == "algorithm":
            for line in found.content:
                self.whole([line], "other")
            return
        first = len(self.passages)
        figure = Figure(
            number=found.number,
            caption=self.sentences(found.caption, "caption"),
            passage=first,
            page=found.caption[0].page,
            bbox=rounded(self._sheets[found.caption[0].page - 1].displayed(found.box)) if found.box else None,
        )
        if found.kind == "table":
            self.tables.append(Table(**dict(figure), rows=self._rows(found.content)))
            return
        self.figures.append(figure)
        if found.content:
            self.whole(found.content, "other")

    def _rows(self, lines: list[Line]) -> tuple[Row, ...]:
        rows = []
        for cells, box, ruled in grid(lines, self._sheets[lines[0].page - 1].rules) if lines else ():
            rows.append(Row(cells=cells, passage=len(self.passages), ruled=ruled))
            self._add(row_text(cells), "row", Place(page=lines[0].page, boxes=(rounded(box),)))
        return tuple(rows)

    def _add(self, text: str, kind: PassageKind, place: Place) -> None:
        if place.page and (sheet := self._sheets[place.page - 1]).turn:
            place = Place(page=place.page, boxes=tuple(rounded(sheet.displayed(box)) for box in place.boxes))
        section = len(self.sections) - 1 if self.sections else None
        self.passages.append(Passage(text=text, kind=kind, section=section, place=place))
