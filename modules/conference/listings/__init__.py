"""Lists of papers, one file per kind of source."""

import re
from pathlib import Path

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import folder, manifest, pmlr, venue
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError

_REMOTE = re.compile(r"(pmlr|openreview):(.*)", re.IGNORECASE)


def read_source(source: str, config: Config, layout: Layout) -> list[Entry]:
    path, downloads = Path(source).expanduser().absolute(), layout.state / "downloads"
    if remote := _REMOTE.fullmatch(source):
        reader = pmlr.read_volume if remote[1].lower() == "pmlr" else venue.read_venue
        entries = reader(remote[2].strip(), config, downloads)
    elif (path / pmlr.POSTS).is_dir():
        entries = pmlr.read_clone(path, config.limits, download=config.online)
    elif path.is_dir():
        entries = folder.read_papers(path, layout.out)
    else:
        entries = manifest.read_manifest(path)
    if not entries:
        raise InputError(f"{source} lists no papers. docs/conferences.md describes the sources.")
    if len(entries) > config.limits.entries:
        raise InputError(f"{source} lists more papers than limits.entries ({config.limits.entries}). Split it.")
    return entries


def is_remote(source: str) -> bool:
    return _REMOTE.fullmatch(source) is not None


def rooted(source: str, base: Path) -> str:
    return source if is_remote(source) else str(base / Path(source).expanduser())
