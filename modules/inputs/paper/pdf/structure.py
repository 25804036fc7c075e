"""Reads the lines of all pages as a paper: the title first, then each section with its floats and footnotes."""

from collections import deque

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.inputs.paper.headings import is_references
from paperaudit.modules.inputs.paper.pdf.assembly import Assembly
from paperaudit.modules.inputs.paper.pdf.bibliography import split_entries
from paperaudit.modules.inputs.paper.pdf.blocks import Block, find_footnotes, split_blocks
from paperaudit.modules.inputs.paper.pdf.captions import find_captions
from paperaudit.modules.inputs.paper.pdf.floats import Float, FloatFinder
from paperaudit.modules.inputs.paper.pdf.joining import Vocabulary
from paperaudit.modules.inputs.paper.pdf.layout import Layout, measure
from paperaudit.modules.inputs.paper.pdf.lines import Line
from paperaudit.modules.inputs.paper.pdf.outline import Heading, find_headings, find_title
from paperaudit.modules.inputs.paper.pdf.sheets import Sheet


def assemble(pages: list[list[Line]], sheets: list[Sheet], stated_title: str) -> Assembly:
    lines = [line for page in pages for line in page]
    layout = measure(lines)
    title = find_title(next(filter(None, pages)), layout, stated_title)
    pages = [_without_title(page, title) for page in pages]
    floats = _floats(pages, sheets, layout)
    taken = {line for found in floats for line in found.caption + found.content}
    pages = [[line for line in page if line not in taken] for page in pages]
    headings = find_headings([line for page in pages for line in page], layout)
    sections = _sections(pages, headings)
    listed = {line for heading, own in sections if heading and is_references(heading.title) for line in own}
    notes = [
        note
        for page, sheet in zip(pages, sheets, strict=True)
        for note in find_footnotes(page, sheet.height, layout)
        if note[0] not in listed or note[0].text[0] == "^"
    ]
    writer = _Writer(Assembly(Vocabulary(lines), sheets), lines, floats, notes)
    writer.assembly.whole(title, "title")
    for heading, own in sections:
        writer.section(heading, own, layout)
    writer.catch_up(None)
    return writer.assembly


def _without_title(lines: list[Line], title: list[Line]) -> list[Line]:
    """Some styles print the title again at the head of a later page."""
    name = squash("".join(line.text for line in title))
    repeats = [line for line in sorted(lines, key=lambda line: line.base)[:3] if name and squash(line.text) == name]
    return [line for line in lines if line not in title and line not in repeats]


def _floats(pages: list[list[Line]], sheets: list[Sheet], layout: Layout) -> list[Float]:
    captions = find_captions(pages, sheets, layout)
    finders = [
        FloatFinder(lines, sheet, layout, own) for lines, sheet, own in zip(pages, sheets, captions, strict=True)
    ]
    captions_above = sum(finder.votes_for_captions_above() for finder in finders) >= 0
    return [found for finder in finders for found in finder.find(captions_above)]


def _sections(pages: list[list[Line]], headings: list[Heading]) -> list[tuple[Heading | None, list[Line]]]:
    opened = {line: heading for heading in headings for line in heading.lines}
    sections: list[tuple[Heading | None, list[Line]]] = [(None, [])]
    for line in (line for page in pages for line in page):
        if line not in opened:
            sections[-1][1].append(line)
        elif opened[line] is not sections[-1][0]:
            sections.append((opened[line], []))
    return sections


class _Writer:
    """Floats and footnotes wait for the end of the paragraph that they interrupt."""

    def __init__(self, assembly: Assembly, lines: list[Line], floats: list[Float], notes: list[list[Line]]) -> None:
        self.assembly = assembly
        self._order = {line: at for at, line in enumerate(lines)}
        self._noted = {line for note in notes for line in note}
        asides: list[tuple[int, Float | Block]] = [(self._order[(f.caption or f.content)[0]], f) for f in floats]
        asides += [(self._order[note[0]], Block("footnote", note)) for note in notes]
        self._waiting = deque(sorted(asides, key=lambda aside: aside[0]))

    def section(self, heading: Heading | None, lines: list[Line], layout: Layout) -> None:
        lines = [line for line in lines if line not in self._noted]
        if heading:
            self.catch_up(heading.lines[0])
            self.assembly.heading(heading)
            if is_references(heading.title):
                entries, lines = split_entries(lines, layout)
                for entry in entries:
                    self.assembly.reference(entry)
        for block in split_blocks(lines, layout):
            if block.kind != "equation":
                self.catch_up(block.lines[0])
            self.assembly.block(block)

    def catch_up(self, line: Line | None) -> None:
        """Write what was printed before this line."""
        while self._waiting and (line is None or self._waiting[0][0] < self._order[line]):
            _, aside = self._waiting.popleft()
            if isinstance(aside, Float):
                self.assembly.float(aside)
            else:
                self.assembly.block(aside)
