"""DBLP: computer science, with dependable venues."""

import re
from typing import Any

import httpx

from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.client import Client
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords, plain


class Dblp(Client):
    key, name, url, interval = "dblp", "DBLP", "https://dblp.org", 2.0

    def identify(self, reference: Reference) -> list[Work] | None:
        return None

    def search(self, reference: Reference) -> list[Work]:
        return self.ask("/search/publ/api", {"q": keywords(reference.title), "format": "json", "h": "30"}, _many) or []


def _many(response: httpx.Response) -> list[Work]:
    return [_work(hit["info"]) for hit in response.json()["result"]["hits"].get("hit", [])]


def _listed(value: Any) -> list[Any]:
    """DBLP leaves out the list around a single item."""
    return value if isinstance(value, list) else [value]


def _work(info: dict[str, Any]) -> Work:
    names = [author["text"] for author in _listed(info.get("authors", {}).get("author", []))]
    return Work(
        source=Dblp.name,
        url=info["url"],
        title=plain(info.get("title")).removesuffix("."),
        authors=tuple(re.sub(r" \d{4}$", "", plain(name)) for name in names),  # namesakes are numbered
        year=info.get("year"),
        venue=plain(", ".join(_listed(info.get("venue", [])))),
        doi=info.get("doi"),
    )
