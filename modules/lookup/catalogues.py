"""The catalogues that the configuration asks for."""

from collections.abc import Callable
from pathlib import Path

from paperaudit.modules.config.lookup import LookupConfig
from paperaudit.modules.config.root import Config
from paperaudit.modules.home import home
from paperaudit.modules.lookup.arxiv import Arxiv
from paperaudit.modules.lookup.crossref import Crossref
from paperaudit.modules.lookup.dblp import Dblp
from paperaudit.modules.lookup.interface import Catalogue
from paperaudit.modules.lookup.openalex import OpenAlex
from paperaudit.modules.lookup.semantic_scholar import SemanticScholar

_KINDS: dict[str, Callable[[LookupConfig, Path], Catalogue]] = {
    kind.key: kind for kind in (Crossref, OpenAlex, Arxiv, Dblp, SemanticScholar)
}


def open_catalogues(config: Config, shared: Path | None) -> dict[str, Catalogue]:
    """By configuration key, in the configured order. There are none unless `online` is set."""
    turns = shared or home() / "lookups"
    return {key: _KINDS[key](config.lookup, turns) for key in config.lookup.services if config.online and key in _KINDS}
