"""The lines of a reference list, parted into entries."""

import re
from itertools import groupby, pairwise
from statistics import median

from paperaudit.modules.inputs.paper.pdf.layout import Layout
from paperaudit.modules.inputs.paper.pdf.lines import Line

_NUMBER = re.compile(r"\[(\d{1,3})\]|\(?(\d{1,3})[.)]? (?=\D)")
_KEY = re.compile(r"\[[^\]]{2,80}(?:\]|$)")
_INDENT = 3.0


def split_entries(lines: list[Line], layout: Layout) -> tuple[list[list[Line]], list[Line]]:
    """The entries, and the lines after the list that are no part of it."""
    if not lines:
        return [], []
    starts = _numbered(lines) or _keyed(lines) or _hanging(lines, layout) or _spaced(lines, layout)
    entries: list[list[Line]] = []
    last = max(at for at, line in enumerate(lines) if line in starts)
    for at, line in enumerate(lines):
        resized = abs(line.size - lines[0].size) > 0.12 * lines[0].size
        apart = line.page == lines[at - 1].page and line.base - lines[at - 1].base > 1.5 * layout.leading
        if at > last and (resized or apart):
            return entries, lines[at:]
        if line in starts or not entries:
            entries.append([])
        entries[-1].append(line)
    return entries, []


def _numbered(lines: list[Line]) -> set[Line]:
    starts: set[Line] = set()
    last = None
    for line in lines:
        if label := _NUMBER.match(line.text):
            number = int(label[1] or label[2])
            if line is lines[0] or (last is not None and 0 < number - last <= (3 if label[1] else 1)):
                starts.add(line)
                last = number
    return starts


def _keyed(lines: list[Line]) -> set[Line]:
    if not _KEY.match(lines[0].text):
        return set()
    return {line for line in lines if _KEY.match(line.text) and not re.match(r"(?i:\[online|\[accessed)", line.text)}


def _hanging(lines: list[Line], layout: Layout) -> set[Line]:
    """Entries whose first line sticks out to the left."""
    steps = [after.left - line.left for line, after in pairwise(lines) if after.follows(line, 3 * line.size)]
    indents = [step for step in steps if _INDENT < step < 50]
    if len(indents) < max(min(len(lines) / 15, 5), 1):
        return set()
    starts = {lines[0]}
    for (_, (edge, _)), group in groupby(lines, lambda line: (line.page, layout.column(line))):
        column = list(group)
        left = min(line.left for line in column)
        only_continued = all(line.left < left + _INDENT for line in column) and left - edge > 0.7 * median(indents)
        if not only_continued:
            starts.update(line for line in column if line.left < left + _INDENT)
    return starts


def _spaced(lines: list[Line], layout: Layout) -> set[Line]:
    """Entries without an indent are parted by space, or end in a short line."""
    steps = [after.base - line.base for line, after in pairwise(lines) if after.follows(line, 3 * line.size)]
    tight = min(steps, default=0)
    starts = {lines[0]}
    for line, after in pairwise(lines):
        ended = line.text[-1] == "." and line.right < layout.column(line)[1] - 3 * line.size
        if ended or (after.page == line.page and after.base - line.base > 1.15 * tight):
            starts.add(after)
    return starts
