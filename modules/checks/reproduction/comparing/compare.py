"""A measured number against the paper's, given the metric, the rounding, the variance and the claimed gain."""

import math
import re
from collections.abc import Sequence

from paperaudit.modules.checks.reproduction.comparing.metrics import (
    HARDWARE,
    HIGHER,
    LOWER,
    NUMBER,
    SHARES,
    value_of,
    words,
)
from paperaudit.modules.checks.reproduction.comparing.readings import Reading
from paperaudit.modules.core.numbers import Printed
from paperaudit.modules.core.records.plan import Comparison, Grade, PlanEntry, Target

_SPREADS = 2
_FAR_SPREADS = 4
_FAR_SHARE = 0.05
_OTHER_UNIT = 8
_FLOAT_SLACK = 1 + 1e-9
_MAY_BE_PERCENT = HIGHER - {"psnr", "reward"} | {"wer", "cer", "rate", "error"}


def compare(target: Target, readings: Sequence[Reading], entry: PlanEntry, tolerance: float) -> Comparison:
    """The last reading is the result."""
    if not readings:
        reason = "The output does not give it. Set the target's label or file in plan.yaml."
        return Comparison(target=target.name, stated=target.value, reason=reason)
    last = readings[-1]
    measured = _measured(target, last)
    verdict, reason = (None, "The run gave no finite number.")
    if measured is not None:
        verdict, reason = _grade(target, readings, measured, entry, tolerance)
    return Comparison(
        target=target.name,
        stated=target.value,
        measured=measured,
        verdict=verdict,
        reason=reason,
        evidence=last.evidence,
    )


def _grade(
    target: Target, readings: Sequence[Reading], measured: float, entry: PlanEntry, tolerance: float
) -> tuple[Grade | None, str]:
    last, several = readings[-1], len({reading.printed for reading in readings}) > 1
    if _agrees(target, last, tolerance=0, spreads=0):
        return "pass", "Equal within rounding."
    if _agrees(target, last, tolerance):
        return "pass", "Within twice the paper's spread." if target.spread else f"Within {tolerance:.1%} of the paper."
    if entry.shortened:
        return None, "The run was shortened, so the difference says nothing about the paper."
    if words(target.name) & HARDWARE and not words(target.name) & SHARES:
        return None, "It depends on the hardware, so the difference says nothing about the paper."
    if target.unplaced:
        return None, "No label shows that the output's number belongs to this row and column of the paper."
    doubtful = not (target.certain and last.sure)
    if several and (doubtful or any(_agrees(target, reading, tolerance) for reading in readings)):
        return None, f"The output has {len(readings)} values for it. Set the target's line_has in plan.yaml."
    low, high = sorted((abs(measured), abs(_stated(target))))
    if high > low * _OTHER_UNIT and (doubtful or not words(f"{target.name} {target.label}") & SHARES):
        advice = "The two are so far apart that their units may differ; the target's scale in plan.yaml converts them."
        return None if doubtful else "warning", advice
    if doubtful:
        return "warning", "The command may measure something else than the paper did."
    if several:
        return "warning", f"This is the last of {len(readings)} values in the output."
    if entry.patch:
        return "warning", "The code was patched."
    return _by_size(target, measured, _slack(target, last), entry)


def _by_size(target: Target, measured: float, slack: float, entry: PlanEntry) -> tuple[Grade, str]:
    stated, kind = _stated(target), words(f"{target.name} {target.label}")
    gap = abs(measured - stated) - slack
    if (measured - stated) * _direction(target, kind) > 0:
        return "warning", "The run is better than the paper says."
    if target.spread:
        far = gap > max(_FAR_SPREADS * target.spread, _FAR_SHARE * abs(stated) * (entry.mode == "training"))
        return "error" if far else "warning", f"That is {gap / target.spread:.1f} times the paper's spread."
    lost = target.baseline is not None and (measured - target.baseline) * (stated - target.baseline) <= 0
    size = "The claimed gain is gone." if lost else "The paper gives no variance."
    if entry.mode == "training" and not kind & SHARES:
        return "warning", f"{size} One training run may differ by chance."
    return "error" if gap > _FAR_SHARE * abs(stated) or (lost and entry.mode != "training") else "warning", size


def _direction(target: Target, kind: frozenset[str]) -> float:
    """Positive if more is better, and zero if that is not known."""
    known = bool(kind & HIGHER) - bool(kind & LOWER)
    return known or (0 if target.baseline is None else _stated(target) - target.baseline)


def _agrees(target: Target, reading: Reading, tolerance: float, spreads: int = _SPREADS) -> bool:
    if (measured := _measured(target, reading)) is None:
        return False
    stated = _stated(target)
    half_gain = math.inf if target.baseline is None else abs(stated - target.baseline) / 2
    noise = spreads * target.spread if target.spread else min(tolerance * abs(stated), half_gain)
    return abs(measured - stated) <= (noise + _slack(target, reading)) * _FLOAT_SLACK


def _slack(target: Target, reading: Reading) -> float:
    """What rounding explains. A program's `0.9` or `1` may be exact, so it earns no more than the paper's digits."""
    paper, run = Printed.read(target.value).slack, Printed.read(reading.printed).slack * abs(_scale(target, reading))
    return paper + min(run, paper)


def _measured(target: Target, reading: Reading) -> float | None:
    if not NUMBER.fullmatch(reading.printed):
        return None
    value = value_of(reading.printed) * _scale(target, reading)
    return float(f"{value:.12g}") if math.isfinite(value) else None


def _scale(target: Target, reading: Reading) -> float:
    """A share may be a fraction on one side and a percentage on the other."""
    if target.scale is not None:
        return target.scale
    stated, value = _stated(target), value_of(reading.printed)
    percent = re.search(rf"{re.escape(target.value)}[\s\d.±]*%", target.evidence.quote) is not None
    kind = words(f"{target.name} {target.label}")
    scales = [1.0]
    if percent or reading.percent or kind & _MAY_BE_PERCENT:
        scales += [100.0] if abs(value) <= 1 and not reading.percent else []
        scales += [0.01] if abs(stated) <= 1 and not percent else []
    return min(scales, key=lambda scale: abs(value * scale - stated))


def _stated(target: Target) -> float:
    return value_of(target.value)
