"""A PDF's pages as pictures, each with its words and where they stand."""

import base64
import gzip
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.pdf.document import opened, text_page

Word = tuple[Box, str]
_PICTURE_BYTES = 6_000_000
_MOST_PER_PAGE = 300_000
_JPEG_WIDTHS = (1300, 1000, 800, 600)


@dataclass(frozen=True)
class Sheet:
    number: int
    width: float
    height: float
    media_type: str
    picture: str
    """Gzipped, in base64."""
    lines: list[list[Word]]


def sheets_of(paper: Paper) -> list[Sheet]:
    """Empty for text input, and where the PDF has been moved or changed since it was read."""
    path = Path(paper.source)
    if paper.format != "pdf" or not path.is_file() or not paper.is_read_from(path.read_bytes()):
        return []
    with opened(path) as document:
        room = min(_MOST_PER_PAGE, _PICTURE_BYTES // max(len(document), 1))
        return [_sheet(document[index], index + 1, room) for index in range(len(document))]


def _sheet(page: pymupdf.Page, number: int, room: int) -> Sheet:
    words = text_page(page, pymupdf.TEXT_MEDIABOX_CLIP).extractWORDS()
    lines = [[(word[:4], word[4]) for word in line] for _, line in groupby(words, lambda word: word[5:7])]
    media_type, picture = _picture(page, room)
    return Sheet(number, page.rect.width, page.rect.height, media_type, base64.b64encode(picture).decode(), lines)


def _picture(page: pymupdf.Page, room: int) -> tuple[str, bytes]:
    """Outlines are sharp and small for text. Photographs and dense plots are smaller as pixels."""
    best = "image/svg+xml", gzip.compress(page.get_svg_image().encode(), 6, mtime=0)
    for width in _JPEG_WIDTHS:
        if len(best[1]) <= room:
            break
        scale = min(width / page.rect.width, 2 * width / page.rect.height)
        pixels = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).tobytes("jpeg", jpg_quality=60)
        best = min(best, ("image/jpeg", gzip.compress(pixels, 1, mtime=0)), key=lambda picture: len(picture[1]))
    return best
