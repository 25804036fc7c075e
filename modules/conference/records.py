"""A conference's papers, and what became of each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.plan import Priority

State = Literal["audited", "pending", "failed"]


class Listed(Record):
    id: str
    title: str = ""
    authors: str = ""
    email: str = ""


class Roll(Record):
    version: int = 1
    name: str
    run: str = ""
    earlier: tuple[str, ...] = ()
    """The runs of the same command's earlier rounds of batches."""
    papers: tuple[Listed, ...]
    """Without their addresses, which may hold passwords."""


class Entry(Listed):
    paper: str
    """An absolute path or a URL."""
    supplements: tuple[str, ...] = ()
    code: str | None = None
    """Given by the user, and so always read."""
    revision: str | None = None
    link: str | None = None
    """Given by the authors, and so fetched only with `--online`, and only from a known code host."""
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
    downloads: dict[int, Download] = Field(default_factory=dict)
    """By the file's place among the paper and its supplements."""
    link: str | None = None
    """The authors' link that was fetched, or found dead."""
    head: str | None = None
    """The commit that the code's URL pointed at."""
    seconds: float = 0


class Experiment(Record):
    """A plan entry, as the desk and a gate's name show it."""

    id: str
    claim: str
    cost: str
    standing: str
    reason: str
    waits: bool
    ran: bool
    priority: Priority
    rank: tuple[int, ...]
    """The lowest is the most worth running."""


class Row(Record):
    """One paper in the index and in `papers.parquet`. The counts of a paper with no audit are unknown, not zero."""

    paper_id: str
    title: str
    state: State
    reason: str | None
    run: str = ""
    unchanged: bool = False
    errors: int | None = None
    warnings: int | None = None
    results: int | None = None
    reimplementation: int | None = None
    presentation: int | None = None
    undecided: int | None = None
    accepted: int | None = None
    new: int | None = None
    resolved: tuple[str, ...] = ()
    """The words of the findings that were checked again and found right."""
    unchecked: tuple[str, ...] = ()
    """Of those that are gone without that."""
    verdicts: tuple[str, ...] = ()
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
    experiments: tuple[Experiment, ...] = ()
    checks: dict[str, str] = Field(default_factory=dict)
    """Each one's status."""
    tokens: dict[str, dict[str, int]] = Field(default_factory=dict)
    found: tuple[tuple[str, str, str, str], ...] = ()
    """The check, rule, type and impact of each finding that stands."""
    judged: tuple[tuple[str, str, str], ...] = ()
    """The check, rule and verdict of each that was decided, in any draft."""
