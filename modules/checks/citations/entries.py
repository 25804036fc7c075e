"""Faults that the reference list shows by itself: repeats, impossible years and malformed identifiers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from urllib.parse import unquote

from paperaudit.modules.checks.citations.findings import entry_quote, finding
from paperaudit.modules.checks.citations.legibility import without_addresses
from paperaudit.modules.checks.citations.names import named_in, words_of
from paperaudit.modules.checks.shared.capping import MOST_LISTED, extent
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper, Reference

_SHORTEST_TITLE = 15
_YEARS_AHEAD = 1
_REPEATS_ALONE = 5
_KEEP_ONE = "Keep one entry for each work, and cite it throughout."
_YEAR = re.compile(r"(?<![\d–-])(?:1[5-9]|2\d)\d\d(?![\d–-])")
_PART = re.compile(r"\b(?:vol(?:ume)?|part|chapter|ch|edition|ed|version)\b", re.IGNORECASE)
_PAGES = re.compile(r"(?<![\w./-])(\d{1,6}) ?[–-]{1,2} ?\d{1,6}(?![\w/-])")
_CODE = re.compile(r"git(?:hub|lab)\. ?com")
# Spaces are allowed wherever a line may have been broken.
_ARXIV = re.compile(r"arxiv(?:: ?|\.org/(?:abs|pdf)/ ?)(\d{4})\. ?([\dx]+)( \d+)?", re.IGNORECASE)
_DOI = re.compile(r"\bdoi(?:: ?|\. ?org/ ?)(\d[^,;]{5,40})", re.IGNORECASE)
_GOOD_DOI = re.compile(r"10(?:\.\d{4,9}(?:\.\d+)*)?/(?!x{4}|n{4})\S", re.IGNORECASE)
_FIRST_NUMBERED, _FIRST_FIVE_DIGITS = "0704", "1501"


def entry_faults(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    seen: dict[str, list[Reference]] = defaultdict(list)
    repeats = []
    for reference in paper.references:
        if (quote := entry_quote(reference, anchors)) is None:
            continue
        namesakes = seen[key] if (key := _identity(reference)) else []
        first = next((other for other in namesakes if _is_same_work(reference, other)), None)
        namesakes.append(reference)
        if first and (earlier := entry_quote(first, anchors)):
            said = f"“{reference.title}” is listed twice."
            repeats.append(finding("duplicate_reference", said, _KEEP_ONE, quote, earlier))
        if _in_the_future(reference):
            yield finding("impossible_year", f"The year {reference.year} lies in the future.", "Correct it.", quote)
        if fault := _bad_arxiv_id(reference.text) or _bad_doi(unquote(reference.text)):
            yield finding("malformed_identifier", fault, "Copy the identifier from the work's own page.", quote)
    yield from repeats if len(repeats) <= _REPEATS_ALONE else [_one_for_all(repeats)]


def _one_for_all(repeats: list[Finding]) -> Finding:
    """So many have one cause, such as two lists that were joined."""
    quotes = [quote for repeat in repeats[:MOST_LISTED] for quote in repeat.evidence[:1]]
    said = f"{len(repeats)} entries repeat an earlier one{extent(len(repeats))}."
    return repeats[0].model_copy(update={"observation": said, "evidence": tuple(quotes), "several": True})


def _identity(reference: Reference) -> str | None:
    """The title. Volumes, chapters and editions of one book are entries of their own, and so is a paper's code."""
    title = squash(reference.title or "")
    if len(title) < _SHORTEST_TITLE or not reference.authors:
        return None
    rest = reference.text.replace(reference.title or "", "")
    part = squash(rest) if _PART.search(rest) and not re.search(r"\b(?:pp|pages)\b|\d[–-]\d", rest) else ""
    return title + part + ("code" if _CODE.search(rest) and not re.search(r"\bIn |\bpp\b|arXiv", rest) else "")


def _is_same_work(one: Reference, other: Reference) -> bool:
    """A preprint and its publication are one work. Two that were printed in other years on other pages are two."""
    pages = [set(_PAGES.findall(without_addresses(entry))) for entry in (one, other)]
    if one.year != other.year and all(pages) and pages[0].isdisjoint(pages[1]):
        return False
    first, second = one.authors[0], other.authors[0]
    return named_in(first, words_of(second)) or named_in(second, words_of(first))


def _in_the_future(reference: Reference) -> bool:
    """Only if nothing else in the entry could be the year: page and article numbers look alike."""
    years = [int(year) for year in _YEAR.findall(without_addresses(reference).replace(reference.title or "", ""))]
    return reference.year in years and min(years) > date.today().year + _YEARS_AHEAD


def _bad_arxiv_id(text: str) -> str | None:
    for found in _ARXIV.finditer(text):
        month, number = found[1], found[2]
        digits = 5 if month >= _FIRST_FIVE_DIGITS else 4
        if month < _FIRST_NUMBERED or not "01" <= month[2:] <= "12":
            return f"arXiv:{month}.{number} cannot exist: its first four digits are not a year and month of arXiv's."
        if not number.isdecimal() or digits not in (len(number), len(number + (found[3] or "").strip())):
            return f"arXiv:{month}.{number} cannot exist: ids of that month have {digits} digits after the dot."
    return None


def _bad_doi(text: str) -> str | None:
    for found in _DOI.finditer(text):
        if not _GOOD_DOI.match(found[1].replace(" ", "")):
            return f"“{found[1].split()[0]}” is not a DOI, which has the form 10.1234/name."
    return None
