"""Estimates that lie outside their own confidence interval."""

import re
from collections.abc import Iterator

from paperaudit.modules.checks.shared.prose import Rule, around
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.numbers import NUMBER, WHOLE, Printed
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper

OUTSIDE = Rule("statistics", "outside-interval", "warning", 0.5, "results")

_LEVEL = r"(?:9\d(?:\.\d)?|80) ?% ?(?:CI|CrI|HDI|(?:confidence|credible) interval(?: [\[(]CI[\])])?)"
_BOUNDS = rf"(?P<low>{NUMBER}) ?%?(?:[,;] ?| to | ?[–-] ?)(?P<high>{NUMBER}){WHOLE}(?! ?[×x·] ?10|[eE][-−+]?\d)"
_INTERVAL = re.compile(
    rf"(?<![\w.,^–−-])(?P<estimate>{NUMBER}) ?%?(?P<link> ?[(\[]|[,;] ?){_LEVEL} ?[:=,]? ?[\[(]?{_BOUNDS}"
)
_ESTIMATOR = re.compile(
    r"\b(?:a?OR|a?HR|I?RR|AUC|[bBβMr]|mean|ratio|difference|estimate|coefficient)[\])]?(?: ?[=:,]| of| was)? ?$"
)
# After a test, an r is its effect size, and the interval is often that of the raw difference.
_SOMETHING_ELSE = re.compile(r"(?:\b(?:[pPnNtzZFdg]|SE|SD|df|value|p ?[=<>] ?[\d.]+, r)|\)|[2²]) ?[=<>] ?$|[<>±/] ?$")
_ANY_NUMBER = re.compile(rf"(?<![\w.]){NUMBER}")


def estimates_outside(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for index, passage in enumerate(paper.passages):
        previous = 0
        for match in _INTERVAL.finditer(passage.text) if "%" in passage.text else ():
            if _is_outside(match, passage.text[previous : match.start()]):
                yield OUTSIDE.finding(
                    match["estimate"],
                    f"The estimate {match['estimate']} is outside its interval, {match['low']} to {match['high']}.",
                    "Check the estimate, both bounds and their signs, or say which quantity the interval is for.",
                    around(anchors, index, match),
                )
            previous = match.end()


def _is_outside(match: re.Match[str], before: str) -> bool:
    estimate = Printed.read(match["estimate"])
    bounds = sorted((Printed.read(match["low"]), Printed.read(match["high"])), key=lambda bound: bound.value)
    low, high = bounds[0].low, bounds[1].high
    if estimate.high >= low and estimate.low <= high:
        return False
    bracketed = match["link"].strip() in "([" and (estimate.decimals > 0 or "%" in match[0].partition(match["link"])[0])
    if _SOMETHING_ELSE.search(before) or not (bracketed or _ESTIMATOR.search(before)):
        return False
    # The interval may belong to an earlier number, to a difference from one, or be on another scale.
    earlier = [Printed.read(text).value for text in _ANY_NUMBER.findall(before) if "." in text]
    differences = [sign * (value - estimate.value) for value in earlier[-3:] for sign in (1, -1)]
    return not any(
        low <= value <= high for value in (*earlier, *differences, estimate.value * 100, estimate.value / 100)
    )
