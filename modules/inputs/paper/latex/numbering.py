"""Counters, labels and what a reference to a label prints."""

import re
from collections import Counter
from typing import NamedTuple

_WITHIN = {
    "section": "chapter",
    "subsection": "section",
    "subsubsection": "subsection",
    "subfigure": "figure",
    "subtable": "table",
}
_ROMAN = ((100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"))
_PLACEHOLDER = re.compile(r"<(\w+) (\w+)>")
_LARGEST = 999


class Target(NamedTuple):
    kind: str
    """As a reference names it: "Section", "Figure", "Lemma"."""
    number: str


class Numbering:
    """A format is text with placeholders: `<Alph section>` is a counter, and `<the section>` another format."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.within = dict(_WITHIN)
        self.formats = {
            "subsection": "<the section>.<arabic subsection>",
            "subsubsection": "<the subsection>.<arabic subsubsection>",
            "subfigure": "<alph subfigure>",
            "subtable": "<alph subtable>",
        }

    def step(self, counter: str) -> str:
        self.counts[counter] += 1
        reset = {counter}
        for _ in range(3):
            reset = {inner for inner, outer in self.within.items() if outer in reset}
            for inner in reset - {counter}:
                self.counts[inner] = 0
        return self.printed(counter)

    def number_within(self, counter: str, outer: str) -> None:
        self.within[counter] = outer
        self.formats[counter] = f"<the {outer}>.<arabic {counter}>"

    def printed(self, counter: str, depth: int = 4) -> str:
        def filled(match: re.Match[str]) -> str:
            if match[1] == "the":
                return self.printed(match[2], depth - 1) if depth else ""
            return numeral(match[1], self.counts[match[2]])

        return _PLACEHOLDER.sub(filled, self.formats.get(counter, f"<arabic {counter}>")[:80])


def numeral(style: str, value: int) -> str:
    if style == "arabic" or not 0 < value <= _LARGEST:
        return str(value)
    text = ""
    if style.lower() == "alph":
        text = chr(ord("A") + (value - 1) % 26)
    else:
        for worth, letters in _ROMAN:
            count, value = divmod(value, worth)
            text += letters * count
    return text if style[0].isupper() else text.lower()
