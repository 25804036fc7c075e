"""Papers and claims as the text that roles read."""

from collections.abc import Collection, Iterable

from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.paper import Paper


def paper_text(paper: Paper, references: bool = False, sections: Collection[int | None] | None = None) -> str:
    """The paper with its headings and page marks; with `sections`, only those."""
    return "".join(_pieces(paper, references, sections)).strip()


def paper_parts(paper: Paper, room: int) -> list[str]:
    """The whole paper in as few parts of at most `room` characters as will hold it."""
    parts = [""]
    for piece in _pieces(paper, False, None):
        for start in range(0, len(piece), room):
            if len(parts[-1]) + len(piece[start : start + room]) > room:
                parts.append("")
            parts[-1] += piece[start : start + room]
    return [part.strip() for part in parts]


def claims_text(claims: Iterable[Claim]) -> str:
    """One line a claim, under the id by which an answer refers to it."""
    return "\n".join(f"[{claim.id}] {claim.text}" for claim in claims)


def _pieces(paper: Paper, references: bool, sections: Collection[int | None] | None) -> list[str]:
    pieces = []
    page, previous = None, None
    for passage in paper.passages:
        if (passage.kind == "reference" and not references) or not (sections is None or passage.section in sections):
            continue
        lead = " " if passage.kind == previous and previous in ("sentence", "caption") else "\n"
        if passage.place.page != page:
            page = passage.place.page
            lead = f"\n[page {page}]\n"
        if passage.kind == "heading":
            level = 1 if passage.section is None else paper.sections[passage.section].level
            lead += f"\n{'#' * level} "
        pieces.append(lead + passage.text)
        previous = passage.kind
    return pieces
