"""The files of a LaTeX project. None outside its folder is read."""

import os
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB, read_text
from paperaudit.modules.inputs.code.exclusions import name_reason
from paperaudit.modules.inputs.paper.source_text import source_text
from paperaudit.modules.inputs.paper.supplements import is_supplement

_DOCUMENT = re.compile(
    r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!standalone|subfiles|beamer)", re.MULTILINE
)
_USUAL_NAMES = ("main", "paper", "ms", "manuscript", "article")
_SIDE_DOCUMENT = re.compile(r"supp|appendi|rebuttal|response|letter|cover|poster|checklist", re.IGNORECASE)


class Project:
    def __init__(self, main: Path, root: Path, limits: Limits) -> None:
        self.main, self.limits = main.resolve(), limits
        self._root = root.resolve() if self.main.is_relative_to(root.resolve()) else self.main.parent
        self.texts: dict[str, str] = {}
        """What was read, by its path from the main file's folder."""

    def find(self, name: str, suffix: str, beside: str = "") -> Path | None:
        """The file that `name` means, if it lies in the project. As on macOS and Windows, case may differ."""
        folders = dict.fromkeys(
            [self.main.parent, (self.main.parent / beside).parent if beside else self._root, self._root]
        )
        for candidate in (folder / spelling for folder in folders for spelling in (name + suffix, name)):
            path = Path(os.path.realpath(candidate))
            if path.parent.is_relative_to(self._root) and os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
                same = (other for other in sorted(path.parent.iterdir()) if other.name.lower() == path.name.lower())
                found = path if os.path.isfile(path) else next(same, None)  # noqa: PTH113
                if found and found.is_file() and not found.is_symlink() and not self._is_private(found):
                    return found
        return None

    def is_outside(self, name: str) -> bool:
        return not Path(os.path.realpath(self.main.parent / name)).is_relative_to(self._root)

    def read(self, path: Path) -> tuple[str, str]:
        """The file's name from the main file's folder, and its text."""
        name = Path(os.path.relpath(path, self.main.parent)).as_posix()
        if name not in self.texts:
            self.texts[name] = source_text(path, self.limits)
        return name, self.texts[name]

    def _is_private(self, path: Path) -> bool:
        hidden = any(part.startswith(".") for part in path.relative_to(self._root).parts)
        return hidden or (path.suffix != ".tex" and name_reason(path.name) == "secret")


def documents(paths: Iterable[Path], limits: Limits) -> list[Path]:
    """Those that are LaTeX documents by themselves."""
    sources = (
        path for path in sorted(paths) if path.suffix.lower() == ".tex" and path.is_file() and not path.is_symlink()
    )
    return [
        path for path in sources if path.stat().st_size <= limits.text_mb * MB and _DOCUMENT.search(read_text(path))
    ]


def main_file(folder: Path, shown: str, limits: Limits) -> Path:
    """The one document in a folder. Of several, the one that is plainly the paper."""
    paths = list(islice(folder.rglob("*"), limits.entries + 1))
    if len(paths) > limits.entries:
        raise InputError(f"{shown} holds over {limits.entries} files. Give the paper's main file.")
    found = documents(paths, limits)
    if not found:
        raise InputError(f"{shown} holds no .tex file with \\documentclass. Give the paper's PDF or main file.")
    ranks = {
        path: (
            bool(_SIDE_DOCUMENT.search(path.stem)) or is_supplement(path),
            len(path.parts),
            path.stem.lower() not in _USUAL_NAMES,
            not path.with_suffix(".bbl").exists(),
        )
        for path in found
    }
    best = [path for path in found if ranks[path] == min(ranks.values())]
    if len(best) > 1:
        names = ", ".join(path.relative_to(folder).as_posix() for path in best[:5])
        raise InputError(f"{shown} holds several LaTeX documents ({names}). Give the paper's main file.")
    return best[0]
