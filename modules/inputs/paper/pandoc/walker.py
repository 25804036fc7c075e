"""Pandoc's syntax tree as blocks of text. A format says where text stands, and how citations and floats print."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.blocks import Block, Rows
from paperaudit.modules.inputs.paper.builder import ABOVE, LEFT, RULE, PaperBuilder, Piece, text_of
from paperaudit.modules.inputs.paper.latex.fragment import plain_text
from paperaudit.modules.inputs.paper.markdown_syntax import INVISIBLE, scripted
from paperaudit.modules.inputs.paper.pandoc.program import Node

WRITTEN, PRINTED = "written", "printed"
"""The path of a piece that has no place yet: its words stand in the source, or it was made from markup."""

_QUOTES = {"SingleQuote": ("‘", "’"), "DoubleQuote": ("“", "”")}
_SCRIPTS = {"Superscript": "^", "Subscript": "_"}
_WIDEST_SPAN = 200


def printed(text: str, bold: bool = False) -> Piece:
    return Piece(text, PRINTED, 0, bold)


class Walker(ABC):
    def __init__(self, name: str, limits: Limits) -> None:
        self.name, self.limits = name, limits
        self.paper = PaperBuilder()
        self._notes: list[list[Node]] = []

    @abstractmethod
    def placed(self, cells: Sequence[Sequence[Piece]]) -> list[list[Piece]]:
        """A paragraph, or the cells of a row, with their file and line."""

    def block(self, kind: str, pieces: Sequence[Piece], number: str | None = None) -> Block:
        return Block(kind, self.placed([pieces])[0], number=number)

    def document(self, tree: Node) -> list[Block]:
        blocks = []
        if text_of(title := self.flat(_as_blocks(tree["meta"].get("title")))):
            self.paper.title = text_of(title)
            self.paper.add(self.placed([title])[0], "title")
        if abstract := list(self.blocks(_as_blocks(tree["meta"].get("abstract")))):
            first = next((block.pieces[0] for block in abstract if block.pieces), Piece("", self.name, 1))
            blocks += [Block("h0", [first._replace(text="Abstract")]), *abstract]
        return [*blocks, *self.blocks(tree["blocks"])]

    def blocks(self, nodes: Sequence[Node]) -> Iterator[Block]:
        for node in nodes:
            yield from self._block(node["t"], node.get("c"))
            notes, self._notes = self._notes, []
            yield from (self.block("footnote", self.flat(note)) for note in notes)

    def _block(self, kind: str, content: Any) -> Iterator[Block]:
        match kind:
            case "Para" | "Plain":
                yield from self.paragraph(content)
            case "LineBlock":
                yield from (block for line in content for block in self.paragraph(line))
            case "Header":
                yield self.heading(content[0], content[1], content[2])
            case "CodeBlock":
                yield from (self.block("code", [Piece(line, WRITTEN, 0)]) for line in content[1].split("\n"))
            case "BlockQuote":
                yield from self.blocks(content)
            case "BulletList":
                yield from self._items(content, None)
            case "OrderedList":
                yield from self._items(content[1], content[0][0])
            case "DefinitionList":
                for term, meanings in content:
                    yield from self.blocks([{"t": "Para", "c": term}, *(node for one in meanings for node in one)])
            case "Table":
                yield from self.table(content[0][0], content[1][1], self.rows(content))
            case "Figure":
                yield from self.figure(content[0][0], content[1][1], content[2])
            case "Div":
                yield from self.division(content[0], content[1])
            case "RawBlock":
                yield from self.raw_block(*content)

    def _items(self, items: Sequence[Sequence[Node]], start: int | None) -> Iterator[Block]:
        for number, item in enumerate(items, start or 0):
            marker = "•" if start is None else f"{number}."
            for at, block in enumerate(self.blocks(item)):
                yield block if at or block.marker else block._replace(marker=marker)

    def paragraph(self, nodes: Sequence[Node]) -> Iterator[Block]:
        """A displayed formula parts the text around it."""
        run: list[Node] = []
        rest = list(reversed(nodes))
        while rest:
            node = rest.pop()
            if (formula := self.displayed(node)) is None:
                run.append(node)
                continue
            if run:
                yield self.block("text", self.inlines(run))
            run = []
            while rest and rest[-1]["t"] in ("Space", "SoftBreak"):
                rest.pop()
            tag = rest and rest[-1]["t"] == "Str" and re.fullmatch(r"\{#[^{}]+\}|\([A-Z]?[\d.]+[a-z]?\)", rest[-1]["c"])
            yield self.equation(formula, rest.pop()["c"] if tag else "")
        if run:
            yield self.block("text", self.inlines(run))

    def displayed(self, node: Node) -> str | None:
        return str(node["c"][1]) if node["t"] == "Math" and node["c"][0]["t"] == "DisplayMath" else None

    def equation(self, formula: str, tag: str) -> Block:
        source = self.placed([[Piece(formula, WRITTEN, 0)]])[0][0]
        return Block("maths", [source._replace(text=self.maths(formula).text)], number=tag.strip("()") or None)

    def heading(self, level: int, attributes: list[Any], nodes: Sequence[Node]) -> Block:
        return self.block(f"h{min(level, 6)}", self.inlines(nodes))

    def table(self, label: str, caption: Sequence[Node], rows: Rows) -> Iterator[Block]:
        yield self.block("text", self.flat(caption))
        yield Block("table", [], rows)

    def figure(self, label: str, caption: Sequence[Node], body: Sequence[Node]) -> Iterator[Block]:
        yield from self.blocks([*body, *caption])

    def division(self, attributes: list[Any], nodes: Sequence[Node]) -> Iterator[Block]:
        if _is_invisible(attributes):
            self.paper.hide(self.placed([self.flat(nodes)])[0])
        else:
            yield from self.blocks(nodes)

    def raw_block(self, form: str, source: str) -> Iterator[Block]:
        return iter(())

    def rows(self, table: list[Any]) -> Rows:
        """With a place for every column, so that a cell that spans moves no other."""
        head, bodies, foot = table[3][1], table[4], table[5][1]
        rows: Rows = []
        reach: dict[int, int] = {}
        for y, (_, cells) in enumerate([*head, *(row for body in bodies for row in body[2] + body[3]), *foot]):
            row: list[list[Piece]] = []
            for _, _, down, across, content in cells:
                while reach.get(len(row), 0) > y:
                    row.append([ABOVE])
                reach |= dict.fromkeys(range(len(row), len(row) + min(across, _WIDEST_SPAN)), y + down)
                row += [self.flat(content), *[[LEFT]] * (min(across, _WIDEST_SPAN) - 1)]
            while reach.get(len(row), 0) > y:
                row.append([ABOVE])
            texts = self.placed([[] if cell in ([LEFT], [ABOVE]) else cell for cell in row])
            rows.append([text or cell for text, cell in zip(texts, row, strict=True)])
            if y == len(head) and row:
                rows[-1][0] = [*rows[-1][0], RULE]
        return rows

    def flat(self, nodes: Any) -> list[Piece]:
        """Blocks as one run of text, for a cell, a caption or a note."""
        if isinstance(nodes, list):
            return [piece for node in nodes for piece in self.flat(node)]
        if not isinstance(nodes, dict):
            return []
        if nodes["t"] in ("Para", "Plain", "Header"):
            return [*self.inlines(nodes["c"][2] if nodes["t"] == "Header" else nodes["c"]), printed(" ")]
        return self.flat(nodes.get("c"))

    def inlines(self, nodes: Sequence[Node], bold: bool = False) -> list[Piece]:
        return [piece for node in nodes for piece in self.inline(node["t"], node.get("c"), bold)]

    def inline(self, kind: str, content: Any, bold: bool) -> list[Piece]:
        match kind:
            case "Str" | "Code":
                text = content if kind == "Str" else content[1]
                self.paper.verbatim(text)
                return [Piece(text, WRITTEN, 0, bold)]
            case "Space" | "SoftBreak" | "LineBreak":
                return [printed(" " if kind == "Space" else "\n")]
            case "Emph" | "Underline" | "SmallCaps" | "Strong":
                return self.inlines(content, bold or kind == "Strong")
            case "Superscript" | "Subscript":
                text = "".join(piece.text for piece in self.inlines(content))
                return [Piece(scripted(_SCRIPTS[kind], text), WRITTEN, 0, bold)]
            case "Quoted":
                opening, closing = _QUOTES[content[0]["t"]]
                return [printed(opening), *self.inlines(content[1], bold), printed(closing)]
            case "Math":
                return [self.maths(content[1], bold)]
            case "Span" if _is_invisible(content[0]):
                self.paper.hide(self.placed([self.inlines(content[1])])[0])
            case "Link" | "Span" | "Cite":
                self.paper.links += [content[2][0]] if kind == "Link" and content[2][0][:1] != "#" else []
                return self.inlines(content[1], bold)
            case "Note":
                self._notes.append(content)
        return []

    def maths(self, formula: str, bold: bool = False) -> Piece:
        is_bold = bold or re.match(r"\\(?:mathbf|textbf|bm)\b", formula) is not None
        return printed(plain_text(formula, self.name, self.limits, maths=True), is_bold)


def _as_blocks(field: Node | None) -> list[Node]:
    if field and field["t"] == "MetaInlines":
        return [{"t": "Para", "c": field["c"]}]
    return list(field["c"]) if field and field["t"] == "MetaBlocks" else []


def _is_invisible(attributes: list[Any]) -> bool:
    _, classes, pairs = attributes
    is_always_hidden = "hidden" in classes or ("content-hidden" in classes and not pairs)
    return is_always_hidden or INVISIBLE.search(f"{dict(pairs).get('style', '')};") is not None
