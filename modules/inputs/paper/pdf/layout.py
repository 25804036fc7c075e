"""The paper's own measure: the size, spacing and columns of its running text."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from paperaudit.modules.inputs.paper.pdf.lines import Line

_WORD = re.compile(r"[^\W\d_]{3,}")
_PROSE_GAP = 1.6
_WIDEST_SPACE = 0.9


@dataclass(frozen=True)
class Layout:
    size: float
    leading: float
    columns: tuple[tuple[float, float], ...]
    """Left and right edges, the commonest first. Facing pages and appendices can add columns of their own."""

    def column(self, line: Line) -> tuple[float, float]:
        """The narrowest column that holds the line."""
        holding = [(left, right) for left, right in self.columns if left - 8 < line.left and line.right < right + 20]
        everything = min(left for left, _ in self.columns), max(right for _, right in self.columns)
        return min(holding, key=lambda column: column[1] - column[0], default=everything)

    def is_body_size(self, line: Line) -> bool:
        return abs(line.size - self.size) < 0.04 * self.size

    def is_full(self, line: Line) -> bool:
        """A line of words that fills most of its column."""
        left, right = self.column(line)
        return line.width > 0.75 * (right - left) and line.gap < _PROSE_GAP and words_in(line.text) >= 4

    def is_centred(self, line: Line) -> bool:
        left, right = self.column(line)
        return line.left - left > line.size and abs((line.left - left) - (right - line.right)) < 1.5 * line.size


def words_in(text: str) -> int:
    return len(_WORD.findall(text))


def measure(lines: list[Line]) -> Layout:
    prose = [line for line in lines if len(line.text) > 30 and line.gap < _PROSE_GAP] or lines
    # The first half of a paper holds its body; references and appendices can be set smaller.
    sizes = Counter(round(line.size * 2) / 2 for line in prose[: len(prose) // 2 + 1])
    common = sizes.most_common(1)[0][0]
    body = [line for line in prose if abs(line.size - common) < 0.3]
    size = sorted(line.size for line in body)[len(body) // 2]
    steps = Counter(round(b.base - a.base) for a, b in pairwise(body) if size < b.base - a.base < 3 * size)
    leading = steps.most_common(1)[0][0] if steps else 1.2 * size
    return Layout(size, leading, _columns(prose))


def _columns(prose: list[Line]) -> tuple[tuple[float, float], ...]:
    columns: list[tuple[float, float]] = []
    for left, count in Counter(round(line.left) for line in prose).most_common(8):
        if columns and count < 0.03 * len(prose):
            break
        rights = sorted(line.right for line in prose if round(line.left) == left)
        ends = Counter(round(right / 2) * 2 for right in rights).most_common(2)
        justified: list[float] = (
            [end for end, times in ends if times >= max(0.15 * count, 5)] if ends[0][1] > 0.3 * count else []
        )
        for right in justified or [rights[int(0.95 * (len(rights) - 1))]]:
            # An indented block is no column, nor are the short last lines of entries with a hanging indent.
            if not any(
                (abs(left - known) < 45 and abs(right - end) < 45)
                or (not justified and 0 < left - known < 30 and right < end)
                for known, end in columns
            ):
                columns.append((left, right))
    return tuple(columns)


def running_text(lines: list[Line], layout: Layout) -> set[Line]:
    """The lines that surely belong to a paragraph."""
    found: set[Line] = set()
    for before, line in zip([None, *lines], lines, strict=False):
        if not layout.is_body_size(line) or line.gap >= _PROSE_GAP:
            continue
        left, right = layout.column(line) if line.gap > _WIDEST_SPACE else (line.left, line.right)
        if min(line.left - left, right - line.right) > line.size:
            continue  # the heading of a table: only justification stretches a space so far
        aligned = before is not None and line.follows(before, 1.25 * layout.leading) and line.left < before.left + 2
        if layout.is_full(line) or (aligned and before in found):
            found.add(line)
        elif (
            before
            and aligned
            and abs(line.right - before.right) < 1
            and min(map(words_in, (line.text, before.text))) > 3
        ):
            found.update((before, line))  # beside a figure
    return found
