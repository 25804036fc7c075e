"""Papers and claims as the text that roles read."""

from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.paper import Paper

_SPANS = "[In this table, < continues the cell to the left and ^ the cell above.]"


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


def _rows(paper: Paper) -> dict[int, str]:
    """By passage, with a place for every column. What is added has no letters, so that a quoted row is still found."""
    rows = {}
    for table in paper.grids:
        marks = {(y, x): "<" if y == top else "^" for (y, x), (top, _) in table.covered().items()}
        for y, row in enumerate(table.rows):
            cells = (cell.text or marks.get((y, x), "") for x, cell in enumerate(row.cells))
            rows[row.passage] = f"| {' | '.join(cells)} |"
        if marks:
            rows[table.rows[0].passage] = f"{_SPANS}\n{rows[table.rows[0].passage]}"
    return rows


def _pieces(paper: Paper, references: bool, sections: Collection[int | None] | None) -> list[str]:
    pieces = []
    page, previous, rows = None, None, _rows(paper)
    supplements = {item.passage: PurePosixPath(item.path).name for item in paper.supplements}
    for index, passage in enumerate(paper.passages):
        if (passage.kind == "reference" and not references) or not (sections is None or passage.section in sections):
            continue
        lead = " " if passage.kind == previous and previous in ("sentence", "caption") else "\n"
        lead = f"\n{passage.marker} " if passage.marker else "\n" if passage.opens else lead
        if index in supplements:
            page, lead = None, f"\n\n[supplement: {supplements[index]}]\n"
        if passage.place.page not in (page, None):
            page = passage.place.page
            lead = f"{lead.rstrip()}\n[{'supplement, ' if passage.place.path else ''}page {page}]\n"
        if passage.kind == "heading":
            level = 1 if passage.section is None else paper.sections[passage.section].level
            lead += f"\n{'#' * level} "
        pieces.append(lead + rows.get(index, passage.text))
        previous = passage.kind
    return pieces
