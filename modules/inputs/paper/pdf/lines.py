"""Runs joined into printed lines, in the order of drawing, which typesetters keep to the reading order."""

import re
from dataclasses import dataclass
from itertools import pairwise

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.glyphs import script, with_accents
from paperaudit.modules.inputs.paper.pdf.sheets import Run

_SCRIPT_SIZE = 0.88
_SPACE = 0.14
_OPERATORS = frozenset("∑∏⋃⋂∫")
_LIMITED = ("min", "max", "lim", "sup", "inf")
_CRAMPED = re.compile(r"(?<= [∈→←∼≤≥⊂⊆])(?=[^\W\d])")
_FLOAT_LABEL = re.compile(r"(?:Figure|Fig\.|Table) \d+[:.]")


@dataclass(slots=True, eq=False)
class Line:
    page: int
    runs: list[Run]
    text: str
    left: float
    right: float
    base: float
    size: float
    gap: float
    """The widest space inside it, in ems."""

    @property
    def box(self) -> Box:
        return self.left, self.base - 0.78 * self.size, self.right, self.base + 0.22 * self.size

    @property
    def width(self) -> float:
        return self.right - self.left

    def share(self, trait: str) -> float:
        """Of its characters that are `bold`, `italic` or `math`."""
        having = sum(len(run.text) for run in self.runs if getattr(run.face, trait))
        return having / sum(len(run.text) for run in self.runs)

    def follows(self, other: "Line", distance: float) -> bool:
        """It stands below the other line, no further than this."""
        beside = self.left > other.right + 2 * self.size or self.right < other.left - 2 * self.size
        return self.page == other.page and 0 < self.base - other.base <= distance and not beside


def join_lines(runs: list[Run], page: int) -> list[Line]:
    groups: list[list[Run]] = []
    anchor, right = None, 0.0
    for run in runs:
        if anchor is None or not _continues(anchor, right, run):
            groups.append([])
            anchor, right = run, run.right
        elif run.size >= _SCRIPT_SIZE * anchor.size:
            anchor = run
        groups[-1].append(run)
        right = max(right, run.right)
    return [line_of(group, page) for group in groups]


def _continues(anchor: Run, right: float, run: Run) -> bool:
    """The anchor is the line's last run of full size."""
    size = max(anchor.size, run.size)
    shift, gap = abs(run.base - anchor.base), run.left - right
    if min(anchor.size, run.size) < _SCRIPT_SIZE * size:
        limit = anchor.text[-1] in _OPERATORS or run.text[0] in _OPERATORS or anchor.text.endswith(_LIMITED)
        if limit and shift < 1.5 * size and -8 * size < gap < 2 * size:
            return True
        if anchor.face.math and shift < 1.1 * size and run.size < size and anchor.left - size < run.left < right + 2:
            return True
    if gap > 0.6 * size and (label := _FLOAT_LABEL.match(run.text)) and (gap > size or label[0][-1] == ":"):
        return False
    return shift < (0.62 if gap < size else 0.45) * size and run.left > anchor.left - size


def line_of(runs: list[Run], page: int) -> Line:
    main = _main(runs)
    right, gap = runs[0].right, 0.0
    for run in runs:
        gap = max(gap, run.left - right)
        right = max(right, run.right)
    return Line(page, runs, text_of(runs), min(run.left for run in runs), right, main.base, main.size, gap / main.size)


def _main(runs: list[Run]) -> Run:
    """The run that sets the size and the baseline."""
    if len(runs) == 1:
        return runs[0]
    longest = max(runs, key=lambda run: len(run.text) * run.size**4)
    # The longest may be a subscript, or the small letters of small capitals.
    larger = [run for run in runs if _SCRIPT_SIZE * run.size > longest.size]
    if larger and (longest.text.isupper() or all(abs(run.base - longest.base) > 1 for run in larger)):
        return max(larger, key=lambda run: len(run.text))
    return longest


def text_of(runs: list[Run]) -> str:
    text = runs[0].text.strip() if len(runs) == 1 else _CRAMPED.sub(" ", " ".join(_spell(runs).split()))
    return with_accents(text)


def _spell(runs: list[Run]) -> str:
    main = _main(runs)
    small = _SCRIPT_SIZE * main.size
    text, right, at = "", runs[0].left, 0
    after_script = False
    runs = _limits_last(runs, small)
    while at < len(runs):
        run = runs[at]
        gap = run.left - right
        at += 1
        if run.size < small and (side := _side(run, main)):
            group = [run]
            while at < len(runs) and _same_script(group, runs[at], main):
                group.append(runs[at])
                at += 1
            text += " " * (gap > 0.3 * main.size and not text.endswith("∫")) + script(side, _spell(group))
            right, after_script = max(right, *(part.right for part in group)), True
            continue
        space = gap > _SPACE * run.size or (run.spaced and gap > 0) or (after_script and run.text[0].isalnum())
        text += " " + run.text if space and text else run.text
        right, after_script = max(right, run.right), False
    return text


def _side(run: Run, main: Run) -> str:
    rise = (main.base - run.base) / main.size
    return "^" if rise > 0.18 else "_" if rise < -0.07 else ""


def _same_script(group: list[Run], run: Run, main: Run) -> bool:
    if run.size >= _SCRIPT_SIZE * main.size or run.left - group[-1].right > 0.5 * main.size:
        return False
    return run.size < _SCRIPT_SIZE * group[0].size or _side(run, main) == _side(group[0], main)


def _limits_last(runs: list[Run], small: float) -> list[Run]:
    """The upper limit of a displayed sum is drawn before its sign."""
    ordered = list(runs)
    for at, (before, run) in enumerate(pairwise(runs), 1):
        if run.text in _OPERATORS and before.right > run.left:
            start = at
            while start and runs[start - 1].size < small and runs[start - 1].base < run.base - run.size:
                start -= 1
            ordered[start : at + 1] = [run, *runs[start:at]]
    return ordered
