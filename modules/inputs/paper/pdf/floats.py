"""Figures, tables and algorithms: which lines and graphics of a page belong to which caption."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.boxes import centred_in, shared_height, shared_width, union
from paperaudit.modules.inputs.paper.pdf.captions import Caption
from paperaudit.modules.inputs.paper.pdf.layout import Layout, running_text
from paperaudit.modules.inputs.paper.pdf.lines import Line
from paperaudit.modules.inputs.paper.pdf.sheets import Sheet

_ALGORITHM = re.compile(r"(?:Algorithm|ALGORITHM|Procedure) [A-Z]?\.?\d+\b")
_REACH = 45.0
"""How far, in points, a float's content can lie from its caption."""
_CELL_GAP = 0.75


@dataclass(frozen=True)
class Float:
    kind: Literal["figure", "table", "algorithm"]
    number: str
    caption: list[Line]
    content: list[Line]
    box: Box | None


class FloatFinder:
    """Works on one page. A float's lines are drawn next to its caption, before or after it."""

    def __init__(self, lines: list[Line], sheet: Sheet, layout: Layout, captions: list[Caption]) -> None:
        self._lines, self._sheet, self._layout, self._text = lines, sheet, layout, running_text(lines, layout)
        self._captions = captions
        self._taken = {line for caption in self._captions for line in lines[caption.start : caption.end]}

    def votes_for_captions_above(self) -> int:
        sides = (self._sides(caption) for caption in self._captions if caption.is_table)
        return sum(bool(below) - bool(above) for above, below in sides)

    def find(self, captions_above: bool) -> list[Float]:
        floats = self._algorithms()
        for caption in sorted(self._captions, key=lambda caption: not caption.is_table):
            own = self._lines[caption.start : caption.end]
            if caption.is_table:
                above, below = self._sides(caption)
                content = (below or above) if captions_above else (above or below)
                box = union(line.box for line in content) if content else self._picture(own)
            else:
                box = self._picture(own)
                content = self._labels(caption, box)
                box = union([*filter(None, [box]), *(line.box for line in content)]) if box or content else None
            self._taken.update(content)
            floats.append(Float("table" if caption.is_table else "figure", caption.number, own, content, box))
        return floats

    def _sides(self, caption: Caption) -> tuple[list[Line], list[Line]]:
        """The table that would lie above the caption, and the one below it."""
        box = union(line.box for line in self._lines[caption.start : caption.end])
        above = self._rows(reversed(self._lines[: caption.start]), box)[::-1]
        below = self._rows(self._lines[caption.end :], box)
        if above or below:
            return above, below
        # A word processor can draw a caption long after its table.
        near = sorted((line for line in self._lines if shared_width(line.box, box) > 0), key=lambda line: line.base)
        above = self._rows((line for line in reversed(near) if line.base < box[1]), box)[::-1]
        return above, self._rows((line for line in near if line.base > box[3]), box)

    def _rows(self, lines: Iterable[Line], caption: Box) -> list[Line]:
        rows: list[Line] = []
        reached = caption
        for line, following in pairwise([*lines, None]):
            if line is None or line in self._taken:
                break
            if self._is_far(line, rows, reached):
                # The label of a block of rows is drawn with its first row, but set half-way down.
                if not (rows and following and line.gap < _CELL_GAP < following.gap):
                    break
                if self._is_far(following, rows, reached) or line in self._text:
                    break
                rows.append(line)
                continue
            ends = line in self._text or self._is_past_the_end(line, rows, reached)
            if ends and not self._is_ruled_in(line):
                break
            rows.append(line)
            reached = union((reached, line.box))
        while rows and rows[-1].gap < _CELL_GAP and not self._is_ruled_in(rows[-1]):
            rows.pop()
        return rows if len(rows) > 1 else []

    def _is_far(self, line: Line, rows: list[Line], reached: Box) -> bool:
        return -shared_height(line.box, reached) > (2.6 * self._layout.leading if rows else _REACH)

    def _rules_across(self, line: Line) -> list[Box]:
        least = min(0.9 * line.width, 40)
        left, right = line.left + least, line.right - least
        return [rule for rule in self._sheet.rules if rule[2] > left and rule[0] < right and rule[2] - rule[0] > least]

    def _is_ruled_in(self, line: Line) -> bool:
        """It lies between two rules of one length, with no caption or heading between them."""
        rules = self._rules_across(line)
        over = max((rule for rule in rules if rule[1] < line.base - 2), key=lambda rule: rule[1], default=None)
        under = min((rule for rule in rules if rule[1] > line.base), key=lambda rule: rule[1], default=None)
        if not over or not under or shared_width(over, under) < 0.97 * min(over[2] - over[0], under[2] - under[0]):
            return False
        band = union((over, under))
        inside = [other for other in self._lines if centred_in(other.box, band)]
        prose = sum(other in self._text for other in inside)
        return not self._taken.intersection(inside) and prose <= max(len(inside) // 2, 1) and line in inside

    def _is_past_the_end(self, line: Line, rows: list[Line], reached: Box) -> bool:
        if not rows:
            return line.size > 1.1 * self._layout.size
        apart = -shared_height(line.box, reached) > self._layout.leading
        large = line.size > 0.95 * max(rows[-1].size, self._layout.size)
        return apart and ((large and line.gap < 2) or (line.gap < _CELL_GAP and self._layout.is_full(line)))

    def _picture(self, caption: list[Line]) -> Box | None:
        """The graphics between the caption and the nearest text above it, or else below it."""
        box = union(line.box for line in caption)
        left, right = self._layout.column(max(caption, key=lambda line: line.width))
        neighbours = [line for line in self._text | self._taken if line not in caption]
        if any(
            shared_height(line.box, box) > 0 and shared_width(line.box, (left, 0, right, 0)) > 20 for line in neighbours
        ):
            left, right = box[0] - 10, box[2] + 10
        graphics = self._sheet.drawings + self._sheet.images
        limits = [line.box for line in neighbours if shared_width(line.box, (left, 0, right, 0)) > 12]
        framed = self._sheet.images + [g for g in self._sheet.drawings if g[3] - g[1] > 30]
        limits = [limit for limit in limits if not any(centred_in(limit, g) and not centred_in(box, g) for g in framed)]
        top = max((limit[3] for limit in limits if limit[3] < box[1] + 2), default=0.055 * self._sheet.height)
        bottom = min((limit[1] for limit in limits if limit[1] > box[3] - 2), default=self._sheet.height)
        for band in ((left, top, right, box[1]), (left, box[3], right, bottom)):
            inside = [g for g in graphics if centred_in(g, band) and g[3] - g[1] < band[3] - band[1] + _REACH]
            if inside and (found := union(inside))[3] - found[1] > 15:
                return found[0], max(found[1], band[1]), found[2], min(found[3], band[3])
        return None

    def _labels(self, caption: Caption, picture: Box | None) -> list[Line]:
        """The text inside the picture, and the labels drawn with it."""
        free = [line for line in self._lines if line not in self._taken]
        found = {line for line in free if picture and centred_in(line.box, picture, 0 if line in self._text else 4)}
        reached = union([self._lines[caption.start].box, *filter(None, [picture])])
        for line in reversed(self._lines[: caption.start]):
            if line not in found:
                beside = picture and shared_width(line.box, picture) < -2 * self._layout.size
                if beside and line.size > 0.95 * self._layout.size:
                    break
                if line in self._taken or line in self._text or -shared_height(line.box, reached) > 2 * line.size + 12:
                    break
                found.add(line)
                reached = union((reached, line.box))
        return [line for line in free if line in found]

    def _algorithms(self) -> list[Float]:
        """An algorithm has its title between two rules, and ends at the next rule of that length."""
        found = []
        for line in self._lines:
            if line.runs[0].face.bold and line not in self._taken and _ALGORITHM.match(line.text):
                rules = sorted((r for r in self._rules_across(line) if r[1] > line.base), key=lambda rule: rule[1])
                rules = [r for r in rules if abs(r[0] - rules[0][0]) + abs(r[2] - rules[0][2]) < 3]
                if len(rules) > 1 and rules[0][1] - line.base < 3 * line.size:
                    box = union((line.box, *rules[:2]))
                    content = [
                        other for other in self._lines if centred_in(other.box, box) and other not in self._taken
                    ]
                    self._taken.update(content)
                    found.append(Float("algorithm", "", [], content, box))
        return found
