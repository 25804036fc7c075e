"""Numbered lines of a repository, gathered up to a size."""

from collections import defaultdict
from collections.abc import Iterable

from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.services.lm.fitting import packed

_LONGEST_LINE = 300
_HEADING_CHARS = 40


class Excerpts:
    def __init__(self, repo: Repo, room: int) -> None:
        self._repo, self.room, self.used = repo, room, 0
        self._shown: dict[str, set[int]] = defaultdict(set)

    def add(self, path: str, first: int = 1, last: int | None = None, most: float | None = None) -> bool:
        """Show these lines if they all fit, in the room that is left and in `most`."""
        file, shown = self._repo.by_path[path], self._shown[path]
        new = [number for number in _filled(file, first, last) if number not in shown]
        size = sum(len(_line(file, number)) for number in new) + (0 if shown else len(path) + _HEADING_CHARS)
        if new and size > min(self.room - self.used, self.room if most is None else most):
            return False
        shown.update(new)
        self.used += size if new else 0
        return True

    def add_start(self, path: str, first: int, last: int | None, most: float) -> None:
        """Show as many of these lines, from the first on, as fit."""
        limit = self.used + most
        for number in _filled(self._repo.by_path[path], first, last):
            if not self.add(path, number, number, limit - self.used):
                break

    def has(self, path: str, first: int = 1, last: int | None = None) -> bool:
        return self._shown[path].issuperset(_filled(self._repo.by_path[path], first, last))

    def touches(self, path: str) -> bool:
        return bool(self._shown[path])

    def text(self) -> str:
        return "".join(self._heading(file) + "".join(self._lines(file)) for file in self._files()).strip()

    def parts(self, room: int) -> list[str]:
        """The same text in pieces that each fit a smaller room."""
        blocks = [
            self._heading(file) + "".join(lines)
            for file in self._files()
            for lines in packed(self._lines(file), len, room - len(self._heading(file)))
        ]
        return ["".join(group).strip() for group in packed(blocks, len, room)]

    def _files(self) -> list[SourceFile]:
        return [file for file in self._repo.files if self._shown.get(file.path)]

    def _heading(self, file: SourceFile) -> str:
        extent = "" if self.has(file.path) else ", in part"
        return f"\n=== {file.path} ({file.role}{extent})\n"

    def _lines(self, file: SourceFile) -> list[str]:
        lines: list[str] = []
        for number in _filled(file, 1, None):
            if number in self._shown[file.path]:
                lines.append(_line(file, number))
            elif lines[-1:] != ["…\n"]:
                lines.append("…\n")
        return lines


def size_of(files: Iterable[SourceFile]) -> int:
    """The characters that showing these files whole would take."""
    return sum(
        len(file.path) + _HEADING_CHARS + sum(len(_line(file, number)) for number in _filled(file, 1, None))
        for file in files
    )


def _filled(file: SourceFile, first: int, last: int | None) -> list[int]:
    first = max(first, 1)
    return [number for number, text in enumerate(file.lines[first - 1 : last], first) if text.strip()]


def _line(file: SourceFile, number: int) -> str:
    text = file.lines[number - 1].rstrip()
    return f"{number}|{text[:_LONGEST_LINE]}{'…' * (len(text) > _LONGEST_LINE)}\n"
