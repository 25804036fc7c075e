"""A folder, archive or git URL as a Repo. Nothing in it is imported or run."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.repo import LeftOut, Repo, SourceFile
from paperaudit.modules.inputs.code.address import Address, is_archive_url, is_remote, parse_address
from paperaudit.modules.inputs.code.commands import find_commands
from paperaudit.modules.inputs.code.errors import DeadLinkError, NoCodeError
from paperaudit.modules.inputs.code.git import check_out
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES
from paperaudit.modules.inputs.code.roles import assign_roles
from paperaudit.modules.inputs.code.walk import read_folder
from paperaudit.modules.inputs.fetch.archive import is_archive, unpack
from paperaudit.modules.inputs.fetch.download import GoneError, download, public_form

_FORMS = "Give --code a folder, an archive or a git URL."


class _Origin(NamedTuple):
    folder: Path
    url: str | None = None
    commit: str | None = None
    subfolder: str = ""
    only: Path | None = None
    """A script or notebook that was given alone."""


def read_repo(source: str, limits: Limits, revision: str | None = None, subfolder: str | None = None) -> Repo:
    shown = public_form(source)
    try:
        origin = _obtain(source, shown, revision, limits)
        root = _within(origin.folder, subfolder or origin.subfolder, shown)
        files, left_out = read_folder(root, limits, origin.only)
    except OSError as error:
        raise InputError(f"{shown} cannot be read: {error.strerror}. Check the path and the free space.") from error
    left_out += _absent_submodules(files)
    if not any(file.language in CODE_LANGUAGES for file in files):
        fault = _no_code(shown, left_out, is_whole=root == origin.folder)
        if isinstance(fault, NoCodeError):
            fault.readme = "\n".join(file.text for file in files if file.path.lower().startswith("readme"))
        raise fault
    commands = find_commands(files)
    files = assign_roles(files, commands)
    return Repo(
        root=str(root),
        digest=digest(*(part for file in files for part in (file.path, file.text))),
        url=origin.url,
        commit=origin.commit,
        files=tuple(files),
        commands=tuple(commands),
        left_out=tuple(left_out),
    )


def _obtain(source: str, shown: str, revision: str | None, limits: Limits) -> _Origin:
    path = Path(os.path.realpath(os.path.expanduser(source)))  # noqa: PTH111 (never raises)
    is_url = is_remote(source) and not path.exists()
    if not source or not (is_url or path.is_dir() or path.is_file()):
        raise InputError(f"{shown or 'The empty path'} does not exist. {_FORMS}")
    if is_url and not is_archive_url(source):
        return _Origin(*check_out(parse_address(source), revision, limits))
    if revision:
        if is_url or not (path / ".git").exists():
            raise InputError(f"{shown} is not the top of a git repository. Leave --revision out.")
        checkout = check_out(Address(str(path)), revision, limits)
        return _Origin(checkout.folder, commit=checkout.commit)
    if is_url:
        try:
            return _Origin(unpack(download(source, limits.archive_mb, limits.read_seconds), limits, shown), shown)
        except GoneError as error:
            raise DeadLinkError(str(error)) from error
    if path.is_dir():
        return _Origin(path)
    return _Origin(unpack(path, limits, shown)) if is_archive(path) else _Origin(path.parent, only=path)


def _within(folder: Path, subfolder: str, shown: str) -> Path:
    parts = [part for part in re.split(r"[/\\]", subfolder) if part]
    for names in (parts, parts[1:] if parts[:1] == [folder.name] else parts):  # an archive's wrapper may be named
        inner = Path(os.path.realpath(folder.joinpath(*names)))
        if inner.is_relative_to(folder) and inner.is_dir():
            return inner
    raise InputError(f"{shown} has no folder {subfolder!r}. Give --subfolder a path inside the code.")


def _absent_submodules(files: list[SourceFile]) -> list[LeftOut]:
    listing = next((file.text for file in files if file.path == ".gitmodules"), "")
    paths = [path.strip() for path in re.findall(r"(?m)^[ \t]*path ?= ?(.+)", listing)]
    absent = [path for path in paths if not any(file.path.startswith(f"{path}/") for file in files)]
    return [LeftOut(path=path, reason="submodule") for path in absent]


def _no_code(shown: str, left_out: list[LeftOut], is_whole: bool) -> InputError:
    """A NoCodeError may be held against the authors, so it is kept for when nothing unread could be code."""
    for item in left_out:
        packed = item.path.lower().endswith((".zip", ".tar", ".tar.gz", ".tgz", ".7z", ".rar"))
        if packed or item.reason in ("submodule", "link", "unreadable", "too large", "damaged notebook"):
            reason = "archive" if packed else item.reason
            return InputError(f"{shown} holds no code that can be read; {item.path!r} is left out ({reason}). {_FORMS}")
    kind = NoCodeError if is_whole else InputError
    return kind(f"{shown} holds no code. Give --code the folder with the paper's scripts, or leave it out.")
