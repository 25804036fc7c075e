"""The lines between two headings, parted into paragraphs, equations, footnotes and the rest."""

import re
from dataclasses import dataclass

from paperaudit.modules.core.records.paper import PassageKind
from paperaudit.modules.inputs.paper.pdf.boxes import shared_width
from paperaudit.modules.inputs.paper.pdf.layout import Layout, words_in
from paperaudit.modules.inputs.paper.pdf.lines import Line

_NUMBER = re.compile(r"\(((?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,2})?[a-z]?)\)")
_RELATION = re.compile(r"[=≤≥<>≈∼←→∈∝≜≡∑∫]")
_ITEM = re.compile(r"[•◦▪■●–∗] ?\S|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)] ")
_NOTE_MARK = re.compile(r"\^|[∗*†‡§¶⋆]|\d{1,2}\.? ?[A-Zh]")
_LONGEST_INTERRUPTION = 40
_UNFINISHED = re.compile(r" (?:the|an|of|and|or|in|on|to|for|with|by|from|that|is|are|as|than|&)$")
_ENDED = re.compile(r"[.!?:][)”’\"]*(?:\^\S+)?$")


@dataclass
class Block:
    kind: PassageKind
    lines: list[Line]


def find_footnotes(lines: list[Line], height: float, layout: Layout) -> list[list[Line]]:
    """Small print at the foot of a column, from its first mark on. The lines are those of one page."""
    notes: list[list[Line]] = []
    for at, line in enumerate(lines):
        if line.size > 0.95 * layout.size or line.base < 0.55 * height:
            continue
        goes_on = bool(notes) and notes[-1][-1] is lines[at - 1] and line.follows(lines[at - 1], 3.2 * line.size)
        marked = _NOTE_MARK.match(line.text) and words_in(line.text) > 0
        if marked and (goes_on or not (at and line.follows(lines[at - 1], 1.3 * line.size))):
            below = (other for other in lines if other.follows(line, height) and shared_width(other.box, line.box) > 0)
            if not any(other.size > 0.95 * layout.size and layout.is_full(other) for other in below):
                notes.append([line])
        elif goes_on:
            notes[-1].append(line)
    return notes


def split_blocks(lines: list[Line], layout: Layout) -> list[Block]:
    blocks: list[Block] = []
    for line in lines:
        last = blocks[-1] if blocks else None
        kind = _kind(line, last, layout)
        if last and last.kind == kind and _goes_on(last, line, layout):
            last.lines.append(line)
        elif kind == "sentence" and (paragraph := _interrupted(blocks, line, layout)):
            blocks.append(blocks.pop(paragraph))
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block(kind, [line]))
    return blocks


def _interrupted(blocks: list[Block], line: Line, layout: Layout) -> int | None:
    """Counted from the end: the paragraph that this line goes on with, after small print came between."""
    if not (line.text[0].islower() and layout.is_body_size(line)):
        return None
    for at, block in enumerate(reversed(blocks[-_LONGEST_INTERRUPTION:]), 1):
        last = block.lines[-1]
        if last.size > 0.95 * layout.size:
            unfinished = block.kind == "sentence" and layout.is_full(last) and not _ENDED.search(last.text)
            return -at if at > 1 and unfinished else None
    return None


def equation_number(line: Line) -> str | None:
    """The number at either end of the line, if it is set apart from the formula."""
    first = _NUMBER.fullmatch(line.runs[0].text)
    if first and _RELATION.search(line.text) and _space_before(line, 1) > 2:
        return first[1]
    last = _NUMBER.fullmatch(line.text.rpartition(" ")[2])
    if not last:
        return None
    tail = range(max(len(line.runs) - 3, 1), len(line.runs))
    apart = any(line.runs[at].text.startswith("(") and _space_before(line, at) > 0.45 for at in tail)
    return last[1] if apart or last[0] == line.text else None


def _space_before(line: Line, at: int) -> float:
    return (line.runs[at].left - line.runs[at - 1].right) / line.size


def _kind(line: Line, last: Block | None, layout: Layout) -> PassageKind:
    inset = line.left - layout.column(line)[0]
    if inset < 2 and layout.is_full(line) and not equation_number(line):
        return "sentence"
    words = sum(len(word) for run in line.runs if not run.face.math for word in re.findall(r"[^\W\d_]{3,}", run.text))
    wordy = words > 0.55 * len(line.text)
    maths = line.share("math") > 0.1 or _RELATION.search(line.text)
    before = last.lines[-1] if last else None
    if last and last.kind == "row" and not wordy and line.gap > 1.2 and not equation_number(line):
        return "row"
    close = before and line.follows(before, 1.15 * layout.leading) and line.left < before.left + 2.2 * line.size
    if last and close and last.kind == "sentence" and line.gap < 1.6 and not equation_number(line):
        return "sentence"
    if equation_number(line) and (maths or not wordy):
        return "equation"
    centred = inset > 2.6 * line.size and layout.is_centred(line) and not layout.is_full(line)
    overfull = line.right > layout.column(line)[1] + 3 and words < 0.2 * len(line.text)
    displayed = centred and _RELATION.search(line.text) if wordy else inset > 0.4 * line.size or overfull
    if maths and displayed and not _ITEM.match(line.text):
        return "equation"
    if (
        last
        and before
        and last.kind == "equation"
        and not wordy
        and abs(line.base - before.base) < 2 * layout.size
        and not _ITEM.match(line.text)
    ):
        return "equation"
    justified = wordy and layout.is_body_size(line) and abs(layout.column(line)[1] - line.right) < 3
    numbers = len(re.findall(r"\d\.\d", line.text)) > 2 and not wordy
    if line.gap > (6 if justified else 1.2 if numbers else 2.2) and not _ITEM.match(line.text):
        return "row"
    return "other" if line.size < 0.72 * layout.size else "sentence"


def _goes_on(block: Block, line: Line, layout: Layout) -> bool:
    before = block.lines[-1]
    if block.kind == "equation":
        return (
            not equation_number(before) and line.page == before.page and abs(line.base - before.base) < 3.5 * line.size
        )
    if block.kind != "sentence":
        return line.follows(before, 2.5 * layout.leading)
    if abs(line.size - before.size) > 0.13 * before.size:
        return line.text[0].islower() and not _ENDED.search(before.text)
    ended = _ENDED.search(before.text)
    if line.text[0] in "•◦▪■●" or (ended and _ITEM.match(line.text)):
        return False
    if not ended and (line.text[0].islower() or (_UNFINISHED.search(before.text) and not _ITEM.match(line.text))):
        return True
    left, right = layout.column(before)
    short = right - before.right > max(0.3 * (right - left), 0.6 * line.size * len(line.text.split()[0]))
    if (
        short
        and abs(line.right - before.right) > 1
        and not (len(block.lines) > 1 and abs(block.lines[-2].right - before.right) < 1)
    ):
        return False
    apart = line.page == before.page and line.base - before.base > 1.3 * layout.leading
    return not (apart or (ended and line.left - layout.column(line)[0] > 4 and line.left > before.left + 4))
