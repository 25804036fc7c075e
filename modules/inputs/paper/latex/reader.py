"""A LaTeX project as a Paper."""

import re
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.inputs.paper.latex.bibliography import Entry, entries_of, work_of
from paperaudit.modules.inputs.paper.latex.citations import Citations
from paperaudit.modules.inputs.paper.latex.crossrefs import possible_labels
from paperaudit.modules.inputs.paper.latex.document import Document
from paperaudit.modules.inputs.paper.latex.expansion import Expander
from paperaudit.modules.inputs.paper.latex.numbering import Target
from paperaudit.modules.inputs.paper.latex.project import Project
from paperaudit.modules.inputs.paper.latex.tokens import Token
from paperaudit.modules.inputs.paper.latex.tree import Node, nest


def read_latex(main: Path, limits: Limits, root: Path | None = None) -> Paper:
    """Files are included from within `root` only, which by default is the main file's folder."""
    project = Project(main, root or main.parent, limits)
    expander = Expander(limits, project)
    name, text = project.read(project.main)
    tokens = expander.expand(text, name)
    has_chapters = any(token.text == "\\chapter" for token in tokens)
    try:
        nodes = nest(tokens, limits.nesting)
        first = _typeset(nodes, {}, Citations([], "", True, False), expander.style, has_chapters)
        labels = possible_labels(tokens) | first.labels
        final = _typeset(nodes, labels, _citations(first, expander, project), expander.style, has_chapters)
    except RecursionError as error:
        raise InputError(f"{main} nests its commands too deeply. Give the PDF.") from error
    final.paper.links = final.links
    final.paper.verbatim("".join(_literally(token) for token in tokens))
    return final.paper.build(main, "latex", digest(*(part for item in project.texts.items() for part in item)))


def _literally(token: Token) -> str:
    if token.text in ("\\_", "\\textunderscore"):
        return "_"
    return f" {token.literal} " if token.text[0] in "\\_" else token.text


def _typeset(
    nodes: list[Node], labels: dict[str, Target], citations: Citations, style: str, chapters: bool
) -> Document:
    document = Document(labels, citations, chapters)
    if re.search(r"documentclass\[[^\]]*\]\{(?:IEEEtran|ieeeconf|revtex)", style):
        document.numbering.formats |= {
            "section": "<Roman section>",
            "subsection": "<the section>-<Alph subsection>",
            "table": "<Roman table>",
        }
    document.typeset(nodes)
    return document


def _citations(first: Document, expander: Expander, project: Project) -> Citations:
    if first.items:
        return Citations(first.items, expander.style, in_order=True, complete=True)
    entries: dict[str, Entry] = {}
    for path in filter(None, expander.bibliographies):
        name, text = project.read(path)
        for entry in entries_of(text, name):
            entries.setdefault(entry.key.lower(), entry)
    keys = first.cited | dict.fromkeys(entries if "*" in first.cited else ())
    works = [work_of(entries[key], project.limits) for key in keys if key in entries]
    complete = bool(expander.bibliographies) and all(expander.bibliographies)
    return Citations(works, expander.style, in_order=False, complete=complete)
