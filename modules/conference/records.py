"""A conference's papers, and what became of each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.results.triage.matching import Likeness

State = Literal["audited", "pending", "failed"]


class Entry(Record):
    id: str
    paper: str
    """An absolute path or a URL."""
    code: str | None = None
    """Given by the user, and so always read."""
    revision: str | None = None
    link: str | None = None
    """Given by the authors, and so fetched only with `--online`, and only from a known code host."""
    title: str = ""
    authors: str = ""
    email: str = ""
    problem: str | None = None
    """Why the source could not supply the paper."""

    def usable(self) -> Self:
        if self.problem:
            raise InputError(self.problem)
        return self


@dataclass(frozen=True)
class Source:
    entries: list[Entry]
    bring: Callable[[Entry], None] = lambda entry: None
    """Puts a paper's file in its place, where that needs a login which only this process has."""


class Download(Record):
    content: str
    validators: dict[str, str]
    """The headers that ask the host for this file only if it has changed."""


class Seen(Record):
    """A finding of an earlier audit."""

    likeness: Likeness
    status: str
    """Of its check at the time."""
    observation: str


class Fingerprint(Record):
    stamp: str = ""
    """Of the files' sizes and times: when it is unchanged, no content is read."""
    content: str = ""
    """Of the paper, the code, the config and our version."""


class Outcome(Record):
    version: int = 1
    id: str
    run: str
    state: State
    reason: str | None = None
    saved: bool = False
    """Whether the paper's folder holds an audit from this attempt."""
    config_fault: bool = False
    """The inputs were read, and then a check refused its settings, such as a model's key."""
    fingerprint: Fingerprint = Fingerprint()
    download: Download | None = None
    link: str | None = None
    """The authors' link that was fetched, or found dead."""
    head: str | None = None
    """The commit that the code's URL pointed at."""
    seconds: float = 0
    seen: tuple[Seen, ...] | None = None
    """The findings of the last complete audit, and older ones whose check has not run since."""
    new: tuple[str, ...] = ()
    """Ids of the findings that the audit before did not have."""
    resolved: tuple[str, ...] = ()
    """What they said, as they are in no report any more."""


class Row(Record):
    """One paper in the index and in `papers.parquet`. The counts of a paper with no audit are unknown, not zero."""

    paper_id: str
    title: str
    state: State
    reason: str | None
    unchanged: bool
    errors: int | None = None
    warnings: int | None = None
    new: int | None = None
    resolved: tuple[str, ...] = ()
    waiting: int | None = None
    """Plan entries that wait for approval."""
    has_code: bool = False
    code_url: str | None = None
    commit: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    seconds: float | None = None
    report: str | None = None
    first: tuple[str, str] | None = None
    """The id and words of the finding to read first: a new one, if there is any."""
