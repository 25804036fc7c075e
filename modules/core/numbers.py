"""A printed number stands for every value that rounds to it."""

import re
from dataclasses import dataclass

UNSIGNED = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)(?:\.\d{1,12})?|\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
NUMBER = rf"[-−–+]?{UNSIGNED}"
WHOLE = r"(?![.,]?\d)"
"""After a number: no digits of it are left, and no decimal comma follows."""
_FLOAT_NOISE = 1e-9


@dataclass(frozen=True)
class Printed:
    text: str
    value: float
    decimals: int

    @classmethod
    def read(cls, text: str) -> "Printed":
        digits = re.sub("[−–]", "-", text).replace(",", "").replace(" ", "")
        return cls(text, float(digits), len(digits.partition(".")[2]))

    @property
    def slack(self) -> float:
        return 0.5 * 10.0**-self.decimals * (1 + _FLOAT_NOISE)

    @property
    def low(self) -> float:
        return self.value - self.slack

    @property
    def high(self) -> float:
        return self.value + self.slack

    def fits(self, *values: float) -> bool:
        """Whether something between the least and the greatest of these could be printed so, rounded or cut short."""
        reach = 2 * self.slack
        low, high = (self.low, self.value + reach) if self.value >= 0 else (self.value - reach, self.high)
        return min(values) <= high and low <= max(values)

    def like(self, value: float) -> str:
        """Another value, to as many decimals."""
        return f"{value:.{self.decimals}f}"
