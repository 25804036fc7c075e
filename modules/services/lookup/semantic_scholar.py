"""Semantic Scholar: all fields; it answers with the one closest title."""

import os
from typing import Any

import httpx

from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.client import Client
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords, plain

_FIELDS = "title,authors,year,venue,externalIds,abstract"


class SemanticScholar(Client):
    key, name, url, interval = "semantic_scholar", "Semantic Scholar", "https://api.semanticscholar.org", 1.0
    key_variable: str = "SEMANTIC_SCHOLAR_API_KEY"

    def credentials(self) -> tuple[dict[str, str], dict[str, str]]:
        key = os.environ.get(self.key_variable)
        return {}, {"x-api-key": key} if key else {}

    def identify(self, reference: Reference) -> list[Work] | None:
        return None

    def search(self, reference: Reference) -> list[Work]:
        params = {"query": keywords(reference.title), "fields": _FIELDS}
        return self.ask("/graph/v1/paper/search/match", params, _closest) or []


def _closest(response: httpx.Response) -> list[Work]:
    reply = response.json()
    return [] if reply.get("error") == "Title match not found" else [_work(item) for item in reply["data"]]


def _work(item: dict[str, Any]) -> Work:
    return Work(
        source=SemanticScholar.name,
        url=f"https://www.semanticscholar.org/paper/{item['paperId']}",
        title=plain(item["title"]),
        authors=tuple(plain(author["name"]) for author in item.get("authors") or []),
        year=item.get("year"),
        venue=plain(item.get("venue")),
        doi=(item.get("externalIds") or {}).get("DOI"),
        abstract=plain(item.get("abstract")),
    )
