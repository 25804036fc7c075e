"""What the address of a repository says, as people copy it from a browser or a clone button."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.fetch.archive import ARCHIVE_SUFFIXES
from paperaudit.modules.inputs.fetch.download import is_web_address, public_form

_REMOTE = re.compile(r"(?i:https?|ssh|git|file)://(?!-)(?![^/]*@-).|\w[\w.-]*@\w[\w.-]*:(?!-).")
_HOSTS = re.compile(r"(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/", re.IGNORECASE)
# The owner and the name come first, and either may itself be "tree".
_PAGE = re.compile(r"(\w+://[^/]*(?:/[^/]+){2,}?)(?:/-)?/(tree|blob|commits?|releases/tag)/(.+)")


class Address(NamedTuple):
    url: str
    place: str = ""
    """A revision and perhaps a folder. Only the host knows which slash parts them."""
    names_file: bool = False


def is_remote(source: str) -> bool:
    return bool(_REMOTE.match(source) or _HOSTS.match(source))


def is_archive_url(source: str) -> bool:
    path = re.sub(r"[?#].*", "", source).lower().removesuffix("/content")
    return is_web_address(source) and path.endswith(ARCHIVE_SUFFIXES)


def parse_address(source: str) -> Address:
    if not is_remote(source) or not source.isprintable():
        raise InputError(f"{public_form(source)!r} is no git URL. Give one that starts with https://.")
    url = f"https://{source}" if _HOSTS.match(source) else source
    url = (re.sub(r"[?#].*", "", url) if is_web_address(url) else url).rstrip("/")
    page = _PAGE.fullmatch(url)
    return Address(page[1], unquote(page[3]), page[2] == "blob") if page else Address(url)
