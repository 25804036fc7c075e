"""What an audit tells its reader."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence

Severity = Literal["error", "warning"]
DiscrepancyType = Literal["conflict", "code_omission", "paper_omission"]
Impact = Literal["results", "reimplementation", "presentation"]
"""What a fault bears on, the weightiest first."""
_BEARS_ON_RESULTS = 0.45


class Turn(Record):
    """One step of the negotiation or derivation behind a verdict."""

    speaker: str
    text: str


class Decision(Record):
    """What a person made of a finding."""

    verdict: Literal["accept", "reject", "unsure"]
    note: str = ""
    by: str = ""
    """Self-declared."""
    at: datetime | None = None


class Edit(Record):
    """A change that mends a finding: within the quote `at`, `old` becomes `new`."""

    at: PaperEvidence | CodeEvidence
    old: str
    new: str
    sure: bool = False
    """Mechanical, so `check --fix` makes it. Edits that are not sure are alternatives: the author picks one."""


def _impact_by_weight(finding: dict[str, Any]) -> Impact:
    """For a finding that states none, as in format version 1."""
    if finding["weight"] >= _BEARS_ON_RESULTS:
        return "results"
    return "reimplementation" if finding["type"] else "presentation"


class Finding(Record):
    id: str = ""
    """Set by the merge, from the check, rule, subject and first anchors."""
    check: str
    rule: str
    """A stable name for the kind of fault, such as `misspelling` or `setting`."""
    subject: str = ""
    """Tells apart findings of one rule on one quote: the setting's name, the misspelt word."""
    type: DiscrepancyType | None = None
    severity: Severity
    source: Literal["rule", "model"]
    observation: str
    suggestion: str
    evidence: tuple[Evidence, ...]
    several: bool = False
    """Whether it lists several faults, a quote for each. Otherwise the first quote is the accused one."""
    weight: float = 0.3
    """Likely effect on the paper's results, times certainty: 0.1 for a typo, 0.9 for a wrong core equation."""
    impact: Impact = Field(default_factory=_impact_by_weight)
    """What it bears on. `severity` says how sure the check is."""
    edits: tuple[Edit, ...] = ()
    claims: tuple[str, ...] = ()
    trace: tuple[Turn, ...] = ()
    decision: Decision | None = None
