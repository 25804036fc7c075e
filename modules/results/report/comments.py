"""Writing standard annotations into a PDF."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.finding import Severity
from paperaudit.modules.inputs.paper.pdf.document import opened
from paperaudit.modules.results.report.html.marks import boxes_of
from paperaudit.modules.results.report.html.pages import lines_of

_COLOURS = {"error": (1, 0.68, 0.65), "warning": (1, 0.9, 0.45)}
_NOTE = 22


class Spot(NamedTuple):
    """Boxes on the page as it is displayed, or else a quote to look for there."""

    page: int
    boxes: Sequence[Box] = ()
    is_region: bool = False
    quote: str = ""


class Comment(NamedTuple):
    text: str
    severity: Severity
    spots: Sequence[Spot]


def joined(paper: Path, supplements: Mapping[str, Path]) -> tuple[bytes, dict[str, int]]:
    """One PDF without readers' comments, which may be private, and the number of pages before each supplement."""
    starts = {}
    with opened(paper) as document:
        for page in document.pages():
            for _ in page.annot_xrefs():  # a comment takes its replies with it
                if annotation := page.first_annot:
                    page.delete_annot(annotation)
        for name, file in supplements.items():
            starts[name] = len(document)
            with opened(file) as supplement:
                document.insert_pdf(supplement, annots=False)
        return document.tobytes(garbage=2), starts


def commented(file: Path, comments: Sequence[Comment]) -> bytes:
    """A comment with no place on a page becomes a note in the margin of the first."""
    notes = count()
    with opened(file) as document:
        for comment in comments:
            if not [spot for spot in comment.spots if _marked(document[spot.page - 1], spot, comment)]:
                page = document[comment.spots[0].page - 1 if comment.spots else 0]
                column, row = divmod(next(notes), max(int(page.rect.height / _NOTE) - 2, 1))
                corner = pymupdf.Point(8 + column * _NOTE, (row + 1) * _NOTE) * page.derotation_matrix
                _describe(page.add_text_annot(corner, "", icon="Comment"), comment)
        return bytes(document.tobytes())


def _marked(page: pymupdf.Page, spot: Spot, comment: Comment) -> bool:
    boxes = spot.boxes or boxes_of(spot.quote, lines_of(page))
    quads = [pymupdf.Rect(box).quad * page.derotation_matrix for box in boxes if not pymupdf.Rect(box).is_empty]
    if quads:
        _describe(page.add_rect_annot(quads[0].rect) if spot.is_region else page.add_highlight_annot(quads), comment)
    return bool(quads)


def _describe(annotation: pymupdf.Annot, comment: Comment) -> None:
    annotation.set_info(title="paperaudit", subject=comment.severity.capitalize(), content=comment.text)
    annotation.set_colors(stroke=_COLOURS[comment.severity])
    annotation.update()
