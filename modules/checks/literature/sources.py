"""Text from outside the paper that may settle a claim."""

import textwrap
from contextlib import suppress
from dataclasses import dataclass

from rapidfuzz.fuzz import partial_ratio

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.citations.compare import compare
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.catalogues import open_catalogues
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords
from paperaudit.modules.services.lookup.web import Web

_WITH_ABSTRACTS = ("openalex", "semantic_scholar", "arxiv")
_SOURCES_OF_A_KIND = 3
_PIECE = 600
_PIECES = 4
_SAME_TITLE = 92
_SHORTEST_TITLE = 20


@dataclass(frozen=True)
class Source:
    url: str
    title: str
    text: str
    year: int | None = None


class Library:
    def __init__(self, context: Context) -> None:
        self._title = squash(context.paper.title)
        self._catalogues = open_catalogues(context.config, context.shared)
        self._web = Web(context.config, context.shared)

    def sources(self, query: str, claim: str, cited: Reference | None) -> list[Source]:
        """The cited work's abstract, or else the nearest abstracts; then pages. Empty in an outage."""
        works = self._cited(cited) if cited else self._nearest(query)
        found = [Source(work.url, work.title, work.abstract, work.year) for work in works if work.abstract]
        return found[:_SOURCES_OF_A_KIND] + self._pages(query, claim)

    def _cited(self, reference: Reference) -> list[Work]:
        """The first record of the work that has an abstract."""
        for catalogue in [self._catalogues[key] for key in _WITH_ABSTRACTS if key in self._catalogues]:
            with suppress(UnavailableError):
                works = catalogue.identify(reference) or (catalogue.search(reference) if reference.title else [])
                for one in (compare(reference, work) for work in works if work.abstract):
                    if one.same_title and one.shares_authors:
                        return [one.work]
        return []

    def _nearest(self, query: str) -> list[Work]:
        """Of the catalogues, only OpenAlex searches by subject."""
        with suppress(UnavailableError):
            if openalex := self._catalogues.get("openalex"):
                works = openalex.search(Reference(text=query, title=query))
                return [work for work in works if not self._is_this_paper(work.title)]
        return []

    def _pages(self, query: str, claim: str) -> list[Source]:
        pages = []
        with suppress(UnavailableError):
            for hit in [hit for hit in self._web.search(query) if not self._is_this_paper(hit.title)]:
                with suppress(UnavailableError):
                    pages.append(Source(hit.url, hit.title, _excerpt(self._web.fetch(hit.url), f"{query} {claim}")))
                if len(pages) == _SOURCES_OF_A_KIND:
                    break
        return [page for page in pages if page.text]

    def _is_this_paper(self, title: str) -> bool:
        other = squash(title)
        if min(len(other), len(self._title)) < _SHORTEST_TITLE:
            return other == self._title
        return partial_ratio(other, self._title) >= _SAME_TITLE


def _excerpt(page: str, about: str) -> str:
    """The page's opening, which tends to date it, and the pieces that share most words with the claim."""
    pieces, wanted = textwrap.wrap(page, _PIECE, break_on_hyphens=False), set(keywords(about).split())
    ranked = sorted(range(len(pieces)), key=lambda at: (at > 0, -len(wanted & set(keywords(pieces[at]).split()))))
    kept = sorted(ranked[:_PIECES])
    return "".join((" " if at - 1 in kept else "\n[…]\n" if at else "") + pieces[at] for at in kept)
