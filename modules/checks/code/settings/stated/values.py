"""Values as people write them: 3×10^-4, 1M, 10%, twenty, a range, a list, a grid."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from paperaudit.modules.core import numbers as grammar
from paperaudit.modules.core.numbers import plain

_JOIN = re.compile(r" ?, ?(?:and |or |(?:\.\.\.|…|\. \. \.) ?,? ?)?| and | or | ?/ ?|:")
_TO = re.compile(r" to | ?[-~∼] ?")
_GAUSSIAN = re.compile(r"[N𝒩] ?\($")


@dataclass(frozen=True)
class Value:
    text: str
    numbers: tuple[float, ...] = ()
    kind: Literal["number", "list", "range", "choice"] = "number"
    start: int = 0
    end: int = 0
    percent: bool = False
    """The numbers are fractions all the same."""
    digits: int = 0
    """Significant digits as written, which say how far it may have been rounded."""


def find_numbers(text: str) -> list[Value]:
    """Each number by itself."""
    return [
        Value(found.text, (found.fraction,), "number", found.start, found.end, found.percent, found.digits)
        for found in grammar.find_numbers(text)
    ]


def find_values(text: str) -> list[Value]:
    """Numbers, with those that form a list or a range joined into one value."""
    flat = plain(text)
    groups: list[list[Value]] = []
    for number in find_numbers(text):
        gap = flat[groups[-1][-1].end : number.start] if groups else "?"
        if _JOIN.fullmatch(gap) or _TO.fullmatch(gap):
            groups[-1].append(number)
        else:
            groups.append([number])
    return [_joined(text, flat, group) for group in groups]


def _joined(text: str, flat: str, group: list[Value]) -> Value:
    if len(group) == 1:
        return group[0]
    start, end, percent = group[0].start, group[-1].end, group[-1].percent
    numbers = tuple(item.numbers[0] / (100 if percent and not item.percent else 1) for item in group)
    gap = flat[group[0].end : group[1].start]
    if gap.strip() in ("/", ":") and round(sum(numbers), 6) in (10, 100):  # a split, such as 80/20 or 8:1:1
        numbers, percent = tuple(number / sum(numbers) for number in numbers), True
    elif gap.strip() == "/" and len(group) == 2 and numbers[0] == 1 and numbers[1]:
        return Value(text[start:end], (1 / numbers[1],), "number", start, end)
    before = flat[max(start - 10, 0) : start]
    if len(group) == 2 and (numbers[0] == -numbers[1] or (not numbers[0] and _GAUSSIAN.search(before))):
        return replace(group[1], start=start - before.endswith(("(", "[")))  # N(0, 0.1) or (-0.5, 0.5): one number
    ranged = _TO.fullmatch(gap) or (len(group) == 2 and before.endswith(("between ", "[")))
    if before.endswith(("[", "{", "(")) and flat[end : end + 1] in ("]", "}", ")"):
        start, end = start - 1, end + 1
    return Value(text[start:end], numbers, "range" if ranged else "list", start, end, percent)
