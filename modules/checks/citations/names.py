"""Whether two spellings name one person. Accents, initials and the order of the parts do not matter."""

import re
from collections.abc import Collection

from rapidfuzz.fuzz import ratio

from paperaudit.modules.core.anchors.squash import squash

_PLAIN = str.maketrans({"ø": "o", "ł": "l", "ß": "ss", "ı": "i", "đ": "d", "æ": "ae", "œ": "oe", "ð": "d"})
_PARTICLES = frozenset(("van", "von", "der", "den", "de", "del", "da", "di", "la", "jr", "iii", "and", "et", "al"))
_NO_PERSON = re.compile(
    r"\d|\b(?:et al|others|team|group|consortium|collaboration|committee|contributors|inc|anonymous|eds?|editors?)\b",
    re.IGNORECASE,
)
_SAME_WORD = 80
_SHORTEST_INEXACT = 4
_MOST_PARTS = 5


def letters_of(text: str) -> str:
    """Also without the marks that are part of a letter, as in "ø"."""
    return squash(text.lower().translate(_PLAIN))


def words_of(text: str) -> list[str]:
    words = (letters_of(word) for word in re.split(r"[\s,.;:()\[\]‐–-]+", text))
    return [word for word in words if len(word) > 1 and word not in _PARTICLES]


def family_name(name: str) -> list[str]:
    """Its parts, from "Ada King", "King, A." or "King AB"."""
    parts = name.partition(",")[0].split()
    while len(parts) > 1 and (re.fullmatch(r"(?:[A-Z]\.?-?){1,3}", parts[-1]) or not words_of(parts[-1])):
        parts.pop()
    return words_of(" ".join(parts if "," in name else parts[-1:]))


def is_person(name: str) -> bool:
    """False for organisations, and for what a parser mistook for a name."""
    return 1 < len(name.replace(",", " ").split()) <= _MOST_PARTS and not _NO_PERSON.search(name)


def named_in(name: str, words: Collection[str]) -> bool:
    parts = family_name(name)
    return not parts or any(_alike(part, word) for part in (*parts, "".join(parts)) for word in words)


def _alike(one: str, other: str) -> bool:
    if min(len(one), len(other)) < _SHORTEST_INEXACT:
        return one == other
    # A PDF often breaks a name at its accent, which leaves a piece of it.
    return one in other or other in one or ratio(one, other) >= _SAME_WORD
