"""The record of one run."""

from pydantic import Field

from paperaudit.modules.checks.reproduction.comparing.readings import Reading
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.plan import Recipe


class Run(Record):
    """What came of one approval. Paths are relative to the audit's folder."""

    failure: str | None
    log: str
    files: dict[str, str] = Field(default_factory=dict)
    """The text files that the commands wrote, and where each is kept."""
    seconds: float = 0
    sandboxed: bool = True
    pins: tuple[str, ...] = ()
    proposal: Recipe | None = None
    located: dict[str, Reading] = Field(default_factory=dict)
    """By target name: the places that the result reader pointed at."""
    given: str | None = None
    """Where the numbers that it was handed are kept."""
    script: str | None = None
    versions: tuple[str, ...] = ()
    recipe: Recipe | None = None
    """The explorer's, if that was run in place of the approved one."""
    shortened: bool = False
