"""Papers that are given by URL: fetched at a pace that their host accepts, and asked after for changes."""

import re
import time
from pathlib import Path
from urllib.parse import urlsplit

from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.records import Download
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.inputs.fetch.download import BusyError, download_unless, is_web_address
from paperaudit.modules.inputs.paper.reader import file_address

_PACED = {"arxiv.org": 3.0}
"""Seconds between requests, as the host's terms ask."""
_TURNS_TO_COOL_DOWN = 5
_FIXED_VERSION = re.compile(r"https?://(\w+\.)?arxiv\.org/.*\dv\d+(\.pdf)?")


def fetch(job: Job, url: str) -> tuple[Path, Download]:
    file, validators = _ask(job, url, {})
    assert file is not None
    return file, Download(content=digest(file.read_bytes()), validators=validators)


def has_changed(job: Job, url: str, known: Download | None) -> bool:
    """A host that gives no validators sends the whole file, which is then compared."""
    if known is None:
        return True
    if _FIXED_VERSION.fullmatch(url):
        return False
    file, _ = _ask(job, url, known.validators)
    return file is not None and digest(file.read_bytes()) != known.content


def require_welcome(job: Job, source: str) -> None:
    """A host that has turned this run away is not asked again by any of its workers."""
    if is_web_address(source) and _refusal(job, host := _host(source)).exists():
        raise _busy(host)


def _ask(job: Job, url: str, validators: dict[str, str]) -> tuple[Path | None, dict[str, str]]:
    host, limits = _host(url), job.config.limits
    interval = _PACED.get(host, 0)
    for pause in (0, interval * _TURNS_TO_COOL_DOWN):
        require_welcome(job, url)
        time.sleep(pause)
        if interval:
            wait_turn(job.shared, host, interval)
        try:
            return download_unless(file_address(url), limits.paper_mb, limits.read_seconds, validators)
        except BusyError:
            continue
    job.shared.mkdir(parents=True, exist_ok=True)
    _refusal(job, host).touch()
    raise _busy(host)


def _busy(host: str) -> BusyError:
    return BusyError(f"{host} allows no more downloads for now. The next run goes on.")


def _host(url: str) -> str:
    try:
        return re.sub(r"^(www|export)\.", "", urlsplit(url).hostname or "")
    except ValueError:
        return ""


def _refusal(job: Job, host: str) -> Path:
    return job.shared / f"busy-{digest(host)[:12]}"
