"""What a run was made from: the versions that were installed, and the repository's files that it opened."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.given import RECIPE, Given
from paperaudit.modules.core.records.plan import Recipe
from paperaudit.modules.core.redaction import masked
from paperaudit.modules.core.text import MB, read_text
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, is_literate, is_notebook, language_of
from paperaudit.modules.inputs.code.notebook import read_notebook
from paperaudit.modules.rerun.running.outputs import stamps
from paperaudit.modules.rerun.running.workspace import Workspace

_LARGEST_FILE = MB // 2
_MOST_BYTES = 10 * MB
_LARGEST_NOTEBOOK = 100 * MB


def clear_notebooks(code: Path) -> None:
    """So that no stored output can pass for a new one."""
    for name, (_, size) in stamps(code).items():
        if is_notebook(name) and size <= _LARGEST_NOTEBOOK:
            with suppress(ValueError, AttributeError, TypeError, KeyError, RecursionError):
                book = json.loads(read_text(code / name))
                for cell in (cell for sheet in book.get("worksheets", [book]) for cell in sheet["cells"]):
                    cell.get("outputs", []).clear()
                (code / name).write_bytes(json.dumps(book, indent=1, ensure_ascii=False).encode(errors="replace"))


def versions(space: Workspace) -> tuple[str, ...]:
    """From the names that the installers leave behind, so that nothing of the environment is run."""
    work = space.code.parent
    wheels = (path.stem.rsplit("-", 1) for path in work.glob("*/lib/python*/site-packages/*.dist-info"))
    builds = (path.stem.rsplit("-", 2)[:2] for path in work.glob("conda/conda-meta/*.json"))
    return tuple(
        sorted({text for parts in (*wheels, *builds) if re.fullmatch(r"[\w.+!=-]+", text := "==".join(parts))})
    )


class Watch:
    """Tells by access times which files were read. Where the file system keeps none, all count as read."""

    def __init__(self, space: Workspace, original: Path, recipe: Recipe) -> None:
        self._code, self._original, self._before = space.code, original, stamps(space.code)
        added = (line[1:] for line in recipe.patch.split("\n") if line.startswith("+"))
        self._recipe = "\n".join((*recipe.setup, *recipe.commands, *added))
        (probe := space.root / "probe").write_text("read")
        for path in (probe, *(self._code / name for name in self._before)):
            _unread(path)
        self._blind = probe.read_text() and not probe.stat().st_atime_ns

    def after_setup(self) -> None:
        """Building a package reads its README, which often repeats the paper's table."""
        for name in stamps(self._code) if "readme" not in self._recipe.lower() else ():
            if name.lower().rpartition("/")[2].startswith("readme"):
                _unread(self._code / name)

    def given(self) -> Given:
        data: dict[str, str] = {}
        code, room, now = {RECIPE: self._recipe}, _MOST_BYTES, stamps(self._code)
        for name in sorted(self._before, key=lambda name: self._before[name][1]):
            is_code = language_of(name) in CODE_LANGUAGES | {"make"} or is_literate(name)
            rewritten = name in now and now[name] != self._before[name] and not is_code
            opened = name not in now or self._blind or (self._code / name).lstat().st_atime_ns > 0
            if opened and (not rewritten or Path(name).name in self._recipe) and (text := self._text(name, room)):
                (code if is_code else data)[name] = masked(text)
                room -= len(text)
        return Given.of(code, data)

    def _text(self, name: str, room: int) -> str:
        file = self._original / name
        with suppress(OSError, ValueError, RecursionError):
            if not file.is_symlink() and (is_notebook(name) or file.stat().st_size <= min(room, _LARGEST_FILE)):
                text = read_text(file)
                return "" if "\0" in text else read_notebook(text)[1] if is_notebook(name) else text
        return ""


def _unread(path: Path) -> None:
    os.utime(path, ns=(0, path.lstat().st_mtime_ns), follow_symlinks=False)
