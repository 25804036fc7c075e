"""Numbers as papers and programs print them. A printed number stands for every value that rounds to it."""

import re
from dataclasses import dataclass
from functools import cache

UNSIGNED = r"(?:\d{1,3}(?:,\d{3}){1,4}(?!\d)(?:\.\d{1,12})?|\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
NUMBER = rf"[-−–+]?{UNSIGNED}"
WHOLE = r"(?![.,]?\d)"
"""After a number: no digits of it are left, and no decimal comma follows."""
LOGGED = r"(?<![\w.])[-−]?(?:(?:\d{1,3}(?:,\d{3})+(?![\d,.])|\d+)(?:\.\d+)?|\.\d+)(?:[eE][-+−]?\d{1,3})?(?!\.?\d)"
"""In a program's output, where a unit may touch the number and a comma may part two fields."""

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"k": 3, "K": 3, "M": 6, "B": 9, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}
_SAME_LENGTH = str.maketrans("−–⁻⋅∙·∗\u00a0\u2009\u202f", "--¯××××   ")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹¯", "0123456789-", "^(){} ")
_POWER = r"(?:\^[ ]?(?:[({][ ]?[-+]?[ ]?\d{1,2}[ ]?[)}]|[-+]?[ ]?\d{1,2})|¯?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
_WRITTEN = rf"""(?<![\w.^])(?<![A-Za-z]-)(?<!\^-)(?<!\^[({{])(?:
      (?P<minus>(?<![^\s(\[{{=,])-)?(?:
        (?:(?P<factor>\d+(?:\.\d+)?)\ ?[×x*]\ ?)?(?P<base>10|2)(?P<power>{_POWER}|(?<=10)-\d(?![\d%]))
      | (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)
        (?:\ ?[eE]\ ?(?P<exponent>\^?[({{]?[-+]?\ ?\d{{1,2}}(?:(?<=[({{]-\d)[)}}])?)|\ ?[×x]\ ?(?P=digits)(?!\d|\^))?
      )
    | (?P<word>(?i:(?:{_TENS.replace(" ", "|")})(?:-(?:{"|".join(_ONES.split()[1:10])}))?|{"|".join(_WORDS)}))\b
      (?!-(?:half|third|quarter|fourth|fifth|tenth|hundredth|hot|sided|way|shot))
    )(?:(?P<scale>[kKMB]|\ (?:hundred|thousand|million|billion))\b)?(?P<percent>\ ?%|\ per\ ?cent\b)?(?![\w^]|\.\d)"""
_LONGEST_NUMBER = 30
_LARGEST_POWER = 300
_FLOAT_NOISE = 1e-9


@dataclass(frozen=True)
class Printed:
    text: str
    value: float
    """As printed: 92.1 for "92.1%"."""
    decimals: int
    """The place of its last digit: 1 for "92.1", 4 for "3e-4" and -5 for "1.2M"."""
    start: int = 0
    end: int = 0
    percent: bool = False
    digits: int = 0
    """Significant digits without trailing zeros, which say how far it may have been rounded. 0 for a word."""

    @classmethod
    def read(cls, text: str) -> "Printed":
        """A match of `NUMBER` or `LOGGED`."""
        figures = re.sub("[−–]", "-", text).replace(",", "").replace(" ", "").lower()
        mantissa, _, exponent = figures.partition("e")
        decimals = max(len(mantissa.partition(".")[2]) - int(exponent or 0), -_LARGEST_POWER)
        return cls(text, float(figures), decimals, 0, len(text), digits=_significant(mantissa))

    @property
    def fraction(self) -> float:
        """0.921 for "92.1%", and the value itself where no percent sign follows."""
        return float(f"{self.value / 100:.12g}") if self.percent else self.value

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
        return f"{value:.{max(self.decimals, 0)}f}"


def plain(text: str) -> str:
    """One spelling for each sign, with every character in its place."""
    return text.translate(_SAME_LENGTH)


def find_numbers(text: str) -> list[Printed]:
    """Each number as people write it: 12,408, 3×10^-4, 1e-3, 2^10, 1.2M, 10%, twenty."""
    return [_written(text, match) for match in _grammar().finditer(plain(text)) if len(match[0]) <= _LONGEST_NUMBER]


def find_logged(text: str) -> list[Printed]:
    """Each number as programs print it."""
    found = []
    for match in re.finditer(rf"({LOGGED})(?=( *%)?)", text):
        number = Printed.read(match[1])
        found.append(Printed(number.text, number.value, number.decimals, *match.span(), bool(match[2]), number.digits))
    return found


@cache
def _grammar() -> re.Pattern[str]:
    return re.compile(_WRITTEN, re.VERBOSE)


def _written(text: str, match: re.Match[str]) -> Printed:
    mantissa = (match["digits"] or match["factor"] or "").replace(",", "")
    shift = _SCALES.get((match["scale"] or "").strip(), 0)
    value = float(mantissa or 1)
    if match["word"]:
        value = sum(_WORDS.get(word, 0) for word in match["word"].lower().split("-"))
    elif match["base"] == "2":
        value *= 2.0 ** int(match["power"].translate(_RAISED))
    else:
        shift += int((match["power"] or match["exponent"] or "0").translate(_RAISED))
    value = float(f"{(-value if match['minus'] else value) * 10.0**shift:.12g}")
    decimals = len(mantissa.partition(".")[2]) - shift
    start, end = match.span()
    return Printed(text[start:end], value, decimals, start, end, bool(match["percent"]), _significant(mantissa))


def _significant(mantissa: str) -> int:
    return len(re.sub(r"\D", "", mantissa).strip("0"))
