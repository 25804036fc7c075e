"""A file at a URL that the user gave."""

import hashlib
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.fetch.cache import cached_folder, draft_folder, keep

if TYPE_CHECKING:
    import httpx

_SILENCE_SECONDS = 30
GONE = (404, 410)
_FORBIDDEN = (401, 403)
_BUSY = (406, 429)  # arXiv throttles with either
_VALIDATORS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


class GoneError(InputError):
    """The host answered that it has no such file."""


class BusyError(UnavailableError):
    """The host has had too many requests for now."""


def is_web_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def public_form(url: str) -> str:
    """The address without a user name and password, fit to be stored and shown."""
    return re.sub(r"(?i)^(https?://)[^/]*@", r"\1", url)


def download(url: str, megabytes: int, seconds: int) -> Path:
    """The file, stored under its content. It is fetched every time, since a draft at one address changes."""
    file, _ = download_unless(url, megabytes, seconds, {})
    assert file is not None
    return file


def download_unless(url: str, megabytes: int, seconds: int, same: dict[str, str]) -> tuple[Path | None, dict[str, str]]:
    """The file, and the headers with which to ask for it next time. No file if the host says that it is the same."""
    import httpx

    shown, silence = public_form(url), min(seconds, _SILENCE_SECONDS)
    try:
        with httpx.stream("GET", url, headers=same, follow_redirects=True, timeout=silence) as response:
            if same and response.status_code == httpx.codes.NOT_MODIFIED:
                return None, same
            _check_status(response.status_code, shown)
            given = {ask: response.headers[name] for name, ask in _VALIDATORS.items() if name in response.headers}
            return _store(response, shown, megabytes, time.monotonic() + seconds), given
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError) as error:
        raise InputError(f"{shown} is not a valid web address. Check its spelling.") from error
    except httpx.HTTPError as error:
        raise UnavailableError(f"{shown} could not be reached ({type(error).__name__}). Try again later.") from error


def status_of(url: str) -> int:
    """The status of a page, whose body is not read."""
    import httpx

    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=_SILENCE_SECONDS) as response:
            return response.status_code
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UnavailableError(f"{public_form(url)} could not be reached. Try again later.") from error


def _check_status(status: int, shown: str) -> None:
    if status in GONE:
        raise GoneError(f"{shown} does not exist (HTTP {status}). Check the address.")
    if status in _FORBIDDEN:
        raise InputError(f"{shown} refuses access (HTTP {status}). Download it in a browser and give the file.")
    if status in _BUSY:
        raise BusyError(f"{shown} answered HTTP {status}: too many requests. Try again later.")
    if status != 200:
        raise UnavailableError(f"{shown} answered HTTP {status}. Try again later.")


def _store(response: "httpx.Response", shown: str, megabytes: int, deadline: float) -> Path:
    name = re.sub(r"[^\w.-]", "_", response.url.path.rpartition("/")[2], flags=re.ASCII)[-100:].strip(".") or "download"
    declared = response.headers.get("content-length", "")
    hasher, size = hashlib.sha256(name.encode()), 0
    with draft_folder() as draft:
        with (draft / name).open("wb") as file:
            for chunk in response.iter_bytes():
                size += len(chunk)
                if max(size, int(declared) if declared.isdecimal() else 0) > megabytes * MB:
                    raise InputError(f"{shown} is over {megabytes} MB. Raise that limit under limits if it is meant.")
                if time.monotonic() > deadline:
                    raise UnavailableError(f"{shown} is too slow. Download it yourself, or raise limits.read_seconds.")
                hasher.update(chunk)
                file.write(chunk)
        return keep(draft, cached_folder("downloads", hasher.hexdigest())) / name
