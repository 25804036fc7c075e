"""Lines joined into running text, which remembers where each part was printed."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.paper import Place
from paperaudit.modules.inputs.paper.pdf.boxes import rounded
from paperaudit.modules.inputs.paper.pdf.lines import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<!\S)\S+-\n\S+")
_ADDRESS = re.compile(r"https?:|www\.|\b10\.\d{4,9}/|doi\.org")
_ADDRESS_GOES_ON = re.compile(r"[a-z0-9/]\S*[/._=-]\w|//|[a-z0-9]\S*/|(?:html?|pdf|org|com)\b")
_NARROW = str.maketrans("", "", " iljtfrI.,;:()[]-'’")


class Vocabulary:
    """The paper's own spelling decides whether a hyphen at the end of a line belongs to the word."""

    def __init__(self, lines: Iterable[Line]) -> None:
        whole_words = _BROKEN.sub(" ", "\n".join(line.text for line in lines).lower())
        self._counts = Counter(_WORD.findall(whole_words))
        self._prefixes = {word.partition("-")[0] for word in self._counts if "-" in word}
        self._endings = {word.rpartition("-")[2] for word in self._counts if "-" in word}

    def keeps_hyphen(self, before: str, after: str) -> bool:
        head, tail = re.search(r"[^\W\d_]+(?:-[^\W\d_]+)*$", before[-40:]), _WORD.match(after)
        if not head or not tail or (tail[0][0].isupper() and not (head[0] + tail[0]).isupper()):
            return True
        first, second = head[0].lower().rpartition("-")[2], tail[0].lower().partition("-")[0]
        solid, hyphenated = self._counts[first + second], self._counts[f"{first}-{second}"]
        if solid or hyphenated:
            return hyphenated > solid
        if len(first) == 1 or (head[0].isupper() and tail[0].islower()):
            return True
        known = second in self._endings or second in self._counts
        return known and min(len(first), len(second)) > 3 and (first in self._prefixes or first in self._counts)


@dataclass(frozen=True)
class Joined:
    text: str
    lines: Sequence[Line]
    starts: list[int]

    def place(self, start: int, end: int) -> Place:
        covered = range(bisect_right(self.starts, start) - 1, bisect_right(self.starts, end - 1))
        page = self.lines[covered.start].page
        boxes = [self._box(at, start, end) for at in covered if self.lines[at].page == page]
        return Place(page=page, boxes=tuple(boxes))

    def _box(self, at: int, start: int, end: int) -> Box:
        line, offset = self.lines[at], self.starts[at]
        _, top, _, bottom = line.box
        return rounded((_position(line, start - offset), top, _position(line, end - offset), bottom))


def _position(line: Line, offset: int) -> float:
    """Estimated from the characters before it, of which the narrow ones count half."""
    if offset <= 0:
        return line.left
    if offset >= len(line.text) - 1:
        return line.right
    before, whole = (len(text) + len(text.translate(_NARROW)) for text in (line.text[:offset], line.text))
    return line.left + line.width * before / whole


def join(lines: Sequence[Line], vocabulary: Vocabulary) -> Joined:
    parts: list[str] = []
    starts, length = [], 0
    last_word = ""
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        last_word = line.text.rpartition(" ")[2] if " " in line.text else last_word + line.text
        text = line.text if after is None else _leading_to(line.text, last_word, after.text, vocabulary)
        if text.endswith(" "):
            last_word = ""
        starts.append(length)
        parts.append(text)
        length += len(text)
    return Joined("".join(parts), lines, starts)


def _leading_to(text: str, last_word: str, following: str, vocabulary: Vocabulary) -> str:
    """The line's text with whatever joins it to the next."""
    if _ADDRESS.search(last_word) and (text[-1] in "-_=" or (text[-1] in "/.:" and _ADDRESS_GOES_ON.match(following))):
        return text
    if text[-1] in "–—" and text[-2:-1] != " ":
        return text
    if text[-1] != "-" or text[-2:-1] == " " or re.match(r"(?:and|or) ", following):
        return text + " "
    return text if vocabulary.keeps_hyphen(text[:-1], following) else text[:-1]
