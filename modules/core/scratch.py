"""Scratch folders. What a killed process left is removed when the next one is made."""

import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from paperaudit.modules.core.atomic import held, sweep

_PREFIX = "paperaudit-scratch-"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Empty and private, by default under TMPDIR."""
    parent = (parent or Path(tempfile.gettempdir())).resolve()
    sweep(parent.glob(_PREFIX + "[0-9a-f]" * 16), remove_folder)
    folder = parent / f"{_PREFIX}{secrets.token_hex(8)}"
    with held(folder, partial(folder.mkdir, mode=0o700)):
        try:
            yield folder
        finally:
            remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """These follow no link, and cope with folders of any depth and mode."""
    subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True, check=False)
    subprocess.run(["rm", "-rf", folder], capture_output=True, check=False)
