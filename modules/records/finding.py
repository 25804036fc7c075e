"""What an audit tells its reader."""

from typing import Literal

from paperaudit.modules.records.base import Record
from paperaudit.modules.records.evidence import Evidence

Severity = Literal["error", "warning"]
DiscrepancyType = Literal["conflict", "code_omission", "paper_omission"]


class Turn(Record):
    """One step of the negotiation or derivation behind a verdict."""

    speaker: str
    text: str


class Decision(Record):
    """What a person made of a finding."""

    verdict: Literal["accept", "reject", "unsure"]
    note: str = ""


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
    weight: float = 0.3
    """Likely effect on the paper's results, times certainty: 0.1 for a typo, 0.9 for a wrong core equation."""
    claims: tuple[str, ...] = ()
    trace: tuple[Turn, ...] = ()
    decision: Decision | None = None
