"""Figures, tables, algorithms and displayed equations."""

from dataclasses import dataclass, field
from functools import partial

from paperaudit.modules.inputs.paper.builder import PaperBuilder, Piece, text_of
from paperaudit.modules.inputs.paper.latex.citations import Citations
from paperaudit.modules.inputs.paper.latex.crossrefs import CrossReferences
from paperaudit.modules.inputs.paper.latex.inline import Style, body_of, is_display, skip_row_spacing
from paperaudit.modules.inputs.paper.latex.numbering import Target
from paperaudit.modules.inputs.paper.latex.tabular import TABULARS, Rows, rows_of
from paperaudit.modules.inputs.paper.latex.tokens import Token
from paperaudit.modules.inputs.paper.latex.tree import Cursor, Group, Node, is_token, source_of, split

FLOATS = {
    **dict.fromkeys(["figure", "wrapfigure", "sidewaysfigure", "SCfigure", "teaserfigure", "marginfigure"], "figure"),
    **dict.fromkeys(["table", "wraptable", "sidewaystable", "longtable", "margintable"], "table"),
    **dict.fromkeys(["algorithm", "algorithm2e"], "algorithm"),
    "listing": "listing",
}
_PANELS = ("subfigure", "subtable")
_ONE_NUMBER = ("equation", "multline", "displaymath", "dmath")


@dataclass
class _Caption:
    kind: str
    number: str
    pieces: list[Piece]
    rows: Rows = field(default_factory=list)


@dataclass
class _Float:
    kind: str
    captions: list[_Caption] = field(default_factory=list)
    tables: list[tuple[int, Rows]] = field(default_factory=list)
    """Each with the number of captions before it."""
    in_panel: bool = False


class Floats(CrossReferences):
    def __init__(self, known: dict[str, Target], citations: Citations) -> None:
        super().__init__(known, citations)
        self.paper = PaperBuilder()
        self.float: _Float | None = None
        self.footnotes: list[list[Piece]] = []
        self.handlers |= {
            **dict.fromkeys(["\\caption", "\\captionof", "\\subcaption", "\\tbl"], self._caption),
            **dict.fromkeys(["\\subfloat", "\\subfigure", "\\subcaptionbox"], self._panel),
        }

    def end_paragraph(self) -> None:
        if self.depth:
            self.line += [self.line[-1]._replace(text=" ")] if self.line else []
            return
        if self.float:
            self.paper.add(self.line, "other")
        else:
            self.paper.prose(self.line)
        for footnote in self.footnotes:
            self.paper.prose(footnote, "footnote")
        self.paper.hide(self.white)
        self.line, self.footnotes, self.white = [], [], []

    def group(self, group: Group, style: Style) -> None:
        name = group.name.rstrip("*")
        if name in FLOATS and not (self.depth or self.float):
            self._float(group, FLOATS[name], style)
        elif name in FLOATS and self.float and name not in TABULARS:  # such as an algorithm inside a wrapfigure
            outer, self.float.kind = self.float.kind, FLOATS[name]
            super().group(group, style)
            self.float.kind = outer
        elif name in _PANELS and self.float:
            self.float.in_panel = True
            super().group(group, style)
            self.float.in_panel = False
        elif group.name in TABULARS and not self.depth:
            self._tabular(group, style)
        elif is_display(name) and not self.depth:
            self._equations(group, style._replace(maths=True))
        else:
            super().group(group, style)

    def _float(self, group: Group, kind: str, style: Style) -> None:
        """A float does not break the paragraph in which its source stands."""
        outer = self.line, self.footnotes, self.current
        self.line, self.footnotes, self.float = [], [], (content := _Float(kind))
        if group.name in TABULARS:
            self._tabular(group, style)
        else:
            self.walk(body_of(group), style)
        self.end_paragraph()
        self._publish(content)
        self.float = None
        self.line, self.footnotes, self.current = outer

    def _publish(self, content: _Float) -> None:
        captions_above = bool(content.tables) and content.tables[0][0] > 0
        loose: Rows = []
        places = [at for at, caption in enumerate(content.captions) if caption.kind == "table"]
        for before, rows in content.tables:
            distance = partial(_distance, before - captions_above)
            (content.captions[min(places, key=distance)].rows if places else loose).extend(rows)
        for caption in content.captions:
            if caption.kind == "table":
                self.paper.table(caption.number, caption.pieces, caption.rows)
            else:
                self.paper.figure(caption.number, caption.pieces)
        self.paper.rows(loose)

    def _tabular(self, group: Group, style: Style) -> None:
        rows = rows_of(group, self, style)
        if self.float:
            self.float.tables.append((len(self.float.captions), rows))
        else:
            self.end_paragraph()
            self.paper.rows(rows)

    def _caption(self, token: Token, cursor: Cursor, style: Style) -> None:
        unnumbered = cursor.star()
        content = self.float or _Float("figure")
        kind = source_of(cursor.argument()) if token.text == "\\captionof" else content.kind
        nodes = cursor.arguments("ok")
        if unnumbered or content.in_panel or token.text == "\\subcaption":
            self._panel_caption(nodes, numbered=not unnumbered)
            return
        number = self.numbering.step(kind)
        self.current = Target(kind.capitalize(), number)
        pieces = [Piece(f"{kind.capitalize()} {number}: ", token.path, token.line), *self.captured(nodes)]
        if kind not in ("figure", "table"):
            self.paper.prose(pieces, "other")
            return
        content.captions.append(_Caption(kind, number, pieces))
        if not self.float:
            self._publish(content)

    def _panel(self, token: Token, cursor: Cursor, style: Style) -> None:
        self._panel_caption(cursor.argument() if token.text == "\\subcaptionbox" else cursor.optional() or [], True)
        cursor.optional()

    def _panel_caption(self, nodes: list[Node], numbered: bool) -> None:
        kind = self.float.kind if self.float else "figure"
        letter = self.numbering.step(f"sub{kind}") if numbered else ""
        if numbered:  # the float's own caption usually comes later
            ahead = 0 if self.float and self.float.captions else 1
            self.numbering.counts[kind] += ahead
            self.current = Target(kind.capitalize(), self.numbering.printed(kind) + letter)
            self.numbering.counts[kind] -= ahead
        if text_of(pieces := self.captured(nodes)):
            self.paper.add([pieces[0]._replace(text=f"({letter}) " if letter else ""), *pieces], "other")

    def _equations(self, group: Group, style: Style) -> None:
        self.end_paragraph()
        outer, body = self.current, body_of(group)
        for row in [body] if group.name.rstrip("*") in _ONE_NUMBER else split(body, "\\\\"):
            cursor, nodes, number = Cursor(row), [], None
            skip_row_spacing(cursor)
            for node in cursor:
                if is_token(node, "\\tag"):
                    number = text_of(self.captured(cursor.arguments("k")))
                else:
                    nodes.append(node)
            silent = group.name.endswith(("*", "displaymath")) or any(
                is_token(n, "\\nonumber", "\\notag") for n in nodes
            )
            if number is None and not silent and source_of(nodes):
                number = self.numbering.step("equation")
            self.current = Target("Equation", number or str(self.numbering.counts["equation"] + 1))
            self.paper.equation(self.captured(nodes, style), number)
        self.current = outer


def _distance(first: int, second: int) -> int:
    return abs(first - second)
