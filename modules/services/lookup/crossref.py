"""Crossref: most DOIs, and the authority on retractions."""

import re
from typing import Any
from urllib.parse import quote

import httpx

from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.client import Client
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import plain

_RETRACTIONS = ("retraction", "withdrawal", "removal")
_LONGEST_QUERY = 500


class Crossref(Client):
    key, name, url, interval = "crossref", "Crossref", "https://api.crossref.org", 0.2

    def credentials(self) -> tuple[dict[str, str], dict[str, str]]:
        return {"mailto": self.config.mailto} if self.config.mailto else {}, {}

    def observe(self, response: httpx.Response) -> None:
        stated = f"{response.headers.get('x-rate-limit-limit')}/{response.headers.get('x-rate-limit-interval')}"
        if limit := re.fullmatch(r"([1-9]\d*)/(\d{1,2})s", stated):
            self.interval = max(self.interval, int(limit[2]) / int(limit[1]))

    def identify(self, reference: Reference) -> list[Work] | None:
        if not reference.doi:
            return None
        path = f"/works/{quote(reference.doi.lower(), safe='')}"
        return self.ask(path, {}, _one) or self.ask(f"{path}/agency", {}, _elsewhere)

    def search(self, reference: Reference) -> list[Work]:
        return self.ask("/works", {"query.bibliographic": reference.text[:_LONGEST_QUERY], "rows": "3"}, _many) or []


def _absent(response: httpx.Response) -> bool:
    """Crossref's own 404 is plain text; a gateway's is a page."""
    return response.status_code == httpx.codes.NOT_FOUND and response.text.lower().startswith("resource not found")


def _one(response: httpx.Response) -> list[Work]:
    return [] if _absent(response) else [_work(response.json()["message"])]


def _elsewhere(response: httpx.Response) -> list[Work] | None:
    """A DOI of another registrar exists, though Crossref cannot say what it names."""
    if _absent(response):
        return []
    if "agency" not in response.json()["message"]:
        raise ValueError("no agency")
    return None


def _many(response: httpx.Response) -> list[Work]:
    return [_work(item) for item in response.json()["message"]["items"]]


def _work(item: dict[str, Any]) -> Work:
    authors = [author for author in item.get("author", []) if "family" in author]
    issued = item.get("published-print") or item.get("issued") or {}
    return Work(
        source=Crossref.name,
        url=f"https://doi.org/{quote(item['DOI'])}",
        title=plain(": ".join(item.get("title", [])[:1] + item.get("subtitle", [])[:1])),
        authors=tuple(plain(f"{author.get('given', '')} {author['family']}") for author in authors),
        year=next(iter(issued.get("date-parts", [[]])[0]), None),
        venue=plain(", ".join(item.get("container-title", []))),
        doi=item["DOI"],
        abstract=plain(item.get("abstract")),
        retracted=any(update.get("type") in _RETRACTIONS for update in item.get("updated-by", [])),
    )
