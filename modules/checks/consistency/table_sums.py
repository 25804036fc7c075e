"""Averages, totals and shares inside a table.

A table does not say what its average is taken over. So a formula counts only when most lines obey it, and only
the exceptions are reported: a weighted mean or a badly read table obeys none.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean

from paperaudit.modules.checks.consistency.entries import Entry, Line, both_ways, label_of
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.numbers import UNSIGNED, Printed
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper, Table

SUMMARY = Rule("consistency", "table-arithmetic", "warning", 0.35, "results")

_AVERAGE = re.compile(r"\b(?:avg|ave|average|mean)\b", re.IGNORECASE)
_TOTAL = re.compile(r"\b(?:total|sum)\b", re.IGNORECASE)
_SHARE = re.compile(rf"{UNSIGNED} ?\(({UNSIGNED}) ?%\)")
_LEAST_AGREEING = 2
_AGREEING_PER_EXCEPTION = 3
_MOST_TERMS = 100
_NEGLIGIBLE = 0.001
_NEARBY = 5


@dataclass(frozen=True)
class _Sum:
    line: Line
    entry: Entry
    stated: Printed
    value: float
    slack: float
    meaning: str

    @property
    def holds(self) -> bool:
        return self.stated.fits(self.value - self.slack, self.value + self.slack)

    @property
    def matters(self) -> bool:
        return abs(self.stated.value - self.value) > _NEGLIGIBLE * abs(self.value)


def wrong_summaries(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for table in paper.grids:
        rows, columns = both_ways(table)
        for lines, across in ((rows, columns), (columns, rows)):
            for at, heading in enumerate(map(label_of, across)):
                for item in _exceptions(_formulas(lines, at, heading)):
                    if not _is_a_quotient(item.line, lines):
                        yield _finding(table, item, anchors)


def _formulas(lines: Sequence[Line], at: int, heading: str) -> list[list[_Sum]]:
    """Each way in which position `at` might follow from the others, applied to every line that allows it."""
    width = len(lines[0])
    if any(_SHARE.fullmatch(line[at].text) for line in lines):
        return [[item for line in lines if (item := _share(line, at, base))] for base in range(width) if base != at]
    average = bool(_AVERAGE.search(heading))
    if not (average or _TOTAL.search(heading)):
        return []
    spans = [slice(start, at) for start in range(max(at - _MOST_TERMS, 0), at - 1)]
    spans += [slice(at + 1, end) for end in range(at + 3, min(width, at + _MOST_TERMS) + 1)]
    return [[item for line in lines if (item := _summary(line, at, span, average))] for span in spans]


def _summary(line: Line, at: int, span: slice, average: bool) -> _Sum | None:
    terms = [entry.number for entry in line[span] if entry.number]
    if (stated := line[at].number) is None or len(terms) < len(line[span]):
        return None
    combine = fmean if average else sum
    # Whole numbers that are added up are counts, and exact.
    slack = combine([term.slack if average or term.decimals else 0.0 for term in terms])
    meaning = f"the {len(terms)} values {'average' if average else 'add up to'}"
    return _Sum(line, line[at], stated, combine([term.value for term in terms]), slack, meaning)


def _share(line: Line, at: int, base: int) -> _Sum | None:
    match, part, whole = _SHARE.fullmatch(line[at].text), line[at].number, line[base].number
    if not (match and part and whole and whole.value > 0) or part.decimals or whole.decimals:
        return None
    meaning = f"{part.text} as a percentage of {whole.text} is"
    return _Sum(line, line[at], Printed.read(match[1]), 100 * part.value / whole.value, 0, meaning)


def _exceptions(formulas: list[list[_Sum]]) -> list[_Sum]:
    best = max(formulas, key=lambda sums: sum(item.holds for item in sums), default=[])
    wrong = [item for item in best if not item.holds]
    agreeing = len(best) - len(wrong)
    usual = agreeing >= max(_LEAST_AGREEING, _AGREEING_PER_EXCEPTION * len(wrong))
    return [item for item in wrong if usual and item.matters]


def _is_a_quotient(line: Line, lines: Sequence[Line]) -> bool:
    """Whether it is one nearby line divided by another throughout. Then its summary is the quotient of theirs."""
    at = next(at for at, other in enumerate(lines) if other is line)
    nearby = (*lines[max(at - _NEARBY, 0) : at], *lines[at + 1 : at + 1 + _NEARBY])
    for above, below in permutations(nearby, 2):
        triples = [(own.number, a.number, b.number) for own, a, b in zip(line, above, below, strict=False)]
        spans = [
            (own, (a.value - a.slack) / (b.value + b.slack), (a.value + a.slack) / (b.value - b.slack))
            for own, a, b in triples
            if own and a and b and b.value > b.slack
        ]
        if len(spans) > _LEAST_AGREEING and any(
            all(own.fits(low * scale, high * scale) for own, low, high in spans) for scale in (1, 100)
        ):
            return True
    return False


def _finding(table: Table, item: _Sum, anchors: PaperAnchors) -> Finding:
    name, right = label_of(item.line), item.stated.like(item.value)
    where = ", ".join(filter(None, (f"Table {table.number}" if table.number else "In the table", name)))
    return SUMMARY.finding(
        item.stated.text,
        f"{where}: {item.meaning} {right}, but the table gives {item.stated.text}. Most others follow this formula.",
        f"Write {right}, correct the value that it comes from, or say why this one differs.",
        anchors.cite(item.entry.passage),
    )
