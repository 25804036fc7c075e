"""Which figures a vision model is shown, and what it is told about them."""

import re

from paperaudit.modules.core.records.paper import Figure, Paper

_MOST_MENTIONS = 6


def figure_pages(paper: Paper, most: int) -> list[int]:
    """The first pages that have a figure, so that the body comes before the appendices."""
    return sorted({figure.page for figure in paper.figures if figure.page})[:most]


def shown_figures(paper: Paper, pages: list[int]) -> dict[str, Figure]:
    """By an id of our own, since an appendix can use a number again."""
    return {f"F{at}": figure for at, figure in enumerate(paper.figures, 1) if figure.page in pages}


def listing(paper: Paper, pages: list[int]) -> str:
    entries = []
    for name, figure in shown_figures(paper, pages).items():
        cited = re.compile(rf"\b(?i:fig(?:ure)?s?)\.? ?{re.escape(figure.number)}(?!\.?\d)")
        mentions = [p.text for p in paper.passages if p.kind == "sentence" and cited.search(p.text)]
        head = f"{name}, in image {pages.index(figure.page or 0) + 1}\nCaption: {figure.caption}"
        entries.append("\n".join([head, *(f"Text: {text}" for text in mentions[:_MOST_MENTIONS])]))
    return "\n\n".join(entries)
