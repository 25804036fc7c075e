"""Web search, and the pages that it finds."""

import re
from pathlib import Path

from pydantic import TypeAdapter

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.home import home
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.services.lookup.cache import cached
from paperaudit.modules.services.lookup.page import read_page

_INTERVAL = 2.0
_MOST_HITS = 5
_ENGINES = ("duckduckgo", "mojeek")
_ARXIV_PDF = re.compile(r"^(https?://(?:www\.)?arxiv\.org)/pdf/(.+?)(?:\.pdf)?$")


class Hit(Record):
    url: str
    title: str
    snippet: str


_HITS = TypeAdapter(list[Hit])
_TEXT = TypeAdapter(str)


class Web:
    """Both methods raise UnavailableError, and send nothing unless `online` is set."""

    def __init__(self, config: Config, shared: Path | None) -> None:
        self._config = config.lookup
        self._allowed = config.online and "web" in config.lookup.services
        self._turns = shared or home() / "lookups"

    def search(self, query: str) -> list[Hit]:
        """Never empty: ddgs reports being blocked and finding nothing alike, so both count as an outage."""
        self._require_permission()
        return cached(("web search", query), _HITS, self._config.cache_days, lambda: self._search(query))

    def fetch(self, url: str) -> str:
        """A page's text. PDFs are not read; for one on arXiv, its abstract page is."""
        self._require_permission()
        url = _ARXIV_PDF.sub(r"\1/abs/\2", url)
        seconds = self._config.timeout_seconds
        return cached(("web page", url), _TEXT, self._config.cache_days, lambda: read_page(url, seconds))

    def _require_permission(self) -> None:
        if not self._allowed:
            raise UnavailableError("web lookups are switched off")

    def _search(self, query: str) -> list[Hit]:
        from ddgs import DDGS
        from ddgs.engines import ENGINES
        from ddgs.exceptions import DDGSException

        # Given no engine that it still has, ddgs would ask all the others.
        if not (engines := ",".join(name for name in _ENGINES if name in ENGINES["text"])):
            raise UnavailableError("this release of ddgs has none of our search engines")
        wait_turn(self._turns, "web", _INTERVAL)
        try:
            search = DDGS(timeout=max(round(self._config.timeout_seconds), 1))
            found = search.text(query, backend=engines, max_results=_MOST_HITS)
        except DDGSException as error:
            raise UnavailableError("web search was blocked or found nothing") from error
        hits = [
            Hit(url=hit["href"], title=hit.get("title", ""), snippet=hit.get("body", ""))
            for hit in found
            if hit.get("href", "").startswith(("http://", "https://"))
        ]
        if not hits:
            raise UnavailableError("web search was blocked or found nothing")
        return hits
