"""What runs into the margin, or is printed over the text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.evidence import RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.pdf.boxes import rounded, shared_height, shared_width, union
from paperaudit.modules.inputs.paper.pdf.pages import has_ink

_TOLERANCE = 20.0
"""In points. Less than this goes unnoticed."""
_OVERRUN = 30.0
_FEWEST_LINES = 20
_LINE_WIDTH = 150.0
_SAME_EDGE = 3.0
_BY_DESIGN = 3
"""So many things that end at one edge show a style with wide floats."""


class _Item(NamedTuple):
    name: str
    page: int
    box: Box


def overflows(paper: Paper) -> Iterator[Finding]:
    lines = _text_lines(paper)
    if len(lines) < _FEWEST_LINES:
        return
    edge = sorted(line.box[2] for line in lines)[int(0.9 * len(lines))]
    widths = {page.number: page.width for page in paper.pages}
    usual = widths[lines[len(lines) // 2].page]
    figures = [_Item(f"Figure {f.number}", f.page, f.bbox) for f in paper.figures if f.page and f.bbox]
    wide = [
        item
        for item in (*figures, *_tables_and_equations(paper))
        if item.box[0] < edge < item.box[2] - _TOLERANCE and abs(widths[item.page] - usual) < 1
    ]
    # An appendix may use the whole sheet, as long as nothing is cut off.
    end = paper.references[-1].passage if paper.references else None
    last_page = (end and paper.passages[end].place.page) or len(paper.pages)
    found = [
        item
        for item in wide
        if item.box[2] > (edge + _OVERRUN if item.page <= last_page else usual - _SAME_EDGE)
        and sum(abs(other.box[2] - item.box[2]) < _SAME_EDGE for other in wide) < _BY_DESIGN
        and has_ink(Path(paper.source), item.page, (edge + _TOLERANCE, *item.box[1:]))
    ]
    if found:
        listed = ", ".join(f"{item.name} by {min(item.box[2], usual) - edge:.0f} pt" for item in found)
        yield _finding("margin-overflow", f"The right margin is overrun: {listed}.", found)


def overlaps(paper: Paper) -> Iterator[Finding]:
    """A table or equation that is too wide for its column runs into the lines of the next."""
    pages: dict[int, list[Box]] = defaultdict(list)
    for line in _text_lines(paper):
        pages[line.page].append(line.box)
    found = []
    for item in _tables_and_equations(paper):
        left, _, right, _ = item.box
        beside = [box for box in pages[item.page] if left + _LINE_WIDTH < box[0] and right < box[2] - _TOLERANCE]
        if any(shared_width(box, item.box) > 5 and shared_height(box, item.box) > 5 for box in beside):
            found.append(item)
    if found:
        listed = ", ".join(item.name for item in found)
        yield _finding("overlap", f"The text of the next column is printed over by {listed}.", found)


def _text_lines(paper: Paper) -> list[_Item]:
    places = (passage.place for passage in paper.passages if passage.kind == "sentence")
    return [_Item("", p.page, box) for p in places if p.page for box in p.boxes if box[2] - box[0] > _LINE_WIDTH]


def _tables_and_equations(paper: Paper) -> list[_Item]:
    items = [
        _Item(f"Table {table.number}", table.page, table.bbox) for table in paper.tables if table.page and table.bbox
    ]
    for equation in paper.equations:
        place = paper.passages[equation.passage].place
        if place.page and place.boxes:
            name = f"Equation {equation.number}" if equation.number else f"an equation on page {place.page}"
            items.append(_Item(name, place.page, rounded(union(place.boxes))))
    return items


def _finding(rule: str, observation: str, items: list[_Item]) -> Finding:
    return Finding(
        check="figures",
        rule=rule,
        severity="warning",
        source="rule",
        observation=observation,
        suggestion="Break it or scale it to fit its column.",
        evidence=tuple(RegionEvidence(page=item.page, bbox=item.box) for item in items),
        weight=0.15,
    )
