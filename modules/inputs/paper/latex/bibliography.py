"""The entries of .bib files, and of the .bbl that biblatex writes."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.inputs.paper.builder import Piece
from paperaudit.modules.inputs.paper.latex.fragment import plain_text
from paperaudit.modules.inputs.paper.references import parse_reference

_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "howpublished", "note")


class Entry(NamedTuple):
    key: str
    path: str
    line: int
    fields: dict[str, str]
    """As LaTeX source."""


class Work(NamedTuple):
    """An entry as the list of references prints it."""

    key: str
    pieces: list[Piece]
    reference: Reference
    surnames: list[str]


def entries_of(text: str, path: str) -> Iterator[Entry]:
    return _compiled(text, path) if path.endswith(".bbl") else _database(text, path)


def work_of(entry: Entry, limits: Limits) -> Work:
    from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

    def plain(*names: str) -> str:
        source = next((entry.fields[name] for name in names if entry.fields.get(name)), "")
        return plain_text(source, entry.path, limits)

    people = split_multiple_persons_names(entry.fields.get("author") or entry.fields.get("editor", ""))
    parts = [parse_single_name_into_parts(person, strict=False) for person in people]
    names = [plain_text(" ".join(part.first + part.von + part.last), entry.path, limits) for part in parts]
    surnames = [plain_text(" ".join(part.von + part.last), entry.path, limits) for part in parts]
    title, venue, year = plain("title"), plain(*_VENUES), re.search(r"\d{4}", plain("year", "date"))
    doi, url, eprint = (re.sub(r"[\\{}\s]", "", entry.fields.get(name, "")) for name in ("doi", "url", "eprint"))
    arxiv = f"arXiv:{eprint}" if re.match(r"\d{4}\.\d{4}|[a-z-]+/\d{7}", eprint) else ""
    byline = ", ".join("et al" if name == "others" else name for name in names)
    printed = (byline, title, venue, year[0] if year else "", arxiv, doi and f"doi:{doi}", url)
    text = " ".join(part if part[-1] in ".?!" else f"{part}." for part in printed if part)
    # The fields are known here. Only the identifiers, which may stand in any of them, are looked for.
    found = parse_reference(text[len(byline) :])
    known = {"text": text, "title": title or None, "venue": venue or None, "year": int(year[0]) if year else None}
    reference = found.model_copy(update=known | {"authors": tuple(name for name in names if name != "others")})
    return Work(entry.key, [Piece(text, entry.path, entry.line)], reference, surnames)


def _database(text: str, path: str) -> Iterator[Entry]:
    import bibtexparser

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    library = bibtexparser.parse_string(text)
    for entry in library.entries:
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        yield Entry(entry.key.strip(), path, entry.start_line + 1, fields)
    # BibTeX forgives slips that the parser does not, so such an entry still counts as present.
    for block in library.failed_blocks:
        if key := re.match(r"\s*@\w+\s*[{(]\s*([^,\s]+)", block.raw or ""):
            lines = re.findall(r"(?m)^\s*(\w+)\s*=\s*(.*?),?\s*$", block.raw)
            yield Entry(key[1], path, block.start_line + 1, {name.lower(): value.strip('"') for name, value in lines})


def _compiled(text: str, path: str) -> Iterator[Entry]:
    line = 1
    for block in re.split(r"(?=\\entry\{)", text):
        if key := re.match(r"\\entry\{([^{}]+)\}", block):
            fields = dict(re.findall(r"\\field\{(\w+)\}\{(.*)\}", block))
            fields |= dict(re.findall(r"\\verb\{(\w+)\}\s*\\verb (\S+)", block))
            authors = re.split(r"\\(?:name|strng|list|field)\{", block.partition("\\name{author}")[2])[0]
            people = re.findall(r"\bfamily=\{(.*)\},(?:\s*familyi=.*\s*given=\{(.*)\},)?", authors)
            fields["author"] = " and ".join(f"{{{family}}}, {{{given}}}" for family, given in people)
            yield Entry(key[1], path, line, fields)
        line += block.count("\n")
