"""What the catalogues say about one reference."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from paperaudit.modules.checks.citations.compare import Comparison, Field, cites_preprint, claims_venue, compare
from paperaudit.modules.checks.citations.legibility import is_complete
from paperaudit.modules.checks.citations.venues import known_venues
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.config.lookup import Service
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.services.lookup.arxiv import arxiv_id
from paperaudit.modules.services.lookup.interface import Catalogue, Work
from paperaudit.modules.services.lookup.web import Web

Outcome = Literal["verified", "wrong_metadata", "retracted", "not_found", "unavailable"]
_MOST_SEARCHES = 3
_WITNESSES = 2
_MOST_CANDIDATES = 4
_FEWEST_TITLE_WORDS = 4
_WORTH_A_LOOK = 60
_NOT_COMPUTING = {"pnas"}
_UNCATALOGUED = re.compile(
    r"\b(?:personal communication|unpublished|in preparation|under review|submitted|in press|forthcoming|anonymous"
    r"|thesis|dissertation|tech(?:nical|\.) rep(?:ort)?|blog|github|accessed|retrieved|software|package|manual)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Lookup:
    reference: Reference
    outcome: Outcome
    work: Work | None = None
    faults: Mapping[Field, str] = field(default_factory=dict)
    reason: str = ""
    """For `not_found`, who answered; for `unavailable`, why nothing can be said."""
    outages: tuple[str, ...] = ()
    """Of the catalogues that were searched in vain."""
    candidates: tuple[Comparison, ...] = ()
    """Set when the lookup is ambiguous: the records that may be this work."""


@dataclass
class _Replies:
    identified: Comparison | None = None
    unregistered: bool = False
    found: list[Comparison] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    witnessed: bool = False
    """Whether a catalogue that lists works of this kind has answered."""


class Matcher:
    def __init__(self, catalogues: Mapping[str, Catalogue], web: Web) -> None:
        self._catalogues, self._web = catalogues, web

    def look_up(self, reference: Reference) -> Lookup:
        replies = _Replies()
        self._identify(reference, replies)
        named = replies.identified
        if named and (named.same_title or named.same_work):
            return self._with_retraction(self._by_identifier(reference, named))
        if not reference.title:
            return Lookup(reference, "unavailable", reason="its title could not be read")
        self._search(reference, replies)
        lookup = _by_title(reference, replies)
        if lookup.outcome == "not_found" and self._on_the_web(reference):
            lookup = Lookup(reference, "unavailable", reason="it is on the web, but in no catalogue")
        return replace(self._with_retraction(_with_identifier(lookup, replies)), outages=tuple(replies.failures))

    def _preferring(self, key: str | None) -> list[Catalogue]:
        return [self._catalogues[name] for name in sorted(self._catalogues, key=lambda name: name != key)]

    def _identify(self, reference: Reference, replies: _Replies) -> None:
        in_doi = arxiv_id(reference.model_copy(update={"arxiv": None}))
        for catalogue in self._preferring("arxiv" if in_doi else "crossref"):
            with suppress(UnavailableError):
                works = catalogue.identify(reference)
                if works and works[0].title:
                    replies.identified, replies.unregistered = compare(reference, works[0]), False
                    return
                replies.unregistered |= works == []

    def _by_identifier(self, reference: Reference, named: Comparison) -> Lookup:
        faults = named.faults
        # A preprint may be renamed by its next version, or when it is published.
        renamed = not named.work.venue and named.shares_authors and (named.work.revised or claims_venue(reference))
        if renamed or not reference.title:
            faults.pop("title", None)
        if not named.published and self._predates_every_version(reference, named):
            faults["year"] = named.differences["year"]
        return Lookup(reference, "wrong_metadata" if faults else "verified", named.work, faults)

    def _predates_every_version(self, reference: Reference, preprint: Comparison) -> bool:
        """Old papers are sometimes posted as preprints years later, so the earlier version is searched for."""
        earlier = "year" in preprint.differences and (reference.year or 0) < (preprint.work.year or 0)
        if not (earlier and reference.title):
            return False
        replies = _Replies()
        self._search(reference, replies)
        later = all("year" in one.differences for one in replies.found if one.same_work)
        return later and len(replies.answered) >= _WITNESSES

    def _search(self, reference: Reference, replies: _Replies) -> None:
        """A record that disagrees may be a reprint or another version, so only one that agrees ends the search."""
        for catalogue in self._preferring("arxiv" if cites_preprint(reference) else None):
            try:
                replies.found += [compare(reference, work) for work in catalogue.search(reference)]
                replies.answered.append(catalogue.name)
                replies.witnessed |= _lists(catalogue.key, reference)
            except UnavailableError as error:
                replies.failures.append(str(error))
            settled = any(one.same_work and not one.faults and "venue" not in one.differences for one in replies.found)
            if settled or (len(replies.answered) >= _MOST_SEARCHES and replies.witnessed):
                return

    def _on_the_web(self, reference: Reference) -> bool:
        with suppress(UnavailableError):
            hits = self._web.search(f'"{reference.title}"')
            return any(squash(reference.title or "") in squash(hit.title + hit.snippet) for hit in hits)
        return False

    def _with_retraction(self, lookup: Lookup) -> Lookup:
        work = lookup.work
        if work is None or lookup.outcome not in ("verified", "wrong_metadata"):
            return lookup
        if work.doi and (crossref := self._catalogues.get("crossref")) and work.source != crossref.name:
            with suppress(UnavailableError):  # Crossref tells a retraction from a correction, so its word is last
                work = (crossref.identify(Reference(text="", doi=work.doi)) or [work])[0]
        return Lookup(lookup.reference, "retracted", work) if work.retracted else lookup


def _by_title(reference: Reference, replies: _Replies) -> Lookup:
    ranked = sorted(replies.found, key=lambda one: (not one.same_work, len(one.differences), -one.similarity))
    versions = _versions(reference, ranked)
    near = tuple(one for one in ranked if one in versions or one.similarity >= _WORTH_A_LOOK)[:_MOST_CANDIDATES]
    accuser = next((one for one in versions if one.faults), None)
    if accuser and (faults := _confirmed_faults(accuser, versions)):
        doubtful = not (accuser.same_title and accuser.shares_authors)
        return Lookup(reference, "wrong_metadata", accuser.work, faults, candidates=near if doubtful else ())
    if agreeing := next((one for one in versions if one.same_work and not one.faults), None):
        return Lookup(reference, "verified", agreeing.work)
    if len(replies.answered) < _WITNESSES:
        return Lookup(reference, "unavailable", reason="; ".join(replies.failures) or "fewer than two catalogues")
    if any(one.same_title for one in ranked):
        return Lookup(reference, "unavailable", reason="the records of it are inconclusive", candidates=near)
    if not (_should_be_catalogued(reference) or _is_at_a_known_venue(reference)):
        return Lookup(reference, "unavailable", reason="catalogues do not list works of its kind")
    if not replies.witnessed:
        return Lookup(reference, "unavailable", reason="no catalogue that lists works of its kind answered")
    return Lookup(reference, "not_found", reason=", ".join(replies.answered), candidates=near)


def _lists(service: Service, reference: Reference) -> bool:
    """Whether this catalogue's silence means anything. Crossref, for one, knows no work that lacks a DOI."""
    match service:
        case "arxiv":
            return cites_preprint(reference) and "arxiv" in reference.text.lower()
        case "crossref":
            return bool(reference.doi) and not cites_preprint(reference)
        case "dblp":
            return bool(known_venues(reference.venue or "") - _NOT_COMPUTING)
    return True


