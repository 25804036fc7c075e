"""The cited files, line by line. A long file is cut down to the lines around those cited."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.results.report.html.marks import Mark, marks_of

_MOST_LINES = 8_000
_LEAST_AROUND = 15
_PUBLIC_AROUND = 2
_LONGEST_LINE = 500


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    marks: list[Mark]
    starting: list[Mark]
    accused: bool
    after_gap: bool

    @property
    def comment(self) -> bool:
        return bool(re.match(r"\s*(#|//|%)", self.text))


def listings(repo: Repo | None, findings: Sequence[Finding], public: bool = False) -> dict[str, list[Line]]:
    """A report that is meant to be published shows only a few lines around those cited."""
    if repo is None:
        return {}
    cited: dict[str, list[tuple[Mark, CodeEvidence]]] = defaultdict(list)
    for mark in marks_of(findings):
        if isinstance(item := mark.finding.evidence[mark.item], CodeEvidence) and item.path in repo.by_path:
            cited[item.path].append((mark, item))
    around = _PUBLIC_AROUND if public else max(_LEAST_AROUND, _MOST_LINES // (2 * sum(map(len, cited.values())) or 1))
    return {path: _lines(repo.by_path[path].lines, items, around) for path, items in cited.items()}


def _lines(lines: Sequence[str], items: Sequence[tuple[Mark, CodeEvidence]], around: int) -> list[Line]:
    shown = {
        number
        for _, item in items
        for number in range(max(item.line - around, 1), min(item.end_line + around, len(lines)) + 1)
    }
    listed = []
    for number in sorted(shown):
        covering = [(mark, item) for mark, item in items if item.line <= number <= item.end_line]
        text = lines[number - 1]
        listed.append(
            Line(
                number=number,
                text=text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…",
                marks=[mark for mark, _ in covering],
                starting=[mark for mark, item in covering if item.line == number],
                accused=any(item.role is None for _, item in covering),
                after_gap=number > 1 and number - 1 not in shown,
            )
        )
    return listed
