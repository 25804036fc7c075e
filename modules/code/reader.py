"""A folder, archive or git URL as a Repo. Nothing in it is imported or run."""

from pathlib import Path

from paperaudit.modules.code.commands import find_commands
from paperaudit.modules.code.errors import NoCodeError
from paperaudit.modules.code.languages import CODE_LANGUAGES
from paperaudit.modules.code.roles import assign_roles
from paperaudit.modules.code.walk import read_folder
from paperaudit.modules.config.limits import Limits
from paperaudit.modules.errors import InputError
from paperaudit.modules.records.base import digest
from paperaudit.modules.records.repo import Repo


def read_repo(source: str, limits: Limits, revision: str | None = None, subfolder: str | None = None) -> Repo:
    root = Path(source).expanduser().resolve()
    if not root.is_dir():
        raise InputError(f"{source} does not exist. Give --code a folder, an archive or a git URL.")
    files, left_out = read_folder(root, limits)
    if not any(file.language in CODE_LANGUAGES for file in files):
        raise NoCodeError(f"{source} holds no code. Give --code the folder with the paper's scripts, or leave it out.")
    commands = find_commands(files)
    files = assign_roles(files, commands)
    key = digest(*(part for file in files for part in (file.path, file.text)))
    return Repo(root=str(root), digest=key, files=tuple(files), commands=tuple(commands), left_out=tuple(left_out))
