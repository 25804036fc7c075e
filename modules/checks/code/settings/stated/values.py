"""Values as people write them: 3×10^-4, 1M, 10%, twenty, a range, a list, a grid."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal

_ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} seventeen eighteen nineteen".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SAME_LENGTH = str.maketrans("−–⁻⋅∙·∗⁰¹²³⁴⁵⁶⁷⁸⁹\u00a0\u2009\u202f", "--¯××××⁰¹²³⁴⁵⁶⁷⁸⁹   ")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹¯", "0123456789-", "^(){} ")
_POWER = r"(?:\^ ?(?:[({] ?[-+]? ?\d{1,2} ?[)}]|[-+]? ?\d{1,2})|¯?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2})"
_NUMBER = re.compile(
    rf"""(?<![\w.^])(?<![A-Za-z]-)(?<!\^-)(?<!\^[({{])(?:
      (?P<minus>(?<![^\s(\[{{=,])-)?(?:
        (?:(?P<factor>\d+(?:\.\d+)?)\ ?[×x*]\ ?)?(?P<base>10|2)
        (?P<power>{_POWER.replace(" ", "[ ]")}|(?<=10)-\d(?![\d%]))
      | (?P<digits>\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+(?:\.\d+)?|\.\d+)
        (?:\ ?[eE]\ ?(?P<exponent>\^?[({{]?[-+]?\ ?\d{{1,2}}(?:(?<=[({{]-\d)[)}}])?)|\ ?[×x]\ ?(?P=digits)(?!\d|\^))?
      )
    | (?P<word>(?i:(?:{_TENS.replace(" ", "|")})(?:-(?:{"|".join(_ONES.split()[1:10])}))?|{"|".join(_WORDS)}))\b
      (?!-(?:half|third|quarter|fourth|fifth|tenth|hundredth|hot|sided|way|shot))
    )(?:(?P<scale>[kKMB]|\ (?:hundred|thousand|million|billion))\b)?(?P<percent>\ ?%|\ per\ ?cent\b)?(?![\w^]|\.\d)""",
    re.VERBOSE,
)
_JOIN = re.compile(r" ?, ?(?:and |or |(?:\.\.\.|…|\. \. \.) ?,? ?)?| and | or | ?/ ?|:")
_TO = re.compile(r" to | ?[-~∼] ?")
_GAUSSIAN = re.compile(r"[N𝒩] ?\($")
_LONGEST_NUMBER = 30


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


def plain(text: str) -> str:
    """One spelling for each sign, with every character in its place."""
    return text.translate(_SAME_LENGTH)


def find_numbers(text: str) -> list[Value]:
    """Each number by itself."""
    found = []
    for match in _NUMBER.finditer(plain(text)):
        if len(match[0]) <= _LONGEST_NUMBER:
            written = re.sub(r"\D", "", match["digits"] or match["factor"] or "").strip("0")
            start, end = match.span()
            found.append(
                Value(text[start:end], (_number(match),), "number", start, end, bool(match["percent"]), len(written))
            )
    return found


def _number(match: re.Match[str]) -> float:
    if match["word"]:
        number = float(sum(_WORDS.get(word, 0) for word in match["word"].lower().split("-")))
    elif match["base"]:
        number = float(match["factor"] or 1) * float(match["base"]) ** int(match["power"].translate(_RAISED))
    else:
        number = float(match["digits"].replace(",", "")) * 10.0 ** int((match["exponent"] or "0").translate(_RAISED))
    number *= _SCALES.get((match["scale"] or "").strip(), 1) / (100 if match["percent"] else 1)
    return float(f"{-number if match['minus'] else number:.12g}")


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


def same(stated: float, used: float, digits: int = 0) -> bool:
    """Equal, or the used value rounds to the stated one. A single digit is taken as exact."""
    if math.isclose(stated, used, rel_tol=1e-6):
        return True
    return digits > 1 and math.isclose(stated, float(f"{used:.{digits}g}"), rel_tol=1e-6)
