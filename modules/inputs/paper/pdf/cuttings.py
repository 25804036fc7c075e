"""Parts of pages, pasted under one another on a few images."""

from collections.abc import Iterable
from pathlib import Path

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.document import opened

_WIDTH, _HEIGHT = 560, 800
_MARGIN, _LABEL = 5, 36
_DPI = 140


def cuttings(path: Path, regions: Iterable[tuple[int, Box]], most: int) -> list[bytes]:
    """At most so many PNGs. Each cutting has its page's number beside it."""
    with opened(path) as document, pymupdf.open() as sheets:
        heights: list[float] = []
        for page, box in regions:
            clip = (pymupdf.Rect(box) + pymupdf.Rect(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)) & document[page - 1].rect
            if clip.is_empty:
                continue
            scale = min(1, (_WIDTH - _LABEL) / clip.width, _HEIGHT / clip.height)
            if not heights or heights[-1] + clip.height * scale > _HEIGHT:
                if len(heights) == most:
                    break
                sheets.new_page(width=_WIDTH, height=_HEIGHT)
                heights.append(0)
            top, zoom = heights[-1], 2 * scale * _DPI / 72  # finer than the sheet, or thin strokes break
            picture = document[page - 1].get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip, annots=False)
            place = pymupdf.Rect(_LABEL, top, _LABEL + clip.width * scale, top + clip.height * scale)
            sheets[-1].insert_image(place, pixmap=picture)
            sheets[-1].insert_text((2, top + 12), f"p. {page}", fontsize=9)
            sheets[-1].draw_line((0, place.y1 + 2), (_WIDTH, place.y1 + 2), width=0.3)
            heights[-1] = place.y1 + _MARGIN
        return [
            bytes(sheet.get_pixmap(dpi=_DPI, clip=(0, 0, _WIDTH, height), colorspace=pymupdf.csGRAY).tobytes("png"))
            for sheet, height in zip(sheets, heights, strict=True)
        ]
