"""Whether the reference list was read well enough to hold anything against it."""

import re

from paperaudit.modules.core.records.paper import Paper, Reference

ILLEGIBLE = "too many entries of the reference list could not be read"
_FEWEST_COMPLETE = 0.75
_ADDRESS = re.compile(r"https?://\S+|\b10\.\d{4,9}/\S+")


def without_addresses(reference: Reference) -> str:
    """A year or a venue inside a DOI or URL is not one that the entry states."""
    return _ADDRESS.sub("", reference.text)


def is_complete(reference: Reference) -> bool:
    return bool(reference.authors and reference.title and reference.year)


def is_legible(paper: Paper) -> bool:
    return sum(map(is_complete, paper.references)) >= _FEWEST_COMPLETE * len(paper.references)
