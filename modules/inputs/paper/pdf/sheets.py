"""What is drawn on a page: runs of text in the order of drawing, and the boxes of graphics."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import pymupdf

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.boxes import area
from paperaudit.modules.inputs.paper.pdf.glyphs import legible, tall_symbols

_CLIPPED = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CLIP
_TEXT = _CLIPPED | pymupdf.TEXT_PRESERVE_SPANS | pymupdf.TEXT_USE_CID_FOR_UNKNOWN_UNICODE
_GRAPHICS = _CLIPPED | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_IMAGES
_IMAGE_BLOCK = 1
_SMALLEST_VISIBLE = 2.0
_LIGHT = 0xE0
_FEWEST_SIDEWAYS = 50
_FAINT = 16
_BACKGROUND_PIXELS = 800
_WORDS = re.compile(r"\S+(?:\s{1,2}\S+)*")
_BOLD = re.compile(r"(?i:bold|black|demi)|-Medi(?:Ital)?$|BX|CMB\d|CMMIB|TB$|TBI$|\.BI?$|-Bd")
_ITALIC = re.compile(r"(?i:ital|oblique)|-It$|CMTI|SFTI|TI$|\.B?I$")
_MATH = re.compile(r"(?i:math|symbol)|CM(?:MI|B?SY|EX)|MS[AB]M|[tp]x(?:mi|sy|ex)|MT(?:MI|SY|EX)|EU[FS]M|rsfs|dsrom|bbm")
_TALL = re.compile(r"(?i:cmex|mathextension|[tp]xex)")


class Face(NamedTuple):
    bold: bool
    italic: bool
    math: bool


@dataclass(slots=True)
class Run:
    """Text in one font on one baseline."""

    text: str
    left: float
    right: float
    base: float
    size: float
    face: Face
    spaced: bool = False
    """A space is printed before it."""

    @property
    def box(self) -> Box:
        return self.left, self.base - 0.78 * self.size, self.right, self.base + 0.22 * self.size


@dataclass(slots=True)
class Sheet:
    number: int
    width: float
    height: float
    runs: list[Run] = field(default_factory=list)
    sideways: Counter[int] = field(default_factory=Counter)
    """How many characters each turn, in degrees, would set upright. Labels of axes and stamps are left unread."""
    turned: list[str] = field(default_factory=list)
    """The text that is left unread, piece by piece."""
    turn: int = 0
    """By how much the page was turned to be read."""
    hidden: list[Run] = field(default_factory=list)
    drawings: list[Box] = field(default_factory=list)
    images: list[Box] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    """The drawings that are horizontal lines."""

    def displayed(self, box: Box) -> Box:
        """Where the box lies on the page as a viewer shows it."""
        left, top, right, bottom = box
        if self.turn == 90:
            return top, self.width - right, bottom, self.width - left
        if self.turn == 180:
            return self.width - right, self.height - bottom, self.width - left, self.height - top
        return (self.height - bottom, left, self.height - top, right) if self.turn else box


def read_sheet(page: pymupdf.Page, number: int) -> Sheet:
    """A page that is printed sideways, as a wide table is, is turned first."""
    sheet = _read(page, number)
    upright = sum(len(run.text) for run in sheet.runs)
    for turn, count in sheet.sideways.most_common(1):
        if count > 2 * upright + _FEWEST_SIDEWAYS:
            page.set_rotation((page.rotation + turn) % 360)
            return replace(_read(page, number), turn=turn)
    return sheet


def _read(page: pymupdf.Page, number: int) -> Sheet:
    content = page.get_displaylist(annots=False)
    sheet = Sheet(number, page.rect.width, page.rect.height)
    for left, top, right, bottom, _, _, kind in pymupdf.TextPage(content.get_textpage(_GRAPHICS)).extractBLOCKS():
        if kind:
            (sheet.images if kind == _IMAGE_BLOCK else sheet.drawings).append((left, top, right, bottom))
    sheet.rules = [box for box in sheet.drawings if box[3] - box[1] < 2.6 < box[2] - box[0]]
    eye = _Eye(content, sheet)
    spaced = False
    for block in pymupdf.TextPage(content.get_textpage(_TEXT)).extractDICT()["blocks"]:
        for line in block["lines"]:
            if line["dir"][0] < 0.99:
                turn = round(-math.degrees(math.atan2(line["dir"][1], line["dir"][0]))) % 360
                if turn % 90 == 0:
                    text = "".join(span["text"] for span in line["spans"])
                    sheet.sideways[turn] += len(text)
                    sheet.turned.append(text)
                continue
            for span in line["spans"]:
                text = span["text"]
                if text != " ":
                    (sheet.runs if eye.sees(span) else sheet.hidden).extend(_runs(span, spaced))
                spaced = text.endswith(" ")
    return sheet


class _Eye:
    """Tells whether a reader can see a span. The page is drawn only if it has light text."""

    def __init__(self, content: pymupdf.DisplayList, sheet: Sheet) -> None:
        self._content = content
        self._scale = _BACKGROUND_PIXELS / max(sheet.width, sheet.height)
        self._picture: pymupdf.Pixmap | None = None
        # The recognised text of a scan is laid over its picture without ink.
        self._scanned = any(area(image) > 0.8 * sheet.width * sheet.height for image in sheet.images)

    def sees(self, span: dict[str, Any]) -> bool:
        if span["size"] < _SMALLEST_VISIBLE:
            return False
        if span["alpha"] < _FAINT:
            return self._scanned
        return not span["color"] or min(span["color"].to_bytes(3)) < _LIGHT or self._on_dark(span["bbox"])

    def _on_dark(self, box: Box) -> bool:
        if self._picture is None:
            self._picture = self._content.get_pixmap(pymupdf.Matrix(self._scale, self._scale), alpha=False)
        clip = (pymupdf.Rect(box) * self._scale).irect & self._picture.irect
        return not clip.is_empty and min(self._picture.color_topusage(clip)[1]) < _LIGHT


@cache
def _face(font: str, flags: int) -> tuple[Face, bool]:
    """The face, and whether the font is TeX's set of tall symbols."""
    bold = bool(flags & pymupdf.TEXT_FONT_BOLD or _BOLD.search(font))
    italic = bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC.search(font))
    return Face(bold, italic, bool(_MATH.search(font))), bool(_TALL.search(font))


def _runs(span: dict[str, Any], spaced: bool) -> list[Run]:
    text, size, base = span["text"], span["size"], span["origin"][1]
    left, _, right, _ = span["bbox"]
    face, tall = _face(span["font"], span["flags"])
    if tall or (face.math and text == "√"):
        text, drop = tall_symbols(text)
        base += drop * size
    if "   " not in text:
        words = legible(text.strip())
        left += 0.25 * size * text.startswith(" ")
        right -= 0.25 * size * text.endswith(" ")
        return [Run(words, left, right, base, size, face, spaced or text[0] == " ")] if words else []
    step = (right - left) / len(text)
    return [
        Run(legible(part[0]), left + step * part.start(), left + step * part.end(), base, size, face, True)
        for part in _WORDS.finditer(text)
    ]
