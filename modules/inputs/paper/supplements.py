"""A supplement joined to its paper, as further appendices."""

import re
from pathlib import Path, PurePosixPath
from posixpath import normpath
from typing import TypeVar

from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Figure, Paper, Passage, Place, Section, Supplement, Table, Unread

_NAME = re.compile(
    r"(?:.*[\W_])?(?:supp(?:l|lement(?:a(?:ry|l)|s)?|orting)?|appendix|appendices|si|esm)"
    r"(?:[\W_]?(?:mat(?:erials?)?|info(?:rmation)?|methods|text))?",
    re.IGNORECASE,
)
_Float = TypeVar("_Float", bound=Figure)


def is_supplement(path: Path) -> bool:
    """By its name: `supplement.tex` and `paper-SI.pdf` are, and `supp_fig1.pdf` is not."""
    return _NAME.fullmatch(path.stem) is not None


def joined(paper: Paper, supplement: Paper, name: str) -> Paper:
    """`name` is the supplement's path from the paper's folder. Its own list of references stays out of the paper's."""
    if _repeats(supplement, paper):
        return with_unread(paper, Unread(part=name, reason="it repeats the paper"))
    first, opening = len(paper.passages), len(paper.sections)

    def moved(passage: Passage) -> Passage:
        section = opening if passage.section is None else opening + 1 + passage.section
        kind = "heading" if passage.kind == "title" else passage.kind
        return passage.model_copy(update={"kind": kind, "section": section, "place": _within(passage.place, name)})

    sections = [Section(title=f"Supplement: {PurePosixPath(name).name}"), *supplement.sections]
    record = Supplement(path=name, format=supplement.format, digest=supplement.digest, passage=first)
    added = {
        "sections": [section.model_copy(update={"part": "appendix"}) for section in sections],
        "passages": map(moved, supplement.passages),
        "hidden": map(moved, supplement.hidden),
        "figures": (_shifted(figure, first) for figure in supplement.figures),
        "tables": (_shifted(table, first) for table in supplement.tables),
        "uncaptioned": (_shifted(table, first) for table in supplement.uncaptioned),
        "equations": (item.model_copy(update={"passage": first + item.passage}) for item in supplement.equations),
        "links": supplement.links,
        "identifiers": supplement.identifiers,
        "unread": (Unread(part=f"{name}: {item.part}", reason=item.reason) for item in supplement.unread),
        "supplements": [record],
    }
    update = {field: (*getattr(paper, field), *items) for field, items in added.items()}
    return paper.model_copy(update={**update, "digest": digest(paper.digest, supplement.digest)})


def with_unread(paper: Paper, *parts: Unread) -> Paper:
    return paper.model_copy(update={"unread": (*paper.unread, *parts)})


def _repeats(supplement: Paper, paper: Paper) -> bool:
    """A version with both the paper and its appendix would have every fault reported twice."""
    own, other = ({item.text for item in one.passages if item.kind == "sentence"} for one in (paper, supplement))
    return 2 * len(own & other) > len(own)


def _within(place: Place, name: str) -> Place:
    """Without boxes, which would be drawn on the paper's own pages."""
    path = normpath(PurePosixPath(name).parent / place.path) if place.path else name
    return Place(page=place.page, path=path, line=place.line, end_line=place.end_line)


def _shifted(item: _Float, first: int) -> _Float:
    update: dict[str, object] = {"passage": first + item.passage, "page": None, "bbox": None}
    if isinstance(item, Table):
        update["rows"] = tuple(row.model_copy(update={"passage": first + row.passage}) for row in item.rows)
    return item.model_copy(update=update)
