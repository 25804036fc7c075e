"""The Pandoc program, which may open no file and no address."""

import json
import subprocess
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError

Node = dict[str, Any]
"""An element of Pandoc's syntax tree: its type `t` and its content `c`."""

_OUT_OF_MEMORY = 251


class UnparsedError(InputError):
    """Pandoc does not take the text for the format."""


class Pandoc:
    """All calls for one paper share `limits.read_seconds`."""

    def __init__(self, paper: Path, limits: Limits) -> None:
        self._paper, self._limits = paper, limits
        self._deadline = time.monotonic() + limits.read_seconds
        self._answers: dict[tuple[bytes, str, str], str] = {}

    def tree(self, source: bytes, form: str) -> Node:
        tree: Node = json.loads(self.convert(source, form, "json"))
        return tree

    def convert(self, source: bytes, form: str, to: str) -> str:
        if (source, form, to) not in self._answers:
            self._answers[source, form, to] = self._run(source, f"--from={form}", f"--to={to}")
        return self._answers[source, form, to]

    def _run(self, source: bytes, *options: str) -> str:
        memory = ["+RTS", f"-M{self._limits.memory_mb // 2 + 1}m", "-RTS"]
        command = [str(_program()), *memory, "--sandbox", "--quiet", "--track-changes=accept", *options]
        try:
            left = self._deadline - time.monotonic()
            done = subprocess.run(command, input=source, capture_output=True, timeout=left, check=False)
        except subprocess.TimeoutExpired as error:
            raise InputError(f"{self._paper} takes too long. Give the PDF, or raise limits.read_seconds.") from error
        if done.returncode == _OUT_OF_MEMORY:
            raise InputError(f"{self._paper} needs too much memory. Give the PDF, or raise limits.memory_mb.")
        if done.returncode:
            cause = " ".join(done.stderr.decode(errors="replace").split())[:200].rstrip(".")
            raise UnparsedError(f"{self._paper} cannot be read: {cause}. Correct that, or give the PDF.")
        return done.stdout.decode()


def _program() -> Path:
    """The one that pypandoc-binary ships, so that another version on the PATH changes no result."""
    spec = find_spec("pypandoc")
    assert spec and spec.origin, "pypandoc-binary is a dependency"
    return Path(spec.origin).with_name("files") / "pandoc"
