"""Numbers that a run was handed: constants in its code or recipe, and results in the files that it opened."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence

from paperaudit.modules.core.numbers import Printed, find_logged
from paperaudit.modules.core.records.base import Record

RECIPE = "the recipe"
_RARELY = 0.1
"""The chance that a file holds one number by accident, up to which holding it counts."""
_OFTEN = 3
_NEARLY_ALL = 0.9
_SEVERAL = 4
_MOST_NUMBERS = 20_000


class Given(Record):
    """The distinct numbers in each file, as it prints them."""

    code: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (pydantic copies it)
    data: dict[str, tuple[str, ...]] = {}  # noqa: RUF012

    @classmethod
    def of(cls, code: Mapping[str, str], data: Mapping[str, str]) -> "Given":
        bare = {name: text if name == RECIPE else re.sub(r"(?m)(?:^|\s)#.*", "", text) for name, text in code.items()}
        return cls(code=_numbers(bare), data=_numbers(data))

    def sources(self, printed: Sequence[str]) -> dict[str, str]:
        """For each number of an output that may have been copied, the file that holds it."""
        wanted = [number for text in dict.fromkeys(printed) if (number := Printed.read(text)).digits > 1]
        found = {}
        for name, texts in (*self.data.items(), *self.code.items()):
            held = sorted(map(Printed.read, texts), key=lambda number: abs(number.value))
            sizes = [abs(number.value) for number in held]
            chances = {number: len(held) * 10.0**-number.digits for number in wanted}
            copies = [number for number in wanted if chances[number] < _OFTEN and _rounds_to(held, sizes, number)]
            wholesale = len(copies) >= max(_SEVERAL, _NEARLY_ALL * len(wanted))
            for number in copies:
                if wholesale or chances[number] < _RARELY or (name in self.code and number.text in texts):
                    found[number.text] = name
        return found


def _numbers(texts: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    found = {name: sorted({number.text for number in find_logged(text)}) for name, text in texts.items()}
    return {name: tuple(numbers) for name, numbers in found.items() if 0 < len(numbers) <= _MOST_NUMBERS}


def _rounds_to(held: Sequence[Printed], sizes: Sequence[float], number: Printed) -> bool:
    """Whether one of them could be printed so, as it is or as a percentage."""
    for scale in (1, 100, 0.01):
        size, slack = abs(number.value) / scale, number.slack / scale
        for other in held[bisect_left(sizes, size - slack) : bisect_right(sizes, size + slack)]:
            if other.digits >= number.digits:
                return True
    return False
