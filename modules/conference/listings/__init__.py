"""Lists of papers, one file per kind of source."""

import re
from pathlib import Path

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import folder, manifest, pmlr, venue
from paperaudit.modules.conference.records import Source
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError

_REMOTE = re.compile(r"(pmlr|openreview):(.*)", re.IGNORECASE)


def read_source(source: str, config: Config, layout: Layout) -> Source:
    listed = _read(source, config, layout)
    if not listed.entries:
        raise InputError(f"{source} lists no papers. docs/conferences.md describes the sources.")
    if len(listed.entries) > config.limits.entries:
        raise InputError(f"{source} lists more papers than limits.entries ({config.limits.entries}). Split it.")
    return listed


def _read(source: str, config: Config, layout: Layout) -> Source:
    path, downloads = Path(source).expanduser().absolute(), layout.state / "downloads"
    if remote := _REMOTE.fullmatch(source):
        if remote[1].lower() == "openreview":
            return venue.read_venue(remote[2].strip(), config, downloads)
        return Source(pmlr.read_volume(remote[2].strip(), config, downloads))
    if (path / pmlr.POSTS).is_dir():
        return Source(pmlr.read_clone(path, config.limits, download=config.online))
    return Source(folder.read_papers(path, layout.out) if path.is_dir() else manifest.read_manifest(path))


def is_remote(source: str) -> bool:
    return _REMOTE.fullmatch(source) is not None


def rooted(source: str, base: Path) -> str:
    return source if is_remote(source) else str(base / Path(source).expanduser())
