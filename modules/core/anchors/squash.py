"""Text reduced to its letters and digits, so that spacing, case, accents and markup do not hide a match."""

import unicodedata
from functools import cache


@cache
def _reduced(character: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFKD", character).lower() if part.isalnum())


def squash(text: str) -> str:
    return "".join(map(_reduced, text))


def origins(text: str) -> list[int]:
    """For each character of `squash(text)`, its offset in the text."""
    return [offset for offset, character in enumerate(text) for _ in _reduced(character)]
