"""What the catalogues say about one reference."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from paperaudit.modules.anchors.squash import squash
from paperaudit.modules.citations.compare import Comparison, Field, cites_preprint, compare
from paperaudit.modules.errors import UnavailableError
from paperaudit.modules.lookup.arxiv import arxiv_id
from paperaudit.modules.lookup.interface import Catalogue, Work
from paperaudit.modules.lookup.web import Web
from paperaudit.modules.records.paper import Reference

Outcome = Literal["verified", "wrong_metadata", "retracted", "not_found", "unavailable"]
_MOST_SEARCHES = 3
_WITNESSES = 2
_FEWEST_TITLE_WORDS = 4
_WORTH_A_LOOK = 60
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
    candidates: tuple[Comparison, ...] = ()
    """Set when the lookup is ambiguous: the records that may be this work."""


@dataclass
class _Replies:
    identified: Comparison | None = None
    unregistered: bool = False
    found: list[Comparison] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def agreeing(self) -> Comparison | None:
        return next((one for one in self.found if one.same_work and not one.faults), None)


class Matcher:
    def __init__(self, catalogues: Mapping[str, Catalogue], web: Web) -> None:
        self._catalogues, self._web = catalogues, web

    def look_up(self, reference: Reference) -> Lookup:
        replies = _Replies()
        self._identify(reference, replies)
        named = replies.identified
        if named and (named.same_title or named.same_work):
            return self._with_retraction(_by_identifier(reference, named))
        if not reference.title:
            return Lookup(reference, "unavailable", reason="its title could not be read")
        self._search(reference, replies)
        lookup = _by_title(reference, replies)
        if lookup.outcome == "not_found" and self._on_the_web(reference):
            return Lookup(reference, "unavailable", reason="it is on the web, but in no catalogue")
        return self._with_retraction(_with_identifier(lookup, replies))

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

    def _search(self, reference: Reference, replies: _Replies) -> None:
        """A record that disagrees may be a reprint or another version, so only one that agrees ends the search."""
        for catalogue in self._preferring("arxiv" if cites_preprint(reference) else None):
            try:
                replies.found += [compare(reference, work) for work in catalogue.search(reference)]
                replies.answered.append(catalogue.name)
            except UnavailableError as error:
                replies.failures.append(str(error))
            if (replies.agreeing and replies.agreeing.work.venue) or len(replies.answered) == _MOST_SEARCHES:
                return
            if replies.agreeing and cites_preprint(reference):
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


def _by_identifier(reference: Reference, named: Comparison) -> Lookup:
    faults = dict(named.faults)
    if not reference.title or (not named.work.venue and named.shares_authors):
        faults.pop("title", None)  # preprints are renamed
    return Lookup(reference, "wrong_metadata" if faults else "verified", named.work, faults)


def _by_title(reference: Reference, replies: _Replies) -> Lookup:
    ranked = sorted(replies.found, key=lambda one: (not one.same_work, len(one.faults), -one.similarity))
    versions = [one for one in ranked if one.same_work or one.same_title]
    if replies.agreeing:
        return Lookup(reference, "verified", replies.agreeing.work)
    near = tuple(one for one in ranked if one in versions or one.similarity >= _WORTH_A_LOOK)[:4]
    if versions and (faults := _confirmed_faults(reference, versions)):
        doubtful = not (versions[0].same_title and versions[0].shares_authors)
        return Lookup(reference, "wrong_metadata", versions[0].work, faults, candidates=near if doubtful else ())
    if len(replies.answered) < _WITNESSES:
        return Lookup(reference, "unavailable", reason="; ".join(replies.failures) or "fewer than two catalogues")
    if any(one.same_title for one in versions):
        return Lookup(reference, "unavailable", reason="the records of it are inconclusive", candidates=near)
    if not _should_be_catalogued(reference):
        return Lookup(reference, "unavailable", reason="catalogues do not list works of its kind")
    return Lookup(reference, "not_found", reason=", ".join(replies.answered), candidates=near)


def _confirmed_faults(reference: Reference, versions: list[Comparison]) -> dict[Field, str]:
    """Catalogues have slips of their own, so a fault needs two of them, and no version that is free of it."""
    best = versions[0]
    if not best.shares_authors and not _should_be_catalogued(reference):
        return {}  # a short title is easily shared by unrelated works
    rivals = [one for one in versions if one.shares_authors == best.shares_authors]
    if len({one.work.source for one in rivals}) < _WITNESSES:
        return {}
    return {name: how for name, how in best.faults.items() if all(name in one.faults for one in rivals)}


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


def _should_be_catalogued(reference: Reference) -> bool:
    title = reference.title or ""
    web_page = reference.url and not (reference.venue or reference.doi or reference.arxiv)
    informal = web_page or _UNCATALOGUED.search(reference.text.replace(title, ""))
    return bool(reference.authors) and len(title.split()) >= _FEWEST_TITLE_WORDS and not informal
