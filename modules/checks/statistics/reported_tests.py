"""Test results as papers print them, such as `t(28) = 2.20, p = .036`, and the p that each implies."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from paperaudit.modules.core.numbers import NUMBER, UNSIGNED, WHOLE, Printed

_DF = r"\d{1,9}(?:\.\d{1,6})?"
_SIZE = rf", ?[Nn] ?= ?{UNSIGNED} ?"
_TESTS = (
    rf"(?P<t>t) ?_?[(\[] ?(?:df ?= ?)?(?P<t_df>{UNSIGNED}) ?[)\]]|(?P<t_sub>t)[_~](?P<t_sub_df>\d{{1,9}}(?:\.\d+)?)~?",
    rf"(?P<F>F) ?_?[(\[] ?(?P<F_df>{_DF}) ?, ?(?P<F_df2>{UNSIGNED}) ?[)\]]",
    rf"(?P<F_sub>F)[_~](?P<F_sub_df>{_DF}), ?(?P<F_sub_df2>{UNSIGNED})~?",
    rf"(?P<r>r) ?[(\[] ?(?P<r_df>{UNSIGNED}) ?[)\]]",
    r"(?P<z>[zZ])",
    # PDFs often lose the chi, but a bracket with N in it is unmistakable.
    # The likelihood ratio G² and the Q of a meta-analysis follow χ² too.
    rf"(?P<chi>Δ?[χ𝜒XxG] ?\^?[2²]|(?i:chi[- ]?(?:squared?|2))|Q_?(?i:between|within|total|[bwtme])?|"
    rf"\^?2?(?= ?\( ?\d+{_SIZE}\)))"
    rf" ?_?\( ?(?:df ?= ?)?(?P<chi_df>{_DF}) ?(?:{_SIZE})?\)",
)
_EFFECT = rf"(?:[,;] ?(?:(?:Cohen['’]s )?d|g|MSE|SE|(?:partial )?η[\w^²]{{0,6}}) ?= ?{NUMBER}){{0,2}}"
_POWER = r"(?:[eE]| ?[×x·*] ?10 ?\^?\(?)[-−–](?P<power>\d{1,3})\)?"
_P = (
    rf"[pP](?:[- ]value)? ?(?P<p_sign>[<>=≤≥]) ?(?:(?P<p>[-−–]?{UNSIGNED})(?:{_POWER})?"
    r"|10\^\(?[-−–](?P<ten>\d{1,3})\)?)"
    rf"{WHOLE}(?! ?[×x·*^/%] ?\d|%|[eE][-−–]|[-−–]\d)|(?P<ns>n\.?s\b)"
)
_RESULT = re.compile(
    rf"(?<![\w^])(?:{'|'.join(_TESTS)}) ?(?P<sign>[<>=]) ?(?P<value>[-−–+]? ?{UNSIGNED}){_EFFECT} ?[,;] ?(?:{_P})"
)
_HAS_P = re.compile(r"[,;] ?(?:[pP](?:[- ]value)? ?[<>=≤≥]|n\.?s\b)")
_FEWEST_SUBSCRIPT_DF = 4
ALPHA = 0.05


@dataclass(frozen=True)
class ReportedTest:
    match: re.Match[str]
    kind: str
    df: tuple[float, ...]
    statistic: Printed
    claimed: tuple[float, float]
    """The least and greatest p that the printed one stands for."""
    significant: bool | None
    """At the 5% level, where the printed p tells."""

    @property
    def p(self) -> float:
        return _tail(self.kind, abs(self.statistic.value), self.df)

    @property
    def implied(self) -> tuple[float, float]:
        """The least and greatest two-sided p that the rounded statistic allows."""
        size, slack, sign = abs(self.statistic.value), self.statistic.slack, self.match["sign"]
        least, greatest = (_tail(self.kind, value, self.df) for value in (size + slack, max(size - slack, 0)))
        return 0 if sign == ">" else least, 1 if sign == "<" else greatest


def reported_tests(text: str) -> Iterator[ReportedTest]:
    for match in _RESULT.finditer(text) if _HAS_P.search(text) else ():
        name = next(name for name in ("t", "t_sub", "F", "F_sub", "r", "z", "chi") if match[name] is not None)
        groups = match.groupdict()
        df = tuple(Printed.read(given).value for key in ("df", "df2") if (given := groups.get(f"{name}_{key}")))
        statistic = Printed.read(match["value"])
        if name == "t_sub" and df[0] < _FEWEST_SUBSCRIPT_DF:
            continue  # t_1 and t_2 are times
        # "t < -2" bounds the size from below and "t < 2" from above, so neither is read with a minus.
        if all(df) and (match["sign"] == "=" or statistic.value > 0) and (name != "r" or abs(statistic.value) <= 1):
            yield ReportedTest(match, name.removesuffix("_sub"), df, statistic, *_claimed(match))


def _claimed(match: re.Match[str]) -> tuple[tuple[float, float], bool | None]:
    if match["ns"]:
        return (ALPHA, 1), False
    printed, scale = Printed.read(match["p"] or "1"), 10.0 ** -int(match["power"] or match["ten"] or 0)
    value = printed.value * scale
    if value < 0:
        return (value, value), None
    if match["p_sign"] in "<≤":
        return (0, value or printed.high), True if value <= ALPHA else None
    if match["p_sign"] in ">≥":
        return (value, 1), False if value >= ALPHA else None
    return (printed.low * scale, printed.high * scale), None if value == ALPHA else value < ALPHA


def _tail(kind: str, size: float, df: tuple[float, ...]) -> float:
    from scipy import special

    if kind == "z":
        return math.erfc(size / math.sqrt(2))
    if kind == "F":
        return float(special.fdtrc(*df, size))
    if kind == "chi":
        return float(special.chdtrc(*df, size))
    if kind == "r":
        size = size * math.sqrt(df[0] / (1 - size**2)) if size < 1 else math.inf
    return float(2 * special.stdtr(*df, -size))
