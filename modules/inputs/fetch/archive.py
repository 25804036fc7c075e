"""Zip and tar archives, unpacked once. Only plain files come out, and only into the archive's own folder."""

import gzip
import hashlib
import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.fetch.cache import cached_folder, draft_folder, keep

ARCHIVE_SUFFIXES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_GZIP = b"\x1f\x8b"
_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", _GZIP, b"BZh", b"\xfd7zXZ")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, ValueError)
_CLASH = (FileExistsError, NotADirectoryError, IsADirectoryError)


class _Entry(NamedTuple):
    name: str
    size: int
    mode: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a folder, link or device."""


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(262)
    return head.startswith(_SIGNATURES) or head.endswith(b"ustar") or path.name.lower().endswith(ARCHIVE_SUFFIXES)


def unpack(archive: Path, limits: Limits, shown: str) -> Path:
    """The folder with the archive's files. One folder that wraps them all is stepped into."""
    if archive.stat().st_size > limits.archive_mb * MB:
        raise _too_large(shown, limits)
    with archive.open("rb") as file:
        folder = cached_folder("archives", hashlib.file_digest(file, "sha256").hexdigest())
    if not folder.is_dir():
        with draft_folder() as draft:
            extract(archive, draft, limits, shown)
            keep(draft, folder)
    inside = [path for path in folder.iterdir() if path.name not in ("__MACOSX", ".DS_Store")]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder


def extract(archive: Path, folder: Path, limits: Limits, shown: str) -> None:
    try:
        _extract(archive, folder, limits, shown)
    except (*_DAMAGE, *_CLASH, RuntimeError) as error:  # zipfile's word for a password or an unknown method
        raise InputError(f"{shown} is damaged, encrypted or no archive. Unpack it and give the folder.") from error


def _extract(archive: Path, folder: Path, limits: Limits, shown: str) -> None:
    with archive.open("rb") as file:
        head = file.read(2)
    if head == b"PK":
        with zipfile.ZipFile(archive) as zipped:
            _write(_checked(_zip_entries(zipped), shown, limits), folder)
    elif head != _GZIP or tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            entries = (_Entry(m.name, m.size, m.mode, partial(tar.extractfile, m) if m.isfile() else None) for m in tar)
            _write(_checked(entries, shown, limits), folder)
    else:  # arXiv serves a source of one file gzipped, without tar
        with gzip.open(archive) as single:
            content = single.read(limits.text_mb * MB + 1)
        if len(content) > limits.text_mb * MB:
            raise InputError(f"{shown} unpacks to over {limits.text_mb} MB. Raise limits.text_mb if that is meant.")
        (folder / "main.tex").write_bytes(content)


def _zip_entries(zipped: zipfile.ZipFile) -> Iterator[_Entry]:
    for info in zipped.infolist():
        mode = info.external_attr >> 16
        is_file = not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(mode)
        yield _Entry(info.filename, info.file_size, mode, partial(zipped.open, info) if is_file else None)


def _checked(entries: Iterable[_Entry], shown: str, limits: Limits) -> list[_Entry]:
    """All headers are checked before anything is written."""
    checked: list[_Entry] = []
    size = 0
    for entry in entries:
        path = PurePosixPath(entry.name.replace("\\", "/"))
        size += entry.size
        if path.is_absolute() or ".." in path.parts:
            raise InputError(f"{shown} has an entry outside its folder, {entry.name[:80]!r}. Pack it again.")
        if size > limits.archive_mb * MB:
            raise _too_large(shown, limits)
        if len(checked) == limits.entries:
            raise InputError(f"{shown} has over {limits.entries} entries. Leave data out, or raise limits.entries.")
        if len(path.parts) > limits.nesting:
            raise InputError(f"{shown} is nested too deeply. Pack it again, or raise limits.nesting.")
        # A packed .git could hold hooks and settings that git obeys when someone runs it there.
        is_git = ".git" in (part.lower() for part in path.parts)
        checked.append(entry._replace(name=str(path), open=None if is_git else entry.open))
    return checked


def _write(entries: list[_Entry], folder: Path) -> None:
    for entry in entries:
        if entry.open and (content := entry.open()):
            target = folder / entry.name
            target.parent.mkdir(parents=True, exist_ok=True)
            with content, target.open("wb") as file:
                shutil.copyfileobj(content, file)
            target.chmod(0o755 if entry.mode & stat.S_IXUSR else 0o644)


def _too_large(shown: str, limits: Limits) -> InputError:
    return InputError(f"{shown} unpacks to over {limits.archive_mb} MB. Leave data out, or raise limits.archive_mb.")
