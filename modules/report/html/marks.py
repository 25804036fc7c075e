"""Where each quote is highlighted: spans of passages in a text, boxes on a page."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from rapidfuzz.fuzz import partial_ratio_alignment

from paperaudit.modules.anchors.paper import PaperAnchors, Piece
from paperaudit.modules.anchors.squash import squash
from paperaudit.modules.records.base import Box
from paperaudit.modules.records.evidence import PaperEvidence, RegionEvidence
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.paper import Paper
from paperaudit.modules.report.html.pages import Sheet, around

_LEAST_SIMILARITY = 75
_BADGE = 15


@dataclass(frozen=True)
class Mark:
    """One item of one finding's evidence."""

    number: int
    finding: Finding
    item: int

    @property
    def name(self) -> str:
        return f"{self.finding.id}/{self.item}"


@dataclass(frozen=True)
class Highlight:
    mark: Mark
    boxes: list[Box]
    badge: tuple[float, float]


@dataclass(frozen=True)
class Segment:
    """A stretch of a passage that the same marks cover."""

    text: str
    marks: list[Mark]
    starting: list[Mark]


def marks_of(findings: Sequence[Finding]) -> Iterator[Mark]:
    for number, finding in enumerate(findings, 1):
        yield from (Mark(number, finding, item) for item in range(len(finding.evidence)))


def highlights(paper: Paper, sheets: Sequence[Sheet], findings: Sequence[Finding]) -> Mapping[int, list[Highlight]]:
    anchors = PaperAnchors(paper)
    pages: dict[int, list[Highlight]] = defaultdict(list)
    for mark in marks_of(findings):
        item = mark.finding.evidence[mark.item]
        if isinstance(item, PaperEvidence | RegionEvidence) and item.page and item.page <= len(sheets):
            sheet = sheets[item.page - 1]
            boxes = [item.bbox] if isinstance(item, RegionEvidence) else _boxes(item, paper, anchors, sheet)
            if boxes:
                pages[item.page].append(Highlight(mark, boxes, _badge(boxes[0], sheet, pages[item.page])))
    return pages


def segments(paper: Paper, findings: Sequence[Finding]) -> list[list[Segment]]:
    """For each passage."""
    anchors = PaperAnchors(paper)
    spans: dict[int, list[tuple[int, int, Mark, bool]]] = defaultdict(list)
    for mark in marks_of(findings):
        if isinstance(item := mark.finding.evidence[mark.item], PaperEvidence):
            for position, (index, start, end) in enumerate(anchors.pieces_of(item)):
                spans[index].append((start, end, mark, position == 0))
    return [_cut(passage.text, spans[index]) for index, passage in enumerate(paper.passages)]


def _cut(text: str, spans: list[tuple[int, int, Mark, bool]]) -> list[Segment]:
    edges = sorted({0, len(text), *(edge for span in spans for edge in span[:2])})
    return [
        Segment(
            text[left:right],
            [mark for start, end, mark, _ in spans if start <= left < end],
            [mark for start, _, mark, first in spans if first and start == left],
        )
        for left, right in pairwise(edges)
    ]


def _boxes(item: PaperEvidence, paper: Paper, anchors: PaperAnchors, sheet: Sheet) -> list[Box]:
    """The quote's own words, or else the printed lines of its passages. Hidden text has no passage."""
    pieces: list[Piece] = anchors.pieces_of(item)
    passages = [paper.passages[index] for index, _, _ in pieces]
    passages = passages or [passage for passage in paper.hidden if item.quote in passage.text]
    lines = [box for passage in passages if passage.place.page == sheet.number for box in passage.place.boxes]
    if all((start, end) == (0, len(paper.passages[index].text)) for index, start, end in pieces):
        return lines
    words = [word for line in sheet.lines for word in line]
    inside = [(row, box, text) for row, line in enumerate(lines) for box, text in words if _within(box, line)]
    owners = [position for position, (_, _, text) in enumerate(inside) for _ in squash(text)]
    printed = "".join(squash(text) for _, _, text in inside)
    match = partial_ratio_alignment(squash(item.quote), printed, score_cutoff=_LEAST_SIMILARITY)
    if not match or match.dest_start == match.dest_end:
        return lines
    chosen = inside[owners[match.dest_start] : owners[match.dest_end - 1] + 1]
    return [around([box for _, box, _ in row]) for _, row in groupby(chosen, lambda word: word[0])]


def _within(word: Box, line: Box) -> bool:
    return line[0] < word[2] and word[0] < line[2] and line[1] <= (word[1] + word[3]) / 2 <= line[3]


def _badge(box: Box, sheet: Sheet, earlier: Sequence[Highlight]) -> tuple[float, float]:
    """In the nearer margin, and below any that is already there."""
    x, y = 2 * _BADGE if box[0] < sheet.width / 2 else sheet.width - 2 * _BADGE, max(box[1] + 5, _BADGE)
    while any(other.badge[0] == x and abs(other.badge[1] - y) < _BADGE for other in earlier):
        y += _BADGE / 3
    return x, y
