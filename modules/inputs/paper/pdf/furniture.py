"""What is printed around the text: running heads, page numbers and review line numbers."""

import re
from collections import defaultdict
from itertools import pairwise

from paperaudit.modules.inputs.paper.pdf.cells import split_cells
from paperaudit.modules.inputs.paper.pdf.lines import Line
from paperaudit.modules.inputs.paper.pdf.sheets import Run, Sheet

_FEWEST_LINE_NUMBERS = 6
_EDGE = 0.14
_MOST_PARTS = 3
"""Left, centre and right. More are the heading of a table that recurs at the top of its pages."""
_PAGE_NUMBER = re.compile(r"(?i:page )?[-–— ]*\d{1,5}[-–— ]*(?:(?:of|/) ?\d+)?")


def drop_line_numbers(sheets: list[Sheet]) -> None:
    """Line numbers count upwards in a strip that the text keeps out of."""
    for sheet in sheets:
        numbers = [run for run in sheet.runs if run.text.isdecimal() and len(run.text) < 6]
        strips: dict[tuple[bool, int], list[Run]] = defaultdict(list)
        for run in numbers:
            strips[False, round(run.left / 2)].append(run)
            strips[True, round(run.right / 2)].append(run)
        dropped = {id(run) for strip in strips.values() if _counts_lines(strip, sheets, sheet) for run in strip}
        if dropped:
            sheet.runs = [run for run in sheet.runs if id(run) not in dropped]


def _counts_lines(strip: list[Run], sheets: list[Sheet], sheet: Sheet) -> bool:
    if len(strip) < _FEWEST_LINE_NUMBERS:
        return False
    values = [int(run.text) for run in sorted(strip, key=lambda run: run.base)]
    if sum(after - before in (1, 5) for before, after in pairwise(values)) < 0.8 * (len(values) - 1):
        return False
    x = (strip[0].left + strip[0].right) / 2
    nearby = sheets[max(sheet.number - 2, 0) : sheet.number + 1]
    words = [run for page in nearby for run in page.runs if not run.text.isdecimal()]
    crossing = sum(run.left < x < run.right for run in words)
    in_gutter = abs(x - sheet.width / 2) < 0.03 * sheet.width
    return crossing <= (0.05 if in_gutter and len(strip) > 25 else 0.004) * len(words)


def without_running_heads(pages: list[list[Line]], sheets: list[Sheet]) -> list[list[Line]]:
    """A running head is an outermost line that recurs at the same height, whatever its numbers."""
    outer = [_outermost(lines, sheet) for lines, sheet in zip(pages, sheets, strict=True)]
    seen: dict[str, list[Line]] = defaultdict(list)
    for line in (line for lines in outer for line in lines):
        seen[re.sub(r"[\d\s]", "", line.text)].append(line)
    often = min(max(2, len(pages) // 4), 4)
    dropped = {
        line
        for lines in seen.values()
        for line in lines
        if len({other.page for other in lines if abs(other.base - line.base) < 3}) >= often
        and not re.match(r"(?i:table|fig)", line.text)
        and len(split_cells(line)) <= _MOST_PARTS
    }
    for lines in filter(None, outer):
        dropped.update(line for line in (lines[0], lines[-1]) if _PAGE_NUMBER.fullmatch(line.text))
    return [[line for line in lines if line not in dropped] for lines in pages]


def _outermost(lines: list[Line], sheet: Sheet) -> list[Line]:
    """From the top down: the lines near either edge that white space parts from the text."""
    ordered = sorted(lines, key=lambda line: line.base)
    top = _before_space(ordered[:6], 0, _EDGE * sheet.height)
    bottom = _before_space(ordered[::-1][:6], sheet.height, 1.3 * _EDGE * sheet.height)
    return top + bottom[::-1]


def _before_space(lines: list[Line], edge: float, reach: float) -> list[Line]:
    count = 0
    for at, line in enumerate(lines):
        if abs(line.base - edge) > reach or abs(line.base - lines[0].base) > 30:
            break
        if at + 1 == len(lines) or abs(lines[at + 1].base - line.base) > 1.5 * line.size:
            count = at + 1
    return lines[:count]
