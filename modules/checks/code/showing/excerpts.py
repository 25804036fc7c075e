"""Numbered lines of a repository, gathered up to a size."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from paperaudit.modules.checks.code.showing.boilerplate import boilerplate
from paperaudit.modules.core.records.repo import Repo, SourceFile

_LONGEST_LINE = 300
_HEADING_CHARS = 40
_GAP = "…\n"


class Listing:
    """The lines of a repository that are worth showing, worked out once for each file."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self._hidden: dict[str, set[int]] = {}

    def numbers(self, path: str, first: int = 1, last: int | None = None, verbatim: bool = False) -> list[int]:
        file, first = self.repo.by_path[path], max(first, 1)
        if path not in self._hidden:
            self._hidden[path] = boilerplate(file)
        hidden = () if verbatim else self._hidden[path]
        return [n for n, text in enumerate(file.lines[first - 1 : last], first) if text.strip() and n not in hidden]

    def line(self, path: str, number: int) -> str:
        text = self.repo.by_path[path].lines[number - 1].rstrip()
        return f"{number}|{text[:_LONGEST_LINE]}{'…' * (len(text) > _LONGEST_LINE)}\n"

    def size(self, files: Iterable[SourceFile]) -> int:
        """The characters that showing these files whole would take."""
        return sum(
            len(file.path) + _HEADING_CHARS + sum(len(self.line(file.path, n)) for n in self.numbers(file.path))
            for file in files
        )


class Excerpts:
    """Lines that `earlier` excerpts of the same request hold count as shown, and are not repeated."""

    def __init__(self, listing: Listing, room: int, earlier: "Excerpts | None" = None) -> None:
        self.listing, self.room, self.used = listing, room, 0
        self._shown: dict[str, set[int]] = defaultdict(set)
        self._earlier = earlier
        self._copies: dict[str, dict[int, str]] = defaultdict(dict)

    def add(self, path: str, first: int = 1, last: int | None = None, most: float | None = None) -> bool:
        """Show these lines if they all fit, in the room that is left and in `most`."""
        return self.add_lines(path, self.listing.numbers(path, first, last), most)

    def add_lines(self, path: str, numbers: Iterable[int], most: float | None = None, extra: int = 0) -> bool:
        new = [number for number in numbers if not self.shows(path, number)]
        size = sum(len(self.listing.line(path, number)) for number in new) + extra + len(_GAP)
        size += 0 if self._shown[path] else len(path) + _HEADING_CHARS
        if new and size > min(self.room - self.used, self.room if most is None else most):
            return False
        self._shown[path].update(new)
        self.used += size if new else 0
        return True

    def add_start(self, path: str, numbers: Iterable[int], most: float) -> int | None:
        """Show as many of these lines, from the first on, as fit. Returns the first that did not."""
        limit = self.used + most
        return next((number for number in numbers if not self.add_lines(path, [number], limit - self.used)), None)

    def add_copy(self, path: str, own: Iterable[int], copied: Mapping[int, str]) -> bool:
        """Show a copy by its own lines. Each of the others has the place of the stretch that it repeats."""
        marks = {number: f"… as in {place}\n" for number, place in copied.items()}
        if not self.add_lines(path, own, extra=sum(map(len, set(marks.values())))):
            return False
        self._copies[path] |= marks
        return True

    def shows(self, path: str, number: int) -> bool:
        return number in self._shown[path] or bool(self._earlier and self._earlier.shows(path, number))

    def has(self, path: str, first: int = 1, last: int | None = None) -> bool:
        """Whether a reader can know all these lines, as themselves or as a copy."""
        return all(self._knows(path, number) for number in self.listing.numbers(path, first, last))

    def touches(self, path: str) -> bool:
        return bool(self._shown[path] or (self._earlier and self._earlier.touches(path)))

    def text(self) -> str:
        files = (file for file in self.listing.repo.files if self._shown.get(file.path))
        return "".join(self._heading(file) + "".join(self._lines(file.path)) for file in files).strip()

    def _knows(self, path: str, number: int) -> bool:
        here = number in self._shown[path] or number in self._copies[path]
        return here or bool(self._earlier and self._earlier._knows(path, number))

    def _heading(self, file: SourceFile) -> str:
        extent = "" if self.has(file.path) else ", in part"
        return f"\n=== {file.path} ({file.role}{extent})\n"

    def _lines(self, path: str) -> list[str]:
        lines: list[str] = []
        for number in sorted({*self.listing.numbers(path), *self._shown[path]}):
            if number in self._shown[path]:
                lines.append(self.listing.line(path, number))
            elif lines[-1:] != [gap := self._copies[path].get(number, _GAP)]:
                lines.append(gap)
        return lines
