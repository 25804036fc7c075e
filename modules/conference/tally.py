"""The counts over all papers of a run."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from paperaudit.modules.conference.records import Row
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.results.report.wording import rejected


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    by_check: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Standing findings, by severity."""
    by_type: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    coverage: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """Papers, by each check's status."""
    tokens: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    waiting: list[tuple[str, str, str]] = field(default_factory=list)
    """Paper, plan entry and priority."""

    def add(self, audit: Audit) -> None:
        for finding in audit.findings:
            if not rejected(finding):
                self.by_check[finding.check][finding.severity] += 1
                self.by_type[re.sub("[-_]", " ", finding.type or finding.rule)][finding.severity] += 1
        for check in audit.checks:
            self.coverage[check.name][check.status] += 1
        for call in audit.calls:
            self.tokens[call.step.partition(".")[0]].update(input=call.input_tokens, output=call.output_tokens)
        self.waiting += [(audit.paper_id, entry.id, entry.priority) for entry in audit.plan if entry.state == "waiting"]

    def total(self, column: str) -> Any:
        return sum(getattr(row, column) or 0 for row in self.rows)

    def having(self, state: str) -> list[Row]:
        return [row for row in self.rows if row.state == state]
