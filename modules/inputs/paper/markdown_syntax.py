"""Markdown as tokens, with `$maths$`, and inline tokens as pieces of plain text."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.builder import PaperBuilder, Piece

# As in Pandoc, "$5 and $6" is no formula: no space just inside a dollar, and no digit after the second.
_MATHS = re.compile(r"\$\$([^$]{1,5000})\$\$|\$(?!\s)([^$]{1,1000})(?<![\s\\])\$(?!\d)|\\\((.{1,1000}?)\\\)", re.DOTALL)
_LONGEST_DISPLAY = 100
_TAG = re.compile(
    r"<(/?)(a|b|big|br|center|code|div|em|figcaption|figure|font|h\d|i|img|li|mark|p|small|span|strong|sub|sup|u|ul|details|summary|table|thead|tbody|caption)\b",
    re.IGNORECASE,
)
INVISIBLE = re.compile(
    r"display:\s*none|visibility:\s*hidden|(?<![\w-])color[:=][\s\"']*(?:white|#fff(?:fff)?\b)|\shidden[\s>]"
    r"|font-size:\s*(?:0|(?:[012]|[012]?\.\d+)(?:px|pt)|0?\.[01]\d*r?em)\s*[;\"']",
    re.IGNORECASE,
)
_PANDOC_SCRIPT = re.compile(r"~(?<![\s~]~)([\w,.+−-]{1,12})~(?![~\d])")
_SCRIPTS = {"sup": "^", "sub": "_"}


@cache
def parser() -> MarkdownIt:
    """Tables are left as paragraphs, since converters often leave out the rule under the header."""
    markdown = MarkdownIt("commonmark", {"maxNesting": 100}).enable("strikethrough")
    markdown.block.ruler.before("fence", "maths", _display_maths, {"alt": ["paragraph"]})
    markdown.block.ruler.disable("code")
    markdown.inline.ruler.before("escape", "maths", _inline_maths)
    markdown.inline.ruler.before("escape", "subscript", _subscript)
    return markdown


def _display_maths(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    if not state.src.startswith("$$", state.bMarks[first] + state.tShift[first]):
        return False
    for last in range(first, min(limit, first + _LONGEST_DISPLAY)):
        formula, closed, rest = state.getLines(first, last + 1, state.blkIndent, False).strip()[2:].partition("$$")
        if closed:
            if not re.fullmatch(r"\s*(?:\(\w+\)|\{#.*\})?\s*", rest):
                return False
            if not silent:
                token = state.push("maths", "", 0)
                token.content, token.info, token.map = formula, rest.strip(), [first, last + 1]
                state.line = last + 1
            return True
    return False


def _inline_maths(state: StateInline, silent: bool) -> bool:
    match = _MATHS.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("maths", "", 0).content = match[1] or match[2] or match[3]
    state.pos = match.end() if match else state.pos
    return match is not None


def _subscript(state: StateInline, silent: bool) -> bool:
    """Pandoc's `t~42~`. A range such as 10~20 and the "about" of ~5 stay as they are."""
    match = _PANDOC_SCRIPT.match(state.src, state.pos, state.posMax)
    if match and not silent:
        state.push("subscript", "", 0).content = match[1]
    state.pos = match.end() if match else state.pos
    return match is not None


def scripted(mark: str, text: str) -> str:
    """Raised with `^` or lowered with `_`, in the notation of all readers."""
    inner = text.strip()
    script = mark + (inner if re.fullmatch(r"[-−+]?\w+|.", inner) else f"({inner})")
    return text.replace(inner, script) if inner else text


class Inline:
    """Turns the text of a block into pieces. Links and hidden text go to the builder."""

    def __init__(self, path: str, paper: PaperBuilder, limits: Limits) -> None:
        self._path, self._paper, self._limits = path, paper, limits
        self.definitions: dict[str, object] = {}

    def maths(self, formula: str) -> str:
        from paperaudit.modules.inputs.paper.latex.fragment import plain_text

        return plain_text(formula, self._path, self._limits, maths=True)

    def pieces(self, source: str, line: int) -> list[Piece]:
        tokens = parser().parseInline(source, self.definitions)[0].children or []
        shown: list[Piece] = []
        hidden: list[Piece] = []
        bold, hiding = 0, ""
        for token, text in self._texts(tokens):
            tag = _TAG.match(token.content) if token.type == "html_inline" else None
            if token.tag == "strong" or (tag and tag[2].lower() in ("b", "strong")):
                bold += token.nesting or (-1 if tag and tag[1] else 1)
            elif tag and not hiding and tag[2] != "img" and INVISIBLE.search(token.content):
                hiding = tag[2]
            elif tag and tag[1] and tag[2] == hiding:
                hiding = ""
            is_bold = bold > 0 or (token.type == "maths" and re.match(r"\\(?:mathbf|textbf|bm)\b", token.content))
            (hidden if hiding else shown).append(Piece(text, self._path, line, bool(is_bold)))
            line += 1 if token.type in ("softbreak", "hardbreak") else token.content.count("\n")
        self._paper.hide(hidden)
        return shown

    def _texts(self, tokens: list[Token]) -> Iterator[tuple[Token, str]]:
        for at, token in enumerate(tokens):
            before, after = tokens[at - 1].content if at else "", "".join(t.content for t in tokens[at + 1 : at + 2])
            if token.type == "code_inline" and before[-1:].isalnum() and after[:1].isalnum():
                yield token, token.markup + token.content + token.markup  # a converter's garbled symbols, not code
            elif token.type in ("text", "code_inline"):
                self._paper.verbatim(token.content)
                yield token, token.content
            elif token.type == "subscript":
                yield token, scripted("_", token.content)
            elif token.type == "maths":
                yield token, self.maths(token.content)
            elif token.type == "html_inline":
                yield token, _html(token.content, before, after)
            elif token.tag == "em" and before[-1:].isdigit() and after[:1].isdigit():
                yield token, token.markup  # 3*3*64 is a product, and never 3364
            else:
                if token.type == "link_open":
                    self._paper.links.append(str(token.attrs["href"]))
                yield token, " " if token.type in ("softbreak", "hardbreak") else ""


def _html(markup: str, before: str, after: str) -> str:
    tag = _TAG.match(markup)
    if tag is None:
        return "" if markup.startswith("<!--") else markup  # such as a <mask> token
    name, closing = tag[2].lower(), bool(tag[1])
    if name not in _SCRIPTS:
        return " " if name in ("br", "p", "div", "li") else ""
    is_simple = re.fullmatch(r"[-−+]?\w+|.", before if closing else after)
    return ("" if is_simple else ")") if closing else _SCRIPTS[name] + ("" if is_simple else "(")
