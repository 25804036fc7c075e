"""Arithmetic on boxes."""

from collections.abc import Iterable

from paperaudit.modules.core.records.base import Box


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def shared_width(one: Box, other: Box) -> float:
    """Negative for boxes that stand side by side."""
    return min(one[2], other[2]) - max(one[0], other[0])


def shared_height(one: Box, other: Box) -> float:
    """Negative for boxes that stand above each other."""
    return min(one[3], other[3]) - max(one[1], other[1])


def centred_in(box: Box, outer: Box, margin: float = 0) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return outer[0] - margin <= x <= outer[2] + margin and outer[1] - margin <= y <= outer[3] + margin


def rounded(box: Box) -> Box:
    return round(box[0], 1), round(box[1], 1), round(box[2], 1), round(box[3], 1)
