"""Each reported p against the one that its test statistic gives."""

import re
from dataclasses import replace

from paperaudit.modules.checks.shared.prose import Rule, around
from paperaudit.modules.checks.statistics.reported_tests import ALPHA, ReportedTest, reported_tests
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.result import Result

P_VALUE = Rule("statistics", "p-value", "warning", 0.35, "results")
DECISIVE = replace(P_VALUE, severity="error", weight=0.7)

NEGLIGIBLE = 0.03
_ONE_SIDED = re.compile(r"\b(?:one|1|single)[- ]?(?:sided|tailed)|\bdirectional (?:test|hypothes)", re.IGNORECASE)
_CORRECTED = re.compile(
    r"bonferroni|\bholm\b|tukey|[sš]id[aá]k|scheff[eé]|dunnett|hochberg|\bFDR\b|\bFWER?\b|false discovery"
    r"|greenhouse.geisser|huynh|multiple (?:comparisons|testing)|(?:adjusted|corrected) p\b",
    re.IGNORECASE,
)
_OTHER_NULL = re.compile(r"permutation|bootstrap|monte carlo|\bexact\b|ljung", re.IGNORECASE)


def check_p_values(paper: Paper, anchors: PaperAnchors) -> Result:
    tests = [(index, test) for index, passage in enumerate(paper.passages) for test in reported_tests(passage.text)]
    if not tests:
        return Result(notes=("No test was found that gives its statistic, degrees of freedom and p together.",))
    text = " ".join(passage.text for passage in paper.passages if passage.kind != "reference")
    one_sided, corrected = bool(_ONE_SIDED.search(text)), bool(_CORRECTED.search(text))
    differing = [(index, test) for index, test in tests if not _agrees(test)]
    wrong = [(index, test) for index, test in differing if not _excused(test, one_sided, corrected)]
    by_rounding = sum(_agrees(test) and not test.claimed[0] <= test.p <= test.claimed[1] for _, test in tests)
    note = (
        f"Tests recomputed: {len(tests)}. Agreeing only through the statistic's rounding: {by_rounding}. "
        f"Explained by a one-sided test, a correction or resampling: {len(differing) - len(wrong)}."
    )
    findings = tuple(_finding(test, around(anchors, index, test.match)) for index, test in wrong if _matters(test))
    return Result(findings=findings, notes=(note,))


def _agrees(test: ReportedTest) -> bool:
    return _meet(test.claimed, test.implied)


def _matters(test: ReportedTest) -> bool:
    """A slip in the last digits changes nothing, unless it crosses the level."""
    least, greatest = test.implied
    near = _meet(test.claimed, (least * (1 - NEGLIGIBLE), greatest * (1 + NEGLIGIBLE)))
    return _flips(test) or not near


def _flips(test: ReportedTest) -> bool:
    least, greatest = test.implied
    return least > ALPHA if test.significant else test.significant is False and greatest < ALPHA


def _agrees_one_sided(test: ReportedTest) -> bool:
    """Either tail may have been tested. An F or χ² with one degree of freedom is a squared t or z."""
    least, greatest = (p / 2 for p in test.implied)
    directed = test.kind in ("t", "r", "z") or test.df[0] == 1
    other_tail = test.match["p_sign"] == "=" and _meet(test.claimed, (1 - greatest, 1 - least))
    return directed and (_meet(test.claimed, (least, greatest)) or other_tail)


def _excused(test: ReportedTest, one_sided: bool, corrected: bool) -> bool:
    if test.claimed[1] < 0:
        return False
    raised = test.claimed[0] > test.implied[1]  # a correction only ever raises p
    return (
        (one_sided and _agrees_one_sided(test)) or (corrected and raised) or bool(_OTHER_NULL.search(test.match.string))
    )


def _meet(first: tuple[float, float], second: tuple[float, float]) -> bool:
    return first[0] <= second[1] and second[0] <= first[1]


def _finding(test: ReportedTest, quote: PaperEvidence) -> Finding:
    flips = _flips(test)
    observation = f"“{test.match[0]}” does not add up: this statistic gives p = {test.p:.2g}."
    suggestion = "Check the statistic, its degrees of freedom and p against the output of the analysis."
    if flips:
        observation += " That is on the other side of 0.05."
    if impossible := test.claimed[1] < 0:
        observation += " No p is negative."
    if unstated := _agrees_one_sided(test):
        suggestion = "If the test was one-sided, which would fit, say so. Otherwise correct p."
    rule = DECISIVE if impossible or (flips and not unstated) else P_VALUE
    return rule.finding(test.statistic.text, observation, suggestion, quote)
