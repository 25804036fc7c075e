"""Research code grows by copying. A copy of what is already shown is shown by the lines in which it differs."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from typing import NamedTuple

from paperaudit.modules.checks.code.showing.excerpts import Excerpts
from paperaudit.modules.core.records.repo import Unit

_LEAST_SHARED = 0.6
_MOST_OWNERS = 12
_AROUND = 1
_SHORTEST_GAP = 5


class Stretch(NamedTuple):
    path: str
    numbers: list[int]
    texts: list[str]


class Copies:
    def __init__(self, excerpts: Excerpts) -> None:
        self._excerpts = excerpts
        self._originals: list[Stretch] = []
        self._owners: dict[str, list[int]] = defaultdict(list)

    def add(self, unit: Unit) -> bool:
        """Show the unit, if it fits, whole or as a copy."""
        listing = self._excerpts.listing
        numbers = listing.numbers(unit.path, unit.line, unit.end_line)
        # Indentation counts: a statement that has moved out of a loop is a difference.
        stretch = Stretch(unit.path, numbers, [listing.repo.by_path[unit.path].lines[n - 1].rstrip() for n in numbers])
        if self._excerpts.has(unit.path, unit.line, unit.end_line):
            if not all(self._excerpts.shows(unit.path, number) for number in numbers):
                return True
        elif (original := self._original_of(stretch.texts)) and (copied := _copied(original, stretch)):
            return self._excerpts.add_copy(unit.path, [number for number in numbers if number not in copied], copied)
        elif not self._excerpts.add_lines(unit.path, numbers):
            return False
        for text in set(stretch.texts):
            if len(self._owners[text]) < _MOST_OWNERS:
                self._owners[text].append(len(self._originals))
        self._originals.append(stretch)
        return True

    def _original_of(self, texts: list[str]) -> Stretch | None:
        shared = Counter(owner for text in texts for owner in self._owners.get(text, ())).most_common(1)
        return next((self._originals[index] for index, count in shared if count >= _LEAST_SHARED * len(texts)), None)


def _copied(original: Stretch, copy: Stretch) -> dict[int, str]:
    """The lines of the copy that lie well inside a run that the original has too, each with that run's place."""
    copied: dict[int, str] = {}
    for there, here, size in SequenceMatcher(None, original.texts, copy.texts, autojunk=False).get_matching_blocks():
        if size - 2 * _AROUND >= _SHORTEST_GAP:
            place = (
                f"{original.path}:{original.numbers[there + _AROUND]}-{original.numbers[there + size - _AROUND - 1]}"
            )
            copied |= dict.fromkeys(copy.numbers[here + _AROUND : here + size - _AROUND], place)
    return copied
