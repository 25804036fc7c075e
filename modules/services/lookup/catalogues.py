"""The catalogues that the configuration asks for."""

from collections.abc import Callable
from pathlib import Path

from paperaudit.modules.core.config.lookup import LookupConfig
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.home import home
from paperaudit.modules.services.lookup.arxiv import Arxiv
from paperaudit.modules.services.lookup.crossref import Crossref
from paperaudit.modules.services.lookup.dblp import Dblp
from paperaudit.modules.services.lookup.interface import Catalogue
from paperaudit.modules.services.lookup.openalex import OpenAlex
from paperaudit.modules.services.lookup.semantic_scholar import SemanticScholar

_KINDS: dict[str, Callable[[LookupConfig, Path], Catalogue]] = {
    kind.key: kind for kind in (Crossref, OpenAlex, Arxiv, Dblp, SemanticScholar)
}


def open_catalogues(config: Config, shared: Path | None) -> dict[str, Catalogue]:
    """By configuration key, in the configured order. There are none unless `online` is set."""
    turns = shared or home() / "lookups"
    return {key: _KINDS[key](config.lookup, turns) for key in config.lookup.services if config.online and key in _KINDS}
