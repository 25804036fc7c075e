"""arXiv: preprints."""

import re
from xml.etree import ElementTree

import httpx

from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.client import Client
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords, plain

_ATOM = {"": "http://www.w3.org/2005/Atom"}
_ID = re.compile(r"\d{4}\.\d{4,5}|[a-z-]+/\d{7}")
_DOI_PREFIX = "10.48550/arxiv."


def arxiv_id(reference: Reference) -> str | None:
    """Without its version. It may stand inside a DOI."""
    doi = (reference.doi or "").lower()
    found = _ID.match(reference.arxiv or (doi.removeprefix(_DOI_PREFIX) if doi.startswith(_DOI_PREFIX) else ""))
    return found[0] if found else None


class Arxiv(Client):
    key, name, url, interval = "arxiv", "arXiv", "https://export.arxiv.org", 3.0

    def identify(self, reference: Reference) -> list[Work] | None:
        wanted = arxiv_id(reference)
        # A feed is sometimes empty by mistake, so an empty one does not prove that the id is wrong.
        return self.ask("/api/query", {"id_list": wanted}, _feed) or None if wanted else None

    def search(self, reference: Reference) -> list[Work]:
        query = f'ti:"{keywords(reference.title)}"'
        return self.ask("/api/query", {"search_query": query, "max_results": "5"}, _feed) or []


def _feed(response: httpx.Response) -> list[Work]:
    feed = ElementTree.fromstring(response.content)
    if feed.tag != f"{{{_ATOM['']}}}feed":
        raise ValueError("not a feed")
    return [_work(entry) for entry in feed.findall("entry", _ATOM)]


def _work(entry: ElementTree.Element) -> Work:
    # An error comes as a feed with one entry, whose id is no abstract page.
    _, identifier = entry.findtext("id", "", _ATOM).split("/abs/")
    return Work(
        source=Arxiv.name,
        url=f"https://arxiv.org/abs/{identifier}",
        title=plain(entry.findtext("title", "", _ATOM)),
        authors=tuple(plain(name.text) for name in entry.findall("author/name", _ATOM)),
        year=int(entry.findtext("published", "", _ATOM)[:4]),
        abstract=plain(entry.findtext("summary", "", _ATOM)),
        revised=not identifier.endswith("v1"),
    )
