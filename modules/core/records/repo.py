"""A repository's text, read once and never run."""

from functools import cached_property
from typing import Literal

from paperaudit.modules.core.records.base import Record

FileRole = Literal["experiment", "config", "demo", "test", "vendored", "docs"]


class SourceFile(Record):
    path: str
    """Relative to the repository, with forward slashes."""
    language: str
    """python, r, julia, matlab, c, cpp, cuda, java, javascript, shell, yaml, json, toml, gin, markdown, text, ..."""
    role: FileRole
    text: str
    """Line N is physical line N of the file. In a notebook it is the decoded source on that line, or empty."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Unit(Record):
    """A function, class or chunk of a file."""

    path: str
    name: str
    kind: str
    line: int
    end_line: int


class Command(Record):
    """A shell command that the README, a Makefile or a script gives, with continuation lines joined."""

    text: str
    path: str
    line: int
    end_line: int


class LeftOut(Record):
    path: str
    reason: str


class Repo(Record):
    root: str
    """Absolute path of the folder that was read. It is never put in a prompt."""
    digest: str
    url: str | None = None
    commit: str | None = None
    files: tuple[SourceFile, ...] = ()
    commands: tuple[Command, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @cached_property
    def by_path(self) -> dict[str, SourceFile]:
        return {file.path: file for file in self.files}
