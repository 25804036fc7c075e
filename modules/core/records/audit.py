"""A whole audit: the shape of `audit.json`."""

from datetime import datetime

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.claim import Claim, Negotiation, ResultRow, SettingRow
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Figure, Reference, Section, Supplement, Table, Unread
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.core.records.repo import LeftOut
from paperaudit.modules.core.records.result import Call, Status

SCHEMA_VERSION = 1


class PaperSummary(Record):
    title: str
    file: str
    format: str
    digest: str
    pages: int
    sections: tuple[Section, ...]
    figures: tuple[Figure, ...]
    tables: tuple[Table, ...]
    references: tuple[Reference, ...]
    supplements: tuple[Supplement, ...] = ()
    unread: tuple[Unread, ...] = ()


class CodeSummary(Record):
    digest: str
    url: str | None = None
    commit: str | None = None
    files: int
    left_out: tuple[LeftOut, ...] = ()
    subfolder: str | None = None


class CheckStatus(Record):
    name: str
    level: int
    status: Status
    reason: str | None = None
    notes: tuple[str, ...] = ()
    dropped: int = 0
    earlier: datetime | None = None
    """When it was made, if part of the result is kept from an earlier audit of the same files."""


class Changes(Record):
    """Against the audit before it in the folder."""

    fixed: tuple[Finding, ...]
    new: tuple[str, ...]
    unchecked: tuple[Finding, ...]
    """Gone, with nothing to show that it is right now."""


class Usage(Record):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None


class Audit(Record):
    schema_version: int = SCHEMA_VERSION
    version: str
    """The release of paperaudit that wrote it."""
    paper_id: str
    paper: PaperSummary
    code: CodeSummary | None = None
    checks: tuple[CheckStatus, ...] = ()
    not_selected: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Most important first."""
    appendix: tuple[Finding, ...] = ()
    """Differences too slight to act on. They are counted nowhere."""
    ignored: tuple[Finding, ...] = ()
    """Hidden by the ignore list."""
    changes: Changes | None = None
    claims: tuple[Claim, ...] = ()
    settings: tuple[SettingRow, ...] = ()
    results: tuple[ResultRow, ...] = ()
    negotiation: Negotiation | None = None
    plan: tuple[PlanEntry, ...] = ()
    usage: Usage = Usage()
    calls: tuple[Call, ...] = ()
    shows_pages: bool = True
    """Whether `report.html` holds the paper."""
