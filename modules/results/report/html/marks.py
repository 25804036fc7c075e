"""Where each quote is highlighted: spans of passages in a text, boxes on a page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio_alignment

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.evidence import PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.pdf.boxes import union
from paperaudit.modules.results.report.html.sheets import Sheet, Word

_LEAST_SIMILARITY = 75
_SHORTEST_REST = 4
_TALLEST_WORD = 3
_BADGE = 15


class _Word(NamedTuple):
    page: int
    row: int
    box: Box
    text: str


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
        if isinstance(item, PaperEvidence) and item.path:  # a supplement's page
            continue
        if isinstance(item, PaperEvidence | RegionEvidence) and item.page and item.page <= len(sheets):
            if isinstance(item, RegionEvidence):
                words = [_Word(item.page, 0, item.bbox, "")]
            else:
                words = _quoted(item, paper, anchors, sheets[item.page - 1 :])
            for page, there in groupby(words, lambda word: word.page):
                boxes = _rows(there)
                pages[page].append(Highlight(mark, boxes, _badge(boxes[0], sheets[page - 1], pages[page])))
    return pages


def boxes_of(quote: str, lines: Sequence[Sequence[Word]]) -> list[Box]:
    """One for each line of a page that the quote takes up."""
    return _rows(_reading(squash(quote), _words(0, lines)))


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


def _quoted(item: PaperEvidence, paper: Paper, anchors: PaperAnchors, sheets: Sequence[Sheet]) -> list[_Word]:
    """The quote's own words, or else the printed lines of its passages. `sheets` start at the quote's page."""
    sheet, pieces = sheets[0], anchors.pieces_of(item)
    passages = [paper.passages[index] for index, _, _ in pieces]
    passages = passages or [passage for passage in paper.hidden if item.quote in passage.text]
    boxes = [box for passage in passages if passage.place.page == sheet.number for box in passage.place.boxes]
    on_page = _words(sheet.number, sheet.lines)
    # A word takes its line's height, as the box of a maths sign can reach into the next line.
    words = [
        word._replace(row=row, box=(word.box[0], box[1], word.box[2], box[3]))
        for row, box in enumerate(boxes)
        for word in on_page
        if _within(word.box, box)
    ]
    # A sentence that crosses a page has boxes for its first part only.
    rest = "".join(squash(passage.text) for passage in passages)[sum(len(word.text) for word in words) :]
    goes_on = len(rest) >= _SHORTEST_REST and len(sheets) > 1
    overleaf = _reading(rest, _words(sheets[1].number, sheets[1].lines)) if goes_on else []
    lines = [_Word(sheet.number, row, box, "") for row, box in enumerate(boxes)] + overleaf
    return _reading(squash(item.quote), words + overleaf) or lines


def _words(page: int, lines: Sequence[Sequence[Word]]) -> list[_Word]:
    return [_Word(page, row, box, squash(text)) for row, line in enumerate(lines) for box, text in line]


def _rows(words: Iterable[_Word]) -> list[Box]:
    return [union(word.box for word in row) for _, row in groupby(words, lambda word: word.row)]


def _reading(text: str, words: list[_Word]) -> list[_Word]:
    """The run of words that comes closest to a squashed text."""
    owners = [position for position, word in enumerate(words) for _ in word.text]
    match = partial_ratio_alignment(text, "".join(word.text for word in words), score_cutoff=_LEAST_SIMILARITY)
    if not match or match.dest_start == match.dest_end:
        return []
    return words[owners[match.dest_start] : owners[match.dest_end - 1] + 1]


def _within(word: Box, line: Box) -> bool:
    """A watermark's words cross the line, but are far taller."""
    crosses = line[0] < word[2] and word[0] < line[2] and line[1] <= (word[1] + word[3]) / 2 <= line[3]
    return crosses and word[3] - word[1] < _TALLEST_WORD * (line[3] - line[1])


def _badge(box: Box, sheet: Sheet, earlier: Sequence[Highlight]) -> tuple[float, float]:
    """In the nearer margin, and below any that is already there."""
    x, y = 2 * _BADGE if box[0] < sheet.width / 2 else sheet.width - 2 * _BADGE, max(box[1] + 5, _BADGE)
    while any(other.badge[0] == x and abs(other.badge[1] - y) < _BADGE for other in earlier):
        y += _BADGE / 3
    return x, y
