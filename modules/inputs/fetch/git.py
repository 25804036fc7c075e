"""The git program, in an empty repository of our own, where it asks nothing and runs no hook or filter."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.fetch.cache import draft_folder
from paperaudit.modules.inputs.fetch.download import public_form

_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
    "fetch.unpackLimit=1",
    "fetch.recurseSubmodules=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=30",
)
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}
# Inside a pre-commit hook, git's other variables point at the user's own repository.
_INHERITED = ("GIT_SSL_", "GIT_SSH", "GIT_CONFIG_", "GIT_EXEC_PATH")
_AS_COMMITTED = "* -export-ignore -export-subst -filter -text -ident -working-tree-encoding\n"
_POLL_SECONDS = 0.25


class GitError(UnavailableError):
    """The message holds git's own words."""


class Git:
    def __init__(self, folder: Path, url: str, limits: Limits) -> None:
        self.folder, self.url, self.shown = folder, url, public_form(url)
        self._limits, self._deadline = limits, time.monotonic() + limits.read_seconds

    def run(self, *arguments: str) -> str:
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith(_INHERITED)}
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            try:
                process = subprocess.Popen(
                    ["git", "--git-dir=.", *settings, *arguments],
                    cwd=self.folder,
                    env={"GIT_SSH_COMMAND": "ssh -o BatchMode=yes"} | inherited | _ENVIRONMENT,
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                )
            except FileNotFoundError as error:
                raise InputError(f"Reading {self.shown} needs git. Install it, or give a folder.") from error
            self._wait(process)
            reply = err if process.returncode else out
            reply.seek(0)
            text = reply.read().decode(errors="replace")
        if process.returncode:
            words = " ".join(text.replace(self.url, self.shown).split())[:300]
            raise GitError(f"{self.shown} could not be fetched ({words}). Try again later, or give a folder.")
        return text

    def _wait(self, process: subprocess.Popen[bytes]) -> None:
        try:
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
                if time.monotonic() > self._deadline:
                    raise UnavailableError(f"{self.shown} is too slow. Give a clone, or raise limits.read_seconds.")
                if self._received() > self._limits.archive_mb * MB:
                    raise InputError(
                        f"{self.shown} is over {self._limits.archive_mb} MB. Give a clone, or raise limits.archive_mb."
                    )
        finally:
            process.kill()
            process.wait()

    def _received(self) -> int:
        with suppress(FileNotFoundError):  # git renames a pack when it is whole
            return sum(pack.stat().st_size for pack in self.folder.glob("objects/pack/*"))
        return 0


@contextmanager
def git_for(url: str, limits: Limits) -> Iterator[Git]:
    with draft_folder() as folder:
        git = Git(folder, url, limits)
        git.run("init", "--quiet", "--bare", "--template=")
        (folder / "info").mkdir()
        (folder / "info" / "attributes").write_text(_AS_COMMITTED)
        yield git
