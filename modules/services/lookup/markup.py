"""Catalogue fields and queries as plain text."""

import html
import re


def plain(text: str | None) -> str:
    return " ".join(re.sub(r"</?[A-Za-z][^<>]*>", "", html.unescape(text or "")).split())


def keywords(text: str | None) -> str:
    """Without the punctuation that search engines take for operators."""
    return " ".join(re.findall(r"[^\W_]+", (text or "").lower()))
