"""Nodes as the text that they print within a line."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from paperaudit.modules.inputs.paper.builder import Piece, text_of
from paperaudit.modules.inputs.paper.latex import vocabulary as words
from paperaudit.modules.inputs.paper.latex.tokens import LISTING, LITERAL, PAR, Token
from paperaudit.modules.inputs.paper.latex.tree import BRACES, MATHS, Cursor, Group, Node, is_token, source_of

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_LIGATURE = re.compile("|".join(_LIGATURES))
_SIMPLE = re.compile(r"[-−+]?(?:\d+(?:\.\d+)?|[^\W_]+)|.")
_SPACED = frozenset("×·±≤≥≠≈∼∈→←")
_TINY_SIZE = re.compile(r"(?:[01]?\.\d+|[01]) ?(?:pt)?")
_TINY_SCALE = re.compile(r"0?\.0\d*|0?\.10*")
_SIZES = words.commands("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge")
_DRAWINGS = ("tikzpicture", "pgfpicture", "picture", "axis", "forest", "tikzcd")


class Style(NamedTuple):
    maths: bool = False
    bold: bool = False
    white: bool = False
    tiny: bool = False


Handler = Callable[[Token, Cursor, Style], None]


class Inline:
    """An unknown command prints its arguments. In a formula it prints its name too, as it may be a symbol."""

    def __init__(self) -> None:
        self.line: list[Piece] = []
        self.white: list[Piece] = []
        self.links: list[str] = []
        self.depth = 0
        """Above zero while text is captured for a caption, a cell or the like."""
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(["^", "_", "\\textsuperscript", "\\textsubscript"], self._script),
            **dict.fromkeys(["\\frac", "\\dfrac", "\\tfrac", "\\nicefrac", "\\sfrac"], self._fraction),
            **dict.fromkeys(["\\text", "\\mbox", "\\textrm", "\\textit", "\\texttt", "\\textsc", "\\emph"], self._text),
            **dict.fromkeys(["\\textnormal", "\\textsf", "\\textup"], self._text),
            **dict.fromkeys(["\\url", "\\href", "\\doi"], self._link),
            **dict.fromkeys(["\\num", "\\SI", "\\qty", "\\si", "\\ensuremath", "\\operatorname"], self._formula),
            **dict.fromkeys(words.ACCENTS, self._accent),
            "\\sqrt": self._root,
            "\\vadjust": self._adjustment,
            "\\xspace": self._space_before_word,
            "\\\\": self._line_break,
            "\\textcolor": self._coloured,
            "\\scalebox": self._scaled,
        }

    def captured(self, nodes: Sequence[Node] | None, style: Style = Style()) -> list[Piece]:  # noqa: B008 (immutable)
        outer, self.line = self.line, []
        self.depth += 1
        self.walk(nodes or [], style)
        self.depth -= 1
        pieces, self.line = self.line, outer
        return pieces

    def put(self, text: str, at: Token, style: Style) -> None:
        (self.white if style.white or style.tiny else self.line).append(Piece(text, at.path, at.line, style.bold))

    def walk(self, nodes: Sequence[Node], style: Style) -> None:
        cursor = Cursor(nodes)
        for node in cursor:
            if isinstance(node, Group):
                self.group(node, style)
            elif handler := self.handlers.get(node.text):
                handler(node, cursor, style)
            elif node.text in words.BOLD_SWITCHES:
                style = style._replace(bold=True)
            elif node.text == "\\color":
                style = self._in_colour(cursor, style)
            elif node.text == "\\fontsize":
                style = style._replace(tiny=bool(_TINY_SIZE.fullmatch(source_of(cursor.arguments("kd")))))
            elif node.text in _SIZES:
                style = style._replace(tiny=False)
            elif node.text[0] == "\\":
                self._command(node, cursor, style)
            elif node.text in ("~", "&"):
                self.put(" ", node, style)
            else:
                self.put(
                    node.text if style.maths else _LIGATURE.sub(lambda m: _LIGATURES[m[0]], node.text), node, style
                )

    def group(self, group: Group, style: Style) -> None:
        if group.name in (BRACES, MATHS):
            self.walk(group.children, style._replace(maths=True) if group.name == MATHS else style)
        elif group.name not in _DRAWINGS:
            self.walk(body_of(group), style._replace(maths=style.maths or is_display(group.name)))

    def _command(self, token: Token, cursor: Cursor, style: Style) -> None:
        name = token.text
        if name in (LITERAL, LISTING, PAR):
            self.put(token.literal or " ", token, style)
        elif name in words.BOLD_COMMANDS:
            self.walk(cursor.argument(), style._replace(bold=True))
        elif name in words.SIGNATURES:
            self.walk(cursor.arguments(words.SIGNATURES[name]), style)
        elif name in words.LENGTHS:
            cursor.skip_length()
        elif name in words.SILENT_IN_MATHS or name.startswith(("\\math", "\\<")):
            pass
        elif (symbol := words.symbols().get(name)) is not None:
            is_spaced = style.maths and (symbol in _SPACED or (symbol.isascii() and symbol.isalpha()))
            self.put(f" {symbol} " if is_spaced else symbol, token, style)
        elif style.maths:
            self.put(f" {name[1:]} ", token, style)

    def _operand(self, nodes: Sequence[Node], style: Style) -> str:
        text = text_of(self.captured(nodes, style))
        tight = re.sub(r"^([-−+]) ", r"\1", text)
        return tight if not text or _SIMPLE.fullmatch(tight) or re.fullmatch(r"\([^()]*\)", text) else f"({text})"

    def _script(self, token: Token, cursor: Cursor, style: Style) -> None:
        if token.text in "^_" and not style.maths:
            self.put(token.text, token, style)
        elif script := self._operand(cursor.argument(), style):
            following = cursor.peek()
            gap = " " if isinstance(following, Token) and following.text[0].isalnum() else ""
            mark = "_" if token.text in ("_", "\\textsubscript") else "^"
            self.put(("" if script in ("'", "′") else mark) + script + gap, token, style)

    def _fraction(self, token: Token, cursor: Cursor, style: Style) -> None:
        # Without the space, 2\frac{1}{2} would read 21/2.
        gap = " " if self.line and self.line[-1].text[-1:].isalnum() else ""
        self.put(
            f"{gap}{self._operand(cursor.argument(), style)}/{self._operand(cursor.argument(), style)}", token, style
        )

    def _adjustment(self, token: Token, cursor: Cursor, style: Style) -> None:
        cursor.arguments("dddd" if is_token(cursor.peek(), "pre") else "d")  # a word is read letter by letter

    def _root(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.put("√" + self._operand(cursor.arguments("ok"), style), token, style)

    def _text(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.walk(cursor.argument(), style._replace(maths=False))

    def _formula(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.walk(cursor.arguments("ok"), style._replace(maths=True))
        if token.text in ("\\SI", "\\qty"):
            self.put(" ", token, style)
            self.walk(cursor.argument(), style._replace(maths=True))

    def _link(self, token: Token, cursor: Cursor, style: Style) -> None:
        address = source_of(cursor.argument()).replace("\\", "")
        if token.text != "\\doi":
            self.links.append(address)
        if token.text != "\\href":
            self.put(f"doi:{address}" if token.text == "\\doi" else address, token, style)

    def _accent(self, token: Token, cursor: Cursor, style: Style) -> None:
        base = text_of(self.captured(cursor.argument(), style))
        accented = base[0] + words.ACCENTS[token.text] + base[1:] if base else token.text[1:2]
        self.put(unicodedata.normalize("NFC", accented), token, style)

    def _space_before_word(self, token: Token, cursor: Cursor, style: Style) -> None:
        following = cursor.peek()
        if following and not (isinstance(following, Token) and following.text[0] in ".,;:!?)'-/"):
            self.put(" ", token, style)

    def _line_break(self, token: Token, cursor: Cursor, style: Style) -> None:
        skip_row_spacing(cursor)
        self.put("; " if style.maths else " ", token, style)

    def _coloured(self, token: Token, cursor: Cursor, style: Style) -> None:
        coloured = self._in_colour(cursor, style)
        self.walk(cursor.argument(), coloured)

    def _scaled(self, token: Token, cursor: Cursor, style: Style) -> None:
        shrunk = _TINY_SCALE.fullmatch(source_of(cursor.argument()))
        self.walk(cursor.arguments("ok"), style._replace(tiny=True) if shrunk else style)

    def _in_colour(self, cursor: Cursor, style: Style) -> Style:
        """White in a cell or a box usually stands on a dark ground, so only running text can be hidden."""
        colour = source_of(cursor.arguments("ok")).replace(" ", "").lower()
        return style._replace(white=not self.depth and colour in ("white", "1,1,1", "255,255,255", "ffffff"))


def body_of(environment: Group) -> list[Node]:
    """Without the arguments that set up the environment."""
    signatures = words.ENVIRONMENT_SIGNATURES
    cursor = Cursor(environment.children)
    cursor.arguments(signatures.get(environment.name) or signatures.get(environment.name.rstrip("*"), ""))
    return cursor.rest()


def is_display(name: str) -> bool:
    return name.rstrip("*") in (
        "equation",
        "align",
        "gather",
        "multline",
        "eqnarray",
        "flalign",
        "alignat",
        "displaymath",
        "dmath",
    )


def skip_row_spacing(cursor: Cursor) -> None:
    """The `[2pt]` after `\\\\`. A citation or an interval that opens the next row stays."""
    if re.match(r"\*?\[-?[\d.]+ ?(?:pt|em|ex|mm|cm|in|\\)", source_of(cursor.ahead(5))):
        cursor.arguments("o")
