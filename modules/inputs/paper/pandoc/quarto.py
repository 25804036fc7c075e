"""Quarto, R Markdown and Pandoc Markdown as a Paper."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper, Unread
from paperaudit.modules.inputs.paper.blocks import CAPTION, Block, Rows, add_blocks
from paperaudit.modules.inputs.paper.builder import Piece, text_of
from paperaudit.modules.inputs.paper.headings import is_references
from paperaudit.modules.inputs.paper.latex.bibliography import Work, work_of
from paperaudit.modules.inputs.paper.latex.citations import CITE_COMMANDS, Citations
from paperaudit.modules.inputs.paper.latex.fragment import plain_text
from paperaudit.modules.inputs.paper.latex.inline import is_display
from paperaudit.modules.inputs.paper.latex.project import Project
from paperaudit.modules.inputs.paper.pandoc.bibliography import Bibliography, project_root, project_settings
from paperaudit.modules.inputs.paper.pandoc.knitting import Knitting, Line
from paperaudit.modules.inputs.paper.pandoc.labels import Labels, kind_of
from paperaudit.modules.inputs.paper.pandoc.lines import Lines
from paperaudit.modules.inputs.paper.pandoc.program import Node, Pandoc, UnparsedError
from paperaudit.modules.inputs.paper.pandoc.walker import WRITTEN, Walker, printed

_BOOKDOWN_REFERENCE = re.compile(r"@ref\(([^()\s]+)\)")
_OWN_LABEL = re.compile(r"\(\\?#([\w:.-]+)\)|\\label\{([^{}]+)\}|\{#([^{}\s]+)[^{}]*\}")
_COMMAND = re.compile(r"(\\[A-Za-z]+)\*?(?:\[[^\[\]]*\])*\{([^{}]*)\}")
_HTML_TABLE = re.compile(r"^[ \t]*<table\b(?:(?!<table\b).)*?</table>", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?i:doi|arxiv|pmid|pmcid|pubmed|isbn|url|https?):|10\.\d{4}")
"""A filter can look such a key up."""
_DOCUMENT = re.compile(r"""(?<=["'/])[\w.-]++(?<=\.(?:[Rrq]md|tex))(?=["'])""")
"""Code can print a document, such as an appendix or a table, with labels of its own."""
_TAGS = {"<sub>": "_", "<sup>": "^", "<br>": " ", "<br/>": " ", "<br />": " "}
_CITED_AS = {"AuthorInText": "\\citet", "SuppressAuthor": "\\citeyearpar", "NormalCitation": "\\citep"}


def read_quarto(path: Path, limits: Limits) -> Paper:
    project, pandoc = Project(path, project_root(path), limits), Pandoc(path, limits)
    knitting = Knitting(project)
    lines, settings = knitting.lines(), project_settings(project)
    source = _HTML_TABLE.sub("\n```{=html}\n\\g<0>\n```\n", "\n".join(line.text for line in lines)).encode()
    text = "\n".join(project.texts.values())
    unread = set(_DOCUMENT.findall(text)) - {Path(name).name for name in project.texts}
    labels = Labels(text, is_whole=knitting.has_all_files and not unread and "book" not in settings)
    bibliography = Bibliography(project, pandoc)
    try:
        tree = pandoc.tree(source, "markdown")
        bibliography.read(tree["meta"], settings, source)
        first = _Quarto(lines, limits, pandoc, labels, bibliography, [])
        first.document(tree)
        labels.restart()
        works = [work_of(bibliography.entries[key], limits) for key in first.cited if key in bibliography.entries]
        final = _Quarto(lines, limits, pandoc, labels, bibliography, works)
        add_blocks(_with_references(final.document(tree), final.citations.works), final.paper)
    except RecursionError as error:
        raise InputError(f"{path} nests its parts too deeply. Give the PDF.") from error
    final.paper.unread += [*knitting.unread, *bibliography.unread]
    return final.paper.build(path, "markdown", digest(*(part for item in project.texts.items() for part in item)))


class _Quarto(Walker):
    def __init__(
        self,
        lines: Sequence[Line],
        limits: Limits,
        pandoc: Pandoc,
        labels: Labels,
        bibliography: Bibliography,
        works: list[Work],
    ) -> None:
        super().__init__(lines[0].path, limits)
        self._lines, self._pandoc, self._labels, self._bibliography = Lines(lines), pandoc, labels, bibliography
        self._float = ""
        """The label of the figure or table whose panels are being read."""
        self._in_raw = False
        self.citations = Citations(works, "", in_order=False, complete=False)
        self.cited: dict[str, None] = {}

    def placed(self, cells: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
        return self._lines.placed(cells)

    def block(self, kind: str, pieces: Sequence[Piece], number: str | None = None) -> Block:
        at = self._lines.at
        block = super().block(kind, pieces, number)
        self._lines.at = at if kind in ("footnote", "caption") else self._lines.at  # these may stand elsewhere
        return block

    def heading(self, level: int, attributes: list[Any], nodes: Sequence[Node]) -> Block:
        self._labels.section(min(level, 6), attributes[0])
        return super().heading(level, attributes, [node for node in nodes if node.get("c") != "(APPENDIX)"])

    def displayed(self, node: Node) -> str | None:
        begun = node["t"] == "RawInline" and re.match(r"\\begin\{([\w*]+)\}", node["c"][1])
        return str(node["c"][1]) if begun and is_display(begun[1]) else super().displayed(node)

    def equation(self, formula: str, tag: str) -> Block:
        labels = ["".join(groups) for groups in _OWN_LABEL.findall(formula + tag)]
        is_numbered = labels or re.match(r"\s*\\begin\{(?!aligned|split)\w+\}", formula)
        number = self._labels.step("Equation", *labels) if is_numbered else tag
        return super().equation(_OWN_LABEL.sub("", formula), number)

    def table(self, label: str, caption: Sequence[Node], rows: Rows) -> Iterator[Block]:
        yield from self._captioned("Table", label, caption, rows)

    def figure(self, label: str, caption: Sequence[Node], body: Sequence[Node]) -> Iterator[Block]:
        yield from self._captioned("Figure", label, caption)

    def division(self, attributes: list[Any], nodes: Sequence[Node]) -> Iterator[Block]:
        label, kind = attributes[0], kind_of(attributes[0])
        if self._in_raw and [node["t"] for node in nodes] == ["Table"]:  # LaTeX's label stands around the table
            yield from self.table(label, nodes[0]["c"][1][1], self.rows(nodes[0]["c"]))
            return
        if kind in ("Figure", "Table") and not self._float:
            has_caption = bool(nodes) and nodes[-1]["t"] in ("Para", "Plain")
            caption = list(self._captioned(kind, label, nodes[-1:] if has_caption else []))
            self._float = label
            body = list(self.blocks(nodes[:-1] if has_caption else nodes))
            self._float = ""
            tables = [block for block in body if block.rows][: kind == "Table"]
            yield from (block._replace(rows=tables[0].rows) if tables else block for block in caption)
            yield from (block for block in body if block not in tables)
            return
        if kind and self._float:
            self._labels.panel(label, self._float)
        elif kind:
            self._labels.step(kind, label)
        yield from super().division(attributes, nodes)

    def _captioned(self, kind: str, label: str, caption: Sequence[Node], rows: Rows | None = None) -> Iterator[Block]:
        pieces = self.flat(caption)
        own = ["".join(groups) for groups in _OWN_LABEL.findall(text_of(pieces))]
        pieces = [piece._replace(text=_OWN_LABEL.sub("", piece.text)) for piece in pieces]
        if self._float:
            self._labels.panel(label, self._float)
        elif CAPTION.match(text_of(pieces)):
            self._labels.step(kind, label, *own)
            yield self.block("caption", pieces)._replace(rows=rows)
            return
        elif kind_of(label) or text_of(pieces):
            number = self._labels.step(kind, label, *own)
            yield self.block("caption", [printed(f"{kind} {number}: "), *pieces])._replace(rows=rows)
            return
        yield from (self.block("prose", pieces), Block("table", [], rows))

    def raw_block(self, form: str, source: str) -> Iterator[Block]:
        """A table or a figure in LaTeX or HTML. The rest is layout."""
        is_latex = form in ("tex", "latex")
        if self._in_raw or not re.search(
            r"\\begin\{|\\(?:sub)*section|\\caption" if is_latex else r"(?i)^\s*<table", source
        ):
            return
        try:
            tree = self._pandoc.tree(source.encode(), "latex" if is_latex else "html")
        except UnparsedError:
            self.paper.unread.append(Unread(part=source.strip()[:40], reason="it could not be parsed", inside=True))
            return
        self._in_raw = True
        blocks = list(self.blocks(tree["blocks"]))
        self._in_raw = False
        if source.count("\\caption") > sum(block.kind == "caption" for block in blocks):
            self.paper.unread.append(Unread(part=source.strip()[:40], reason="it could not be parsed", inside=True))
        yield from blocks

    def inline(self, kind: str, content: Any, bold: bool) -> list[Piece]:
        if kind == "Cite":
            return [printed(self._citation(content[0]), bold)]
        if kind == "RawInline":
            return [self._raw_inline(*content)._replace(bold=bold)]
        if kind == "Image" and kind_of(content[0][0]) and self._float:
            self._labels.panel(content[0][0], self._float)
        if kind == "Str" and "@ref(" in content:
            return [printed(_BOOKDOWN_REFERENCE.sub(lambda match: self._labels.printed(match[1], False), content))]
        return super().inline(kind, content, bold)

    def _raw_inline(self, form: str, source: str) -> Piece:
        if form not in ("tex", "latex"):
            return printed(_TAGS.get(source.lower(), ""))
        command = _COMMAND.fullmatch(source.strip())
        if command and command[1] == "\\label":
            return printed("")
        if command and command[1].endswith("ref") and command[1] != "\\href":
            is_named = command[1].lower() in ("\\autoref", "\\cref")
            return printed(self._labels.printed(command[2], is_named, may_accuse=False))
        if command and command[1] in CITE_COMMANDS:
            return printed(self._works(command[1], [key.strip() for key in command[2].split(",")], "", ""))
        return Piece(plain_text(source, self.name, self.limits) + " " * source.endswith(" "), WRITTEN, 0)

    def _citation(self, cited: list[Node]) -> str:
        def note(item: Node, side: str) -> str:
            return text_of(self.inlines(item[f"citation{side}"])).lstrip(", ")

        works = [
            item
            for item in cited
            if item["citationId"].lower() in self._bibliography.entries or not self._labels.is_label(item["citationId"])
        ]
        texts = []
        for item in (item for item in cited if item not in works):
            is_named = item["citationMode"]["t"] != "SuppressAuthor" and not item["citationPrefix"]
            label = self._labels.printed(item["citationId"], is_named)
            texts.append(f"{note(item, 'Prefix')} {label} {note(item, 'Suffix')}".strip())
        if works:
            command, keys = _CITED_AS[works[0]["citationMode"]["t"]], [item["citationId"] for item in works]
            texts.append(self._works(command, keys, note(works[0], "Prefix"), note(works[-1], "Suffix")))
        return ", ".join(texts)

    def _works(self, command: str, keys: list[str], before: str, after: str) -> str:
        """A key that the bibliography lacks prints as Quarto prints an unset label."""
        self.cited |= dict.fromkeys(map(str.lower, keys) if command != "\\nocite" else ())
        entries, mark = self._bibliography.entries, "?@" if self._bibliography.is_complete else "@"
        keys = [key if key.lower() in entries or _IDENTIFIER.match(key) else mark + key for key in keys]
        return self.citations.printed(command, keys, before, after)


def _with_references(blocks: list[Block], works: list[Work]) -> list[Block]:
    """Under the paper's own heading for them, or else at the end."""
    if not works:
        return blocks
    blocks = [block._replace(kind="prose") if block.kind == "text" else block for block in blocks]
    entries = [Block("text", work.pieces, work=work.reference.model_copy(update={"label": work.key})) for work in works]
    for at, block in enumerate(blocks, 1):
        if block.kind[0] == "h" and is_references(text_of(block.pieces)):
            return [*blocks[:at], *entries, *blocks[at:]]
    return [*blocks, Block("h0", [works[0].pieces[0]._replace(text="References")]), *entries]
