"""Pages on demand, for reports and vision models. Pages are numbered from 1."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.boxes import area, centred_in
from paperaudit.modules.inputs.paper.pdf.document import opened, text_page

_LONGEST_SIDE = 4_000
_PALEST_INK = 200


class Bitmap(NamedTuple):
    page: int
    box: Box
    pixels: int
    """Along its shorter side."""
    dpi: float


def page_image(path: Path, page: int, dpi: int) -> bytes:
    """A PNG without annotations. A page of poster size is drawn at a lower resolution."""
    with opened(path) as document:
        sheet = document[page - 1]
        scale = min(dpi / 72, _LONGEST_SIDE / max(sheet.rect.width, sheet.rect.height))
        return bytes(sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale), annots=False).tobytes("png"))


def has_ink(path: Path, page: int, box: Box) -> bool:
    """A graphic's box can take in blank space."""
    with opened(path) as document:
        picture = document[page - 1].get_pixmap(clip=box, colorspace=pymupdf.csGRAY, annots=False)
        return bool(min(picture.samples, default=255) < _PALEST_INK)


def word_sizes(path: Path, page: int, box: Box) -> list[float]:
    """The type size of each piece of text in the box that has a word, and so is no mere number."""
    with opened(path) as document:
        blocks = text_page(document[page - 1], 0).extractDICT()["blocks"]
    spans = (span for block in blocks for line in block["lines"] for span in line["spans"])
    return [span["size"] for span in spans if centred_in(span["bbox"], box) and re.search(r"[^\W\d]{2}", span["text"])]


def page_bitmaps(path: Path, pages: Iterable[int]) -> list[Bitmap]:
    bitmaps = []
    with opened(path) as document:
        for page in pages:
            for image in text_page(document[page - 1], pymupdf.TEXT_PRESERVE_IMAGES).extractIMGINFO():
                if (size := area(image["bbox"])) > 0:
                    dpi = 72 * math.sqrt(image["width"] * image["height"] / size)
                    bitmaps.append(Bitmap(page, image["bbox"], min(image["width"], image["height"]), dpi))
    return bitmaps
