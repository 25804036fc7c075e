"""Every way in which authors state the change between two values."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.core.numbers import Printed

Pair = tuple[Printed, Printed]
"""The old value and the new."""


class Change(NamedTuple):
    way: str
    value: float
    low: float
    high: float
    """The least and the greatest that the rounded values allow."""

    def gives(self, stated: Stated) -> bool:
        return stated.number.fits(self.low, self.high) and (self.way.startswith("points") or not stated.in_points)


def changes(old: Printed, new: Printed, ratio: bool = False) -> Iterator[Change]:
    ends = [(old.value, new.value), *((a, b) for a in (old.low, old.high) for b in (new.low, new.high))]
    best = 1 if max(abs(old.value), abs(new.value)) <= 1 else 100
    ways: dict[str, list[float]] = {}
    if ratio:
        if min(old.low, new.low) > 0:
            ways["times"] = [max(a, b) / min(a, b) for a, b in ends]
            ways["times more"] = [max(a, b) / min(a, b) - 1 for a, b in ends]
            ways["times the error"] = [(best - min(end)) / (best - max(end)) for end in ends if max(end) < best]
    else:
        ways["points"] = [b - a for a, b in ends]
        ways["points of a share"] = [100 * (b - a) for a, b in ends if best == 1]
        ways["relative"] = [100 * (b - a) / abs(a) for a, b in ends if a]
        ways["relative to the new"] = [100 * (b - a) / abs(b) for a, b in ends if b]
        ways["error removed"] = [100 * (b - a) / (best - min(a, b)) for a, b in ends if max(a, b) <= best > min(a, b)]
    for way, values in ways.items():
        if sizes := [abs(value) for value in values]:
            yield Change(way, sizes[0], 0 if min(values) < 0 < max(values) else min(sizes), max(sizes))


def mean_changes(pairs: Sequence[Pair], ratio: bool) -> Iterator[Change]:
    """The change of the means, and the mean of the changes."""
    old, new = (Printed("", fmean(n.value for n in side), side[0].decimals) for side in zip(*pairs, strict=True))
    yield from changes(old, new, ratio)
    each = [(1 if b.value >= a.value or ratio else -1, change) for a, b in pairs for change in changes(a, b, ratio)]
    for way in dict.fromkeys(change.way for _, change in each):
        alike = [(sign, change) for sign, change in each if change.way == way]
        slack = fmean(change.high - change.low for _, change in alike) / 2
        for value in (abs(fmean(sign * change.value for sign, change in alike)), fmean(c.value for _, c in alike)):
            yield Change(way, value, value - slack, value + slack)


def described(old: Printed, new: Printed, ratio: bool) -> str:
    if ratio:
        return f"a factor of {max(old.value, new.value) / min(old.value, new.value):.2f}"
    change = abs(new.value - old.value)
    relative = f", or {100 * change / abs(old.value):.1f}%" if old.value else ""
    return f"a change of {change:.{max(old.decimals, new.decimals, 0)}f}{relative}"
