"""One reference against one catalogue record."""

import re
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from paperaudit.modules.checks.citations.legibility import without_addresses
from paperaudit.modules.checks.citations.names import is_person, named_in, words_of
from paperaudit.modules.checks.citations.venues import is_preprint, known_venues, venues_differ
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.markup import keywords

Field = Literal["title", "authors", "year", "venue", "identifier"]
_SHORTENED = re.compile(r"\bet\.? ?al\b|\bothers\b|\bmore\b|\bu\. ?a\.|…|\. ?\. ?\.|[—–_-]{2,}", re.IGNORECASE)
_SUBTITLE = re.compile(r"[:?]\s|\s[–—-]+\s|\s[(\[]")
_NEAR_TITLE = 75
_SHORTEST_TITLE = 12
_LONG_AUTHOR_LIST = 10
_YEARS_OF_SLACK = 1


@dataclass(frozen=True)
class Comparison:
    work: Work
    same_title: bool
    similarity: float
    shares_authors: bool
    differences: dict[Field, str]
    """For each field that the record does not bear out, how, in words that follow the catalogue's name."""
    published: bool
    """Whether both sides speak of a published version."""

    @property
    def same_work(self) -> bool:
        return self.shares_authors and (self.same_title or self.similarity >= _NEAR_TITLE)

    @property
    def faults(self) -> dict[Field, str]:
        """A preprint's authors, year and venue change from version to version, and again when it is published."""
        telling = ("title",) if self.shares_authors else ("title", "authors")
        return {name: how for name, how in self.differences.items() if self.published or name in telling}


def compare(reference: Reference, work: Work) -> Comparison:
    words = set(words_of(reference.text))
    cited = [name for name in reference.authors if is_person(name)]
    recorded = {word for name in work.authors for word in words_of(name)}
    strangers = [name for name in cited if recorded and not _same_person(name, recorded, work)]
    left_out = [name for name in work.authors if not named_in(name, words)]
    shares = 2 * len(strangers) <= len(cited) if cited else len(left_out) < len(work.authors) or not work.authors
    same_title = _same_title(reference, work, shares)
    published = bool(work.venue) and not is_preprint(work.venue) and not cites_preprint(reference)
    differences: dict[Field, str] = {}
    if not same_title:
        differences["title"] = f"has the title “{work.title}”"
    if strangers:
        differences["authors"] = f"does not list {_some(strangers)} among the authors ({_some(list(work.authors))})"
    elif left_out and _claims_all_authors(reference, cited, work):
        differences["authors"] = f"also lists {_some(left_out)} among the authors"
    if _years_differ(reference, work):
        differences["year"] = f"has the year {work.year}, not {reference.year}"
    if _venue_differs(reference, work) if published else claims_venue(reference):
        differences["venue"] = f"has the venue “{work.venue}”"
    similarity = ratio(keywords(reference.title), keywords(work.title))
    return Comparison(work, same_title, similarity, shares, differences, published)


def claims_venue(reference: Reference) -> bool:
    return any(map(str.isalpha, reference.venue or "")) and not cites_preprint(reference)


def cites_preprint(reference: Reference) -> bool:
    return is_preprint(reference.venue or reference.text)


def _same_person(name: str, recorded: set[str], work: Work) -> bool:
    """Tried both ways, as either side may have put the family name first."""
    return named_in(name, recorded) or any(named_in(author, words_of(name)) for author in work.authors)


def _same_title(reference: Reference, work: Work, shares_authors: bool) -> bool:
    cited, recorded = reference.title or "", work.title
    if squash(cited) == squash(recorded) or _respelt(keywords(cited).split(), keywords(recorded).split()):
        return bool(squash(recorded))
    if not shares_authors:
        return False
    # The same authors, and a subtitle that one side leaves out or a title that the parser cut in the wrong place.
    whole = squash(recorded)
    return (
        squash(cited) in map(squash, _SUBTITLE.split(recorded))
        or whole in map(squash, _SUBTITLE.split(cited))
        or (len(whole) >= _SHORTEST_TITLE and whole in squash(reference.text))
    )


def _respelt(one: list[str], other: list[str]) -> bool:
    """Equal but for articles, British spelling, plurals and slips of one letter."""
    one, other = ([word for word in words if word not in ("a", "an", "the", "and")] for words in (one, other))
    return len(one) == len(other) and all(
        a == b or (min(len(a), len(b)) > 3 and a.isalpha() and Levenshtein.distance(a, b) == 1)
        for a, b in zip(one, other, strict=True)
    )


def _claims_all_authors(reference: Reference, cited: list[str], work: Work) -> bool:
    whole = len(cited) == len(reference.authors) and not _SHORTENED.search(reference.text)
    return whole and 0 < len(cited) < len(work.authors) <= _LONG_AUTHOR_LIST


def _years_differ(reference: Reference, work: Work) -> bool:
    if not (reference.year and work.year) or str(work.year) in without_addresses(reference):
        return False
    return abs(reference.year - work.year) > _YEARS_OF_SLACK


def _venue_differs(reference: Reference, work: Work) -> bool:
    # The parser may have taken only a part of the venue, so the rest of the entry may still vouch for it.
    rest = keywords(without_addresses(reference)).replace(keywords(reference.title), "")
    vouched = known_venues(rest) & known_venues(work.venue) or f" {keywords(work.venue)} " in f" {rest} "
    return not vouched and venues_differ(reference.venue or "", work.venue)


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (" and others" if names[4:] else "")
