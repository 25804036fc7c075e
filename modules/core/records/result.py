"""What one step of a check hands back."""

from typing import Literal

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.claim import Claim, Negotiation, ResultRow, SettingRow, Verdict
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import PlanEntry

Status = Literal["ran", "partial", "skipped", "pending", "failed"]


class Call(Record):
    """One answer from a model. Answers that were refused as unusable count too."""

    key: str
    step: str
    role: str
    model: str
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    """US dollars, where the model's price is known."""
    stored: bool = False
    """Whether it came from the store, and so cost nothing this time."""
    accepted: bool = True


class Result(Record):
    status: Status = "ran"
    reason: str | None = None
    findings: tuple[Finding, ...] = ()
    appendix: tuple[Finding, ...] = ()
    """Differences too slight to act on."""
    claims: tuple[Claim, ...] = ()
    """New claims, or newer versions of those that an earlier step gave."""
    verdicts: tuple[Verdict, ...] = ()
    settings: tuple[SettingRow, ...] = ()
    results: tuple[ResultRow, ...] = ()
    plan: tuple[PlanEntry, ...] = ()
    negotiation: Negotiation | None = None
    notes: tuple[str, ...] = ()
    """What was and was not covered, for the report."""
    dropped: int = 0
    """Items from a model that were thrown away because their quote was not found."""
    calls: tuple[Call, ...] = ()
    """Filled in by the pipeline."""
