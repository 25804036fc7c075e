"""The numbering of a heading and the part of the paper that it opens, for every input format."""

import re
from collections.abc import Iterable

from paperaudit.modules.core.records.paper import Part, Section

_NUMBERED = re.compile(
    r"(?i:appendix|annex)\s+(?P<named>[A-Z]|\d{1,2}|[IVX]+)\b(?!\.\d)[.:]?\s*[-–—]?\s*"
    r"|(?:(?i:appendix)\s+)?(?P<dotted>(?:S?\d{1,2}|[A-Z])(?:\.\d{1,2})+|S?\d{1,2})[.):]?\s+(?:\|\s*)?"
    r"|(?P<lettered>[IVX]+|[A-Z])[.)]\s+"
)
_BARE_LETTER = re.compile(r"([A-Z])\s+(?=[A-Z])")
_REFERENCES = r"references?(?: and notes| cited| list)?|bibliography|(?:literature|works) cited"
_NAMES: dict[Part, str] = {
    "front": r"abstract|key ?words|index terms|ccs concepts|(?:table of )?contents|highlights|author summary",
    "back": _REFERENCES + r"|acknowledge?ments?\b.*|funding(?: \w+)?|(?:authors?['’]?s? )contributions?(?: statement)?"
    r"|(?:declaration of )?(?:competing|conflicts? of) interests?(?: statement)?|declarations?|disclosures?"
    r"|(?:data|code|software)(?: and \w+)? availability(?: statement)?|ethics statement|ethical considerations?"
    r"|(?:reproducibility|impact) statement|broader impacts?(?: statement)?|additional information|online content"
    r"|reporting summary|credit authorship contribution statement",
    "appendix": r"(?:(?:online|technical) )?(?:appendix|appendices)\b.*|(?:\w+ )?(?:paper )?checklist"
    r"|supplementa(?:ry|l)(?: (?:materials?|information|methods|notes?)\b.*)?|supporting information",
}
_PARTS = {part: re.compile(names, re.IGNORECASE) for part, names in _NAMES.items()}


def split_number(heading: str, *, bare_letter: bool = False) -> tuple[str, str]:
    """The number and the title. "A Proofs" is split only with `bare_letter`, since "A" is also a word."""
    heading = " ".join(heading.split())
    match = _NUMBERED.match(heading) or (_BARE_LETTER.match(heading) if bare_letter else None)
    if match is None:
        return "", heading
    return next(filter(None, match.groups())), heading[match.end() :] or heading


def level_of(number: str) -> int:
    return number.count(".") + 1


def named_part(title: str) -> Part | None:
    """The part that a title such as "Abstract" or "Acknowledgements" names by itself."""
    return next((part for part, names in _PARTS.items() if names.fullmatch(title.strip(" .:"))), None)


def is_references(title: str) -> bool:
    return re.fullmatch(_REFERENCES, title.strip(" .:"), re.IGNORECASE) is not None


def assign_parts(sections: Iterable[Section]) -> list[Section]:
    """Give each section its part. One that is already marked as an appendix starts the appendices."""
    assigned: list[Section] = []
    running: Part = "front"
    top = None
    part: Part
    for section in sections:
        named = named_part(section.title)
        if top is not None and section.level > top.level and top.part != "front" and not is_references(section.title):
            part = top.part
        else:
            lettered = top is not None and top.level == section.level == 1 and top.number.isdecimal()
            if "appendix" in (section.part, named) or (lettered and section.number == "A"):
                running = "appendix"
            elif named is None and running == "front":
                running = "body"
            part = named if named == "back" or named == running else running
            top = section.model_copy(update={"part": part})
            if is_references(section.title):
                running = "appendix"
        assigned.append(section.model_copy(update={"part": part}))
    return assigned
