"""Pandoc keeps no line numbers, so its words are looked up in the source."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from paperaudit.modules.inputs.paper.builder import Piece
from paperaudit.modules.inputs.paper.pandoc.knitting import Line
from paperaudit.modules.inputs.paper.pandoc.walker import WRITTEN

_WORD = re.compile(r"[^\W_]+")
_UNPRINTED = re.compile(r"<!--.*?(?:-->|\Z)|(?<=\])\([^()\s]{1,2000}\)|\{[#.][^{}]{1,500}\}|(?<!\w)@[\w:-]+", re.DOTALL)
_NEAR = 60
_TRIES = 100
_RUN = 5


class Lines:
    def __init__(self, lines: Sequence[Line]) -> None:
        text = _UNPRINTED.sub(lambda match: " " + "\n" * match[0].count("\n"), "\n".join(line.text for line in lines))
        found = [
            (word, line) for line, kept in zip(lines, text.split("\n"), strict=True) for word in _WORD.findall(kept)
        ]
        self._words, self._lines = [word for word, _ in found], [line for _, line in found]
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, word in enumerate(self._words):
            self._places[word].append(at)
        self._line = lines[0]
        self.at = 0
        """The next word. Text is sought from here on, and then from the start."""

    def placed(self, cells: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
        pieces = [piece for cell in cells for piece in cell]
        own = [_WORD.findall(piece.text) if piece.path == WRITTEN else [] for piece in pieces]
        words = [word for some in own for word in some]
        found = [self._find(words[at : at + _RUN], is_first=not at) for at in range(len(words))]
        line, done, placed = found[0] if found else self._line, 0, []
        for piece, some in zip(pieces, own, strict=True):
            line, done = found[done] if some or (piece.text == "\n" and done < len(found)) else line, done + len(some)
            placed.append(piece._replace(path=line.path, line=line.number))
        rest = iter(placed)
        return [[next(rest) for _ in cell] for cell in cells]

    def _find(self, run: list[str], is_first: bool) -> Line:
        """A block starts where its first words stand together. Within it, formulas and keys lie between words."""
        places = self._places.get(run[0], [])
        start = bisect_left(places, self.at)
        ahead = places[start : start + _TRIES]
        if ahead and not is_first and ahead[0] - self.at <= _NEAR:
            best = ahead[0]
        elif candidates := ahead + places[max(start - _TRIES, 0) : start][::-1]:
            best = max(candidates, key=lambda at: self._agreement(at, run))
            if not is_first and self._agreement(best, run) < _RUN:
                return self._line
        else:
            return self._line
        self.at, self._line = best + 1, self._lines[best]
        return self._line

    def _agreement(self, at: int, run: list[str]) -> int:
        """How many of the words follow in order, with a few others between them."""
        following = iter(self._words[at : at + 3 * _RUN])
        return sum(word in following for word in run)
