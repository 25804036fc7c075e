"""The files that a run is given: all of the repository but its secrets, history and installed packages."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.inputs.code.exclusions import folder_reason, is_tool_folder, name_reason


def files_of(root: Path) -> Iterator[str]:
    """Regular files and links, in a fixed order. No link is followed."""
    pending = [root]
    while pending:
        for path in sorted(pending.pop().iterdir()):
            if is_tool_folder(path.name):
                continue
            if path.is_symlink() or path.is_file():
                if name_reason(path.name) != "secret":
                    yield path.relative_to(root).as_posix()
            elif path.is_dir() and not _left_out(path):
                pending.append(path)


def code_hash(root: Path) -> str:
    return digest(*(part for name in files_of(root) for part in (os.fsencode(name), _content(root / name))))


def size_of(root: Path) -> int:
    return sum((root / name).lstat().st_size for name in files_of(root))


def copy_code(root: Path, copy: Path) -> None:
    copy.mkdir()
    for name in files_of(root):
        (target := copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(root / name, target, follow_symlinks=False)
        if not target.is_symlink():
            target.chmod(target.stat().st_mode & 0o777 | 0o600)


def _left_out(folder: Path) -> bool:
    ours = folder.resolve() == home().resolve()
    return ours or (folder_reason(folder) is not None and not (folder / "activate.R").exists())


def _content(path: Path) -> bytes:
    if path.is_symlink():
        return b"link to " + os.fsencode(path.readlink())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
