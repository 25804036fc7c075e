"""A PDF's pages as pictures, each with its words and where they stand."""

import gzip
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.document import opened, text_page

_PICTURE_BYTES = 6_000_000
_MOST_PER_PAGE = 300_000
_LEAST_PER_PAGE = 130_000
"""The outlines of a page of text fit. Pixels would be no smaller, and take ten times as long."""
_JPEG_WIDTHS = (1300, 1000, 800, 600)


def drawn_pages(path: Path, indexes: Iterable[int]) -> list[dict[str, Any]]:
    with opened(path) as document:
        room = min(_MOST_PER_PAGE, max(_LEAST_PER_PAGE, _PICTURE_BYTES // max(len(document), 1)))
        return [{"number": index + 1, **_drawn(document[index], room)} for index in indexes]


def lines_of(page: pymupdf.Page) -> list[list[tuple[Box, str]]]:
    words = text_page(page, pymupdf.TEXT_MEDIABOX_CLIP).extractWORDS()
    return [[(word[:4], word[4]) for word in line] for _, line in groupby(words, lambda word: word[5:7])]


def _drawn(page: pymupdf.Page, room: int) -> dict[str, Any]:
    media_type, picture = _picture(page, room)
    return {
        "width": page.rect.width,
        "height": page.rect.height,
        "media_type": media_type,
        "picture": picture,
        "lines": lines_of(page),
    }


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