def _versions(reference: Reference, ranked: list[Comparison]) -> list[Comparison]:
    """The records with the best claim to be the cited work."""
    same_work = [one for one in ranked if one.same_work]
    # A short title is easily shared by unrelated works.
    namesakes = [one for one in ranked if one.same_title and _should_be_catalogued(reference)]
    return [one for one in same_work if one.same_title] or same_work or namesakes


def _confirmed_faults(accuser: Comparison, versions: list[Comparison]) -> dict[Field, str]:
    """Catalogues have slips of their own, so a fault needs two of them, and no version that is free of it."""
    confirmed = {
        name: how
        for name, how in accuser.faults.items()
        if all(name in one.differences for one in versions)
        and len({one.work.source for one in versions if name in one.faults}) >= _WITNESSES
    }
    if "year" in accuser.faults and "year" not in confirmed:
        confirmed.pop("venue", None)  # the work was out in the cited year, so the accuser is a later version
    return confirmed


def _with_identifier(lookup: Lookup, replies: _Replies) -> Lookup:
    """Adds the fault of an identifier that names another work, or none."""
    reference, named, work = lookup.reference, replies.identified, lookup.work
    if work is None or (work.doi and reference.doi and _cut_or_run_on(reference.doi, work.doi)):
        return lookup
    # Shared authors suggest a renamed preprint; a title inside the entry, the book that holds the chapter.
    if named and not named.shares_authors and squash(named.work.title) not in squash(reference.text):
        fault = f"finds the work, but its identifier leads to “{named.work.title}”"
    elif replies.unregistered:
        fault = f"finds the work, but the DOI {reference.doi} is not registered"
    else:
        return lookup
    return replace(lookup, outcome="wrong_metadata", faults={**lookup.faults, "identifier": fault})


def _cut_or_run_on(cited: str, recorded: str) -> bool:
    """What a line break in a PDF does to a DOI."""
    return squash(cited).startswith(squash(recorded)) or squash(recorded).startswith(squash(cited))


def _is_at_a_known_venue(reference: Reference) -> bool:
    """However short its title, a paper at one of these venues is in the catalogues."""
    listed = known_venues(reference.venue or "") and "workshop" not in reference.text.lower()
    return bool(listed) and is_complete(reference) and not _UNCATALOGUED.search(reference.text)


def _should_be_catalogued(reference: Reference) -> bool:
    title = reference.title or ""
    web_page = reference.url and not (reference.venue or reference.doi or reference.arxiv)
    informal = web_page or _UNCATALOGUED.search(reference.text.replace(title, ""))
    return is_complete(reference) and len(title.split()) >= _FEWEST_TITLE_WORDS and not informal
