"""Pictures of a PDF's equations and algorithms, as extracted text loses bars, hats and signs."""

import re
from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.pdf.boxes import union
from paperaudit.modules.inputs.paper.pdf.cuttings import cuttings

_ALGORITHM = re.compile(r"(?:Algorithm|Procedure) [A-Z]?\.?\d+[:.]?(?: [A-Z(]|$)")
_MOST_SHEETS = 6
_NEAR = 2
# In points.
_LINE, _LEAST_ALGORITHM = 10, 240


def formula_images(paper: Paper, near: Collection[int] | None = None) -> list[bytes]:
    """All of them in reading order, several to an image; or only those at or beside these passages."""
    if paper.format != "pdf":
        return []
    regions: list[tuple[int, Box]] = []
    for index, passage in enumerate(paper.passages):
        if passage.place.page and passage.place.boxes and (box := _region(paper, index)):
            if regions and regions[-1][0] == passage.place.page and _touch(regions[-1][1], box):
                box = union([regions.pop()[1], box])
            regions.append((passage.place.page, box))
    if near is not None:
        places = [item.place for index in near for item in paper.passages[max(index - _NEAR, 0) : index + _NEAR + 1]]
        boxes = [(place.page, box) for place in places for box in place.boxes]
        regions = [(page, box) for page, box in regions if any(at == page and _touch(box, b) for at, b in boxes)]
    return cuttings(Path(paper.source), regions, _MOST_SHEETS) if regions else []


def _region(paper: Paper, index: int) -> Box | None:
    """Generous, since a passage's boxes miss limits and denominators, and an algorithm's steps may pass for prose."""
    first = paper.passages[index]
    left, top, right, bottom = union(first.place.boxes)
    if not _ALGORITHM.match(first.text):
        return (left, top - _LINE, right, bottom + _LINE) if first.kind == "equation" else None
    after = list(takewhile(lambda item: item.place.page == first.place.page, paper.passages[index:]))
    steps = takewhile(lambda item: item.kind in ("other", "equation", "row"), after[1:])
    below = (left, top, right, top + _LEAST_ALGORITHM)
    beneath = (box for item in after for box in item.place.boxes if _touch(box, below))
    return union([*first.place.boxes, *(box for item in steps for box in item.place.boxes), *beneath])


def _touch(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
