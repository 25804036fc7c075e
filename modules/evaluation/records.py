"""What an evaluation takes in and gives out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.finding import DiscrepancyType, Finding, Impact, Severity
from paperaudit.modules.core.records.result import Call

Grade = Literal["matched", "valid", "trivial", "wrong"]


class Known(Record):
    """A discrepancy that the dataset lists."""

    id: str
    description: str
    type: DiscrepancyType | None = None


class Pair(Record):
    id: str
    paper: str
    code: str
    known: tuple[Known, ...]


class Reported(NamedTuple):
    """What one method said of one pair."""

    findings: Sequence[Finding]
    appendix: Sequence[Finding] = ()


class Graded(Record):
    """A method's finding, as the judge saw it."""

    id: str
    rank: int
    severity: Severity
    observation: str
    grade: Grade
    reason: str
    impact: Impact = "reimplementation"
    affects_results: bool = False
    """The judge's own view, given without knowing `impact`."""


class Sought(Record):
    """A known discrepancy, and the rank of the first finding that reports it."""

    id: str
    type: DiscrepancyType | None
    rank: int | None = None
    in_appendix: bool = False
    reason: str = ""


class Outcome(Record):
    """One method on one pair. A method that failed has missed everything."""

    paper_id: str
    method: str
    status: Literal["judged", "failed", "unjudged", "pending"]
    reason: str = ""
    findings: tuple[Graded, ...] = ()
    references: tuple[Sought, ...] = ()
    calls: tuple[Call, ...] = ()

    @property
    def tokens(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self.calls)
