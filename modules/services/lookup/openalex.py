"""OpenAlex: all fields, with abstracts."""

import os
from typing import Any
from urllib.parse import quote

import httpx

from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.client import Client
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords, plain


class OpenAlex(Client):
    key, name, url, interval = "openalex", "OpenAlex", "https://api.openalex.org", 0.1
    key_variable: str = "OPENALEX_API_KEY"

    def credentials(self) -> tuple[dict[str, str], dict[str, str]]:
        key = os.environ.get(self.key_variable)
        return {"api_key": key} if key else {}, {}

    def identify(self, reference: Reference) -> list[Work] | None:
        # It registers no DOIs, so not having one proves nothing.
        return self.ask(f"/works/doi:{quote(reference.doi.lower())}", {}, _one) or None if reference.doi else None

    def search(self, reference: Reference) -> list[Work]:
        return self.ask("/works", {"search": keywords(reference.title), "per_page": "5"}, _many) or []


def _one(response: httpx.Response) -> list[Work]:
    return [] if response.status_code == httpx.codes.NOT_FOUND else [_work(response.json())]


def _many(response: httpx.Response) -> list[Work]:
    return [_work(item) for item in response.json()["results"]]


def _work(item: dict[str, Any]) -> Work:
    venue = (item.get("primary_location") or {}).get("source") or {}
    words = {at: word for word, places in (item.get("abstract_inverted_index") or {}).items() for at in places}
    return Work(
        source=OpenAlex.name,
        url=item.get("doi") or item["id"],
        title=plain(item.get("title")),
        authors=tuple(plain(entry["author"].get("display_name")) for entry in item.get("authorships", [])),
        year=item.get("publication_year"),
        venue="" if venue.get("type") == "repository" else plain(venue.get("display_name")),
        doi=(item.get("doi") or "").removeprefix("https://doi.org/") or None,
        abstract=" ".join(words[at] for at in sorted(words)),
        retracted=bool(item.get("is_retracted")),
    )
