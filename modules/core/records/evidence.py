"""Anchors: the places that a finding points at."""

from typing import Annotated, Literal

from pydantic import Field

from paperaudit.modules.core.records.base import Box, Record


class PaperEvidence(Record):
    kind: Literal["paper"] = "paper"
    page: int | None = None
    path: str | None = None
    line: int | None = None
    end_line: int | None = None
    quote: str


class CodeEvidence(Record):
    kind: Literal["code"] = "code"
    role: Literal["context"] | None = None
    """Context is shown and checked, but accuses nothing."""
    path: str
    line: int
    end_line: int
    quote: str


class RegionEvidence(Record):
    kind: Literal["region"] = "region"
    page: int
    bbox: Box


class LogEvidence(Record):
    kind: Literal["log"] = "log"
    path: str
    """Relative to the audit's folder."""
    line: int
    quote: str


class UrlEvidence(Record):
    kind: Literal["url"] = "url"
    url: str
    quote: str | None = None


Evidence = Annotated[
    PaperEvidence | CodeEvidence | RegionEvidence | LogEvidence | UrlEvidence, Field(discriminator="kind")
]
