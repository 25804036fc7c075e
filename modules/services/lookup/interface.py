"""What every catalogue of publications offers."""

from typing import Protocol

from paperaudit.modules.core.config.lookup import Service
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.paper import Reference


class Work(Record):
    """A catalogue's record of one publication."""

    source: str
    url: str
    title: str
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    doi: str | None = None
    abstract: str = ""
    retracted: bool = False
    revised: bool = True
    """False if the catalogue says that there has been one version only."""


class Catalogue(Protocol):
    """An empty list is the catalogue's own word that it has nothing. Any other reply raises UnavailableError."""

    name: str

    @property
    def key(self) -> Service: ...

    def identify(self, reference: Reference) -> list[Work] | None:
        """By DOI or arXiv id. Empty means that the id does not exist; None, that this catalogue cannot tell."""

    def search(self, reference: Reference) -> list[Work]:
        """The nearest records, which need not be the same work."""
