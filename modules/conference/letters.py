"""A letter for each paper with an accepted finding, and a table for a mail merge. Nothing is sent."""

import csv
import io
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from textwrap import dedent
from typing import Any

from filelock import FileLock
from jinja2 import StrictUndefined, Template, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from paperaudit.modules.conference.cards import rank_of, verdict_of
from paperaudit.modules.conference.catalogue import Catalogue
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.mail import as_html, as_text, subject_of
from paperaudit.modules.conference.records import Listed, Row
from paperaudit.modules.conference.roll import read_roll
from paperaudit.modules.core.atomic import write_atomic, write_together
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.text import read_text
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.markdown import fenced, markdown_text
from paperaudit.modules.results.report.spreadsheet import inert_cell

TEMPLATE, TABLE = "letter-template.md", "merge.csv"
_ASSETS = Path(__file__).parent / "assets"
_COLUMNS = ("paper_id", "title", "authors", "email", "subject", "findings", "markdown", "html", "body")
_LONGEST_CELL = 32_000


@dataclass
class Written:
    letters: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the chair should know before sending."""


def write_letters(layout: Layout, template: Path | None = None) -> Written:
    """All are made before any is written, so a faulty template changes nothing."""
    with FileLock(layout.state / "letters.lock"):
        catalogue, roll = Catalogue(layout).refreshed(), read_roll(layout)
        source = template or _own_template(layout)
        form, rows = _compiled(source), {row.paper_id: row for row in catalogue.rows()}
        drafts = {
            paper.id: _letter(form, source, paper, rows[paper.id], audit.findings)
            for paper in roll.papers
            if rows[paper.id].accepted and (audit := catalogue.audit(paper.id))
        }
        shelf = _Shelf(layout)
        texts = shelf.replace(drafts)
        table = [_merge_row(paper, rows[paper.id], texts[paper.id]) for paper in roll.papers if paper.id in texts]
        csv.writer(out := io.StringIO()).writerows([_COLUMNS, *table])
        write_atomic(layout.letters / TABLE, "\ufeff" + out.getvalue())
    return Written(list(texts), [*shelf.notes, *_omissions(list(rows.values()))])


def _own_template(layout: Layout) -> Path:
    if not (file := layout.out / TEMPLATE).exists():
        write_atomic(file, (_ASSETS / TEMPLATE).read_bytes())
    return file


def _compiled(file: Path) -> Template:
    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    try:
        return SandboxedEnvironment(undefined=StrictUndefined, **options).from_string(read_text(file))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Give --template a Markdown file.") from error
    except TemplateError as error:
        raise InputError(f"{file}: line {getattr(error, 'lineno', 1)}: {error}") from error


def _letter(form: Template, source: Path, paper: Listed, row: Row, findings: tuple[Finding, ...]) -> str:
    """The template gets only what authors may read, and all of it as inert Markdown."""
    accepted = [
        {
            "impact": finding.impact,
            "observation": _prose(finding.observation),
            "suggestion": _prose(finding.suggestion),
            "quotes": _quotes(finding),
        }
        for finding in sorted(findings, key=rank_of)
        if verdict_of(finding) == "accept"
    ]
    about = {"id": paper.id, "title": row.title, "authors": paper.authors, "commit": (row.commit or "")[:12]}
    try:
        return form.render({name: markdown_text(text) for name, text in about.items()}, findings=accepted)
    except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
        raise InputError(f"{source}: {error}. docs/conferences.md lists what a template can use.") from error


def _prose(text: str) -> str:
    """Names between backticks stay code, in which Markdown is inert too."""
    pieces = re.split(r"(?<![^\s(])(`[^`\s][^`]*`)(?!`)", wording.one_line(text))
    return "".join(
        piece if place % 2 else " " * piece.startswith(" ") + markdown_text(piece) + " " * (piece[1:][-1:] == " ")
        for place, piece in enumerate(pieces)
    )


def _quotes(finding: Finding) -> list[str]:
    """Each once, with all its places. Lines that are only context would bury the one that is meant."""
    places: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for item in finding.evidence:
        if not getattr(item, "role", None):
            places[item.kind, dedent(wording.quote(item))].append(wording.place(item))
    return [
        _quoted(kind, quote, markdown_text(", ".join(dict.fromkeys(found)))) for (kind, quote), found in places.items()
    ]


def _quoted(kind: str, quote: str, places: str) -> str:
    if kind == "log":  # the log's path means nothing outside the chair's folder
        return f"The output reads:\n\n{fenced(quote)}"
    if kind == "code":
        return f"In {places}:\n\n{fenced(quote)}"
    return f"> “{markdown_text(quote)}” ({places})" if quote else f"See {places}."


class _Shelf:
    """The folder of letters. What a chair has typed into one is never overwritten."""

    def __init__(self, layout: Layout) -> None:
        self._folder, self._record = layout.letters, layout.state / "letters.json"
        self._made: dict[str, str] = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        self.notes: list[str] = []

    def replace(self, drafts: dict[str, str]) -> dict[str, str]:
        """The letters as they now stand. An edited one stays for as long as its findings and the template do."""
        texts = dict(drafts)
        for paper in sorted(self._made.keys() | drafts.keys()):
            file, page = self._folder / f"{paper}.md", self._folder / f"{paper}.html"
            text, made = read_text(file) if file.exists() else None, self._made.get(paper)
            if text is not None and digest(text) != made and text != drafts.get(paper):
                if paper in drafts and digest(drafts[paper]) == made:
                    texts[paper] = text
                else:
                    self._set_aside(file)
            if paper in texts:
                write_together({file: texts[paper], page: as_html(texts[paper])})
            else:
                file.unlink(missing_ok=True)
                page.unlink(missing_ok=True)
        write_atomic(self._record, json.dumps({paper: digest(text) for paper, text in drafts.items()}))
        return texts

    def _set_aside(self, file: Path) -> None:
        places = (self._folder / "edited" / f"{file.stem}-{number}.md" for number in count(1))
        (place := next(place for place in places if not place.exists())).parent.mkdir(exist_ok=True)
        file.rename(place)
        self.notes.append(
            f"{file.name} was edited, and its findings or the template have changed. Yours is in {place}."
        )


def _merge_row(paper: Listed, row: Row, letter: str) -> list[str]:
    body = (
        text
        if len(text := as_text(letter)) <= _LONGEST_CELL
        else "This letter is too long for a cell. Attach its file."
    )
    cells = paper.id, row.title, paper.authors, paper.email, subject_of(letter), str(row.accepted)
    return [inert_cell(cell) for cell in (*map(wording.one_line, cells), f"{paper.id}.md", f"{paper.id}.html", body)]


def _omissions(rows: list[Row]) -> list[str]:
    notes = []
    if undecided := sum(row.undecided or 0 for row in rows):
        notes.append(f"In no letter: {wording.counted(undecided, 'undecided finding')}.")
    if unaudited := sum(row.report is None for row in rows):
        notes.append(f"With no current audit, and so no letter: {wording.counted(unaudited, 'paper')}.")
    return notes
