"""Assertions of the paper or the code, and what became of them."""

from typing import Literal

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.finding import Turn

Category = Literal["algorithm", "model", "loss", "evaluation", "data", "training"]
Match = Literal["matched", "partial", "mismatch", "unfound", "unchecked"]


class Verdict(Record):
    """One check's word on one claim."""

    claim: str
    check: str
    outcome: str
    """The check's own term, or `unchecked`."""
    reason: str = ""
    trace: tuple[Turn, ...] = ()


class Claim(Record):
    id: str
    origin: Literal["paper", "code"]
    text: str
    category: Category | None = None
    tags: tuple[str, ...] = ()
    """The checks that should verify it."""
    central: bool = False
    """Whether the paper's contribution or headline results rest on it."""
    outside_source: str | None = None
    """The outside work that is needed to know what the claim means."""
    evidence: tuple[Evidence, ...] = ()
    match: Match = "unchecked"
    """The code check's verdict."""
    verdicts: tuple[Verdict, ...] = ()


class SettingRow(Record):
    """One line of the table of stated against used values."""

    name: str
    stated: str
    scope: str = ""
    used: str = ""
    match: Literal["matched", "mismatch", "unchecked"]
    reason: str = ""
    paper: PaperEvidence
    code: tuple[CodeEvidence, ...] = ()


class ResultRow(Record):
    """A number of the paper, and the stored result that gives it."""

    name: str
    stated: str
    used: str = ""
    """As the file prints it."""
    match: Literal["matched", "mismatch", "unchecked"]
    reason: str = ""
    paper: PaperEvidence
    code: tuple[CodeEvidence, ...] = ()


class Negotiation(Record):
    rounds: int
    stop_reason: Literal["all_valid", "round_limit", "switched_off"]
    disputed: tuple[str, ...] = ()
    """Ids of the claims on which the two sides still disagree."""
    candidates: int = 0
    objections: int = 0
    """Candidates against which the defence raised something."""
    anchored: int = 0
    """Objections whose quote was found. No other counts."""
    changed: int = 0
    """Candidates that the hearing set aside as refuted or unproven."""
