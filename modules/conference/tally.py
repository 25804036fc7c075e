"""The counts over all papers of a conference."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from paperaudit.modules.conference.gates import Gates
from paperaudit.modules.conference.records import Row

Counts = dict[str, Counter[str]]


@dataclass(frozen=True)
class Acceptance:
    """What people made of one check's findings, or of one rule's."""

    check: str
    rule: str
    counts: Counter[str]
    """By verdict, and under `standing` the findings that are there now and not rejected."""

    @property
    def share(self) -> float | None:
        decided = self.counts["accept"] + self.counts["reject"]
        return self.counts["accept"] / decided if decided else None


@dataclass(frozen=True)
class Results:
    rows: list[Row]
    gates: Gates | None = None

    def total(self, column: str) -> Any:
        return sum(getattr(row, column) or 0 for row in self.rows)

    def having(self, state: str) -> list[Row]:
        return [row for row in self.rows if row.state == state]

    def by_check(self) -> Counts:
        """Standing findings, by impact."""
        return _counted((check, impact, 1) for row in self.rows for check, _, _, impact in row.found)

    def by_type(self) -> Counts:
        return _counted((kind, impact, 1) for row in self.rows for _, _, kind, impact in row.found)

    def coverage(self) -> Counts:
        """Papers, by each check's status."""
        return _counted((check, status, 1) for row in self.rows for check, status in row.checks.items())

    def tokens(self) -> Counts:
        steps = (step for row in self.rows for step in row.tokens.items())
        return _counted((check, side, count) for check, used in steps for side, count in used.items())

    def acceptance(self) -> list[Acceptance]:
        """Each check, and then its rules. A decision counts even when its finding has since been fixed."""
        counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        judged = Counter(item for row in self.rows for item in row.judged)
        judged.update((check, rule, "standing") for row in self.rows for check, rule, _, _ in row.found)
        for (check, rule, verdict), count in judged.items():
            counts[check, ""][verdict] += count
            counts[check, rule][verdict] += count
        return [Acceptance(*name, counts[name]) for name in sorted(counts)]


def _counted(items: Iterable[tuple[str, str, int]]) -> Counts:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for group, name, count in items:
        counts[group][name] += count
    return counts
