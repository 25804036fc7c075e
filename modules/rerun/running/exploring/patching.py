"""The explorer's edits as a unified diff."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from paperaudit.modules.checks.reproduction.planning.tree import files_of
from paperaudit.modules.core.text import read_text

if TYPE_CHECKING:
    from paperaudit.modules.checks.reproduction.roles.explorer import Edit


class EditError(Exception):
    """The message is for the explorer."""


def patch_of(edits: Iterable["Edit"], code: Path) -> str:
    """Only a file that the run is given can be edited, and so be quoted in the patch."""
    given = {name for name in files_of(code) if not (code / name).is_symlink()}
    texts: dict[str, str] = {}
    for edit in edits:
        if (path := edit.path.removeprefix("./")) not in given:
            raise EditError(f"The repository has no file {path}.")
        text = texts[path] if path in texts else read_text(code / path)
        if not edit.old or edit.old not in text:
            raise EditError(f"{path} does not hold this text: {edit.old[:200]}")
        texts[path] = text.replace(edit.old, edit.new)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for path, text in texts.items()
        for line in difflib.unified_diff(_lines(read_text(code / path)), _lines(text), f"a/{path}", f"b/{path}", n=0)
    )


def _lines(text: str) -> list[str]:
    *whole, last = text.split("\n")
    return [f"{line}\n" for line in whole] + [last] * bool(last)
