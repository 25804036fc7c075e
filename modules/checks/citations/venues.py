"""Whether two names mean one venue."""

import re
from functools import cache

import yaml

from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.services.lookup.markup import keywords

_PREPRINT = re.compile(r"rxiv|\bcorr\b|\bssrn\b|preprint|research square|openreview", re.IGNORECASE)
# Series, publishers and side events stand for many venues, and so contradict none.
_VAGUE = re.compile(
    r"lecture notes|\bpmlr\b|proceedings of machine learning research|workshop|findings|\bpress\b|springer|curran"
    r"|^association for|submitted|to appear|under review|report|thesis"
)
_ACRONYM = re.compile(r"(?:\S+ )?\S*[A-Z]\S*[A-Z]\S*(?: \S+)?")
_FILLER = frozenset(
    "of on the and in for proceedings proc annual international int conference conf journal j symposium "  # noqa: SIM905
    "transactions trans ieee acm cvf advances pp pages vol volume".split()
)


def is_preprint(venue: str) -> bool:
    return bool(_PREPRINT.search(venue))


def venues_differ(cited: str, recorded: str) -> bool:
    """True only if the two names have nothing in common, however they are abbreviated."""
    one, other = keywords(cited), keywords(recorded)
    if not (_topic(one) and _topic(other)) or _VAGUE.search(one) or _VAGUE.search(other):
        return False
    known = known_venues(one), known_venues(other)
    if all(known):
        return not known[0] & known[1]
    if any(_ACRONYM.fullmatch(name) and not listed for name, listed in zip((cited, recorded), known, strict=True)):
        return False  # "SIGMOD" or "RecSys" cannot be worked out from the long name
    return not (_abbreviates(one, other) or _abbreviates(other, one))


def known_venues(text: str) -> set[str]:
    words = keywords(text)
    return {name for name, pattern in _patterns().items() if pattern.search(words)}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    listed = yaml.safe_load((CONFIGS / "venues.yaml").read_text(encoding="utf-8"))
    return {name: re.compile(rf"\b(?:{name}(?![a-z])|{pattern})") for name, pattern in listed.items()}


def _topic(venue: str) -> list[str]:
    return [word for word in venue.split() if word not in _FILLER and not word[0].isdigit()]


def _abbreviates(short: str, long: str) -> bool:
    """Most words of one begin words of the other, or one of them is made of the other's initials."""
    words, initials = _topic(short), "".join(word[0] for word in long.split())
    begun = sum(any(full.startswith(word) for full in _topic(long)) for word in words)
    return 2 * begun > len(words) or any(len(word) > 1 and _within(word, initials) for word in words)


def _within(letters: str, text: str) -> bool:
    rest = iter(text)
    return all(letter in rest for letter in letters)
