"""Expanded tokens nested into groups, formulas and environments. Unbalanced source is read as far as it goes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.latex.tokens import PAR, Token

BRACES, MATHS, DISPLAY = "{", "$", "displaymath"
_OPENERS = {"{": BRACES, "\\bgroup": BRACES, "\\begingroup": BRACES, "\\(": MATHS, "\\[": DISPLAY}
_CLOSERS = {"}": BRACES, "\\egroup": BRACES, "\\endgroup": BRACES, "\\)": MATHS, "\\]": DISPLAY}
_LENGTH = re.compile(r"[ =]|=?[-+]?[\d.]*(?:pt|em|ex|in|cm|mm|bp|mu|\d)|\\(?:baselineskip|\w+width)")


class Group(NamedTuple):
    name: str
    """BRACES, MATHS or the name of an environment."""
    at: Token
    children: "list[Node]"


Node = Token | Group


def nest(tokens: Sequence[Token], deepest: int) -> list[Node]:
    stack = [Group("", Token("", "", 1), [])]
    for token in tokens:
        opens, closes = _effect(token, stack[-1].name)
        if closes:
            _close(stack, closes)
        if opens == "document" and all(group.name != "document" for group in stack):
            del stack[1:]  # whatever the preamble seemed to leave open
        if opens:
            if len(stack) > deepest:
                raise InputError(
                    f"{token.path}:{token.line}: groups nest over {deepest} deep. Close them, or raise limits.nesting."
                )
            group = Group(opens, token, [])
            stack[-1].children.append(group)
            stack.append(group)
        elif not closes or token.text == PAR:
            stack[-1].children.append(token)
    return stack[0].children


def _effect(token: Token, inside: str) -> tuple[str | None, str | None]:
    """What the token opens and what it closes."""
    match token.text:
        case "$" | "\\par" if inside == MATHS:
            return None, MATHS
        case "$":
            return MATHS, None
        case "$$":
            return {MATHS: (MATHS, MATHS), DISPLAY: (None, DISPLAY)}.get(inside, (DISPLAY, None))
        case "\\begin":
            return token.literal or "?", None
        case "\\end":
            return None, token.literal or "?"
    return _OPENERS.get(token.text), _CLOSERS.get(token.text)


def _close(stack: list[Group], name: str) -> None:
    for depth in range(len(stack) - 1, 0, -1):
        if stack[depth].name == name:
            del stack[depth:]
            return
        if name == BRACES and stack[depth].name != MATHS:
            return  # a stray brace does not end an environment


def is_token(node: Node | None, *texts: str) -> bool:
    return isinstance(node, Token) and node.text in texts


def source_of(nodes: Sequence[Node] | None) -> str:
    """For keys and names, which are not typeset."""
    return "".join(source_of(n.children) if isinstance(n, Group) else n.literal or n.text for n in nodes or ()).strip()


def split(nodes: Sequence[Node], *separators: str) -> list[list[Node]]:
    parts: list[list[Node]] = [[]]
    for node in nodes:
        if is_token(node, *separators):
            parts.append([])
        else:
            parts[-1].append(node)
    return parts


class Cursor:
    """Reads nodes in turn, and the arguments that follow a command."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._stack = list(reversed(nodes))

    def __iter__(self) -> Iterator[Node]:
        while self._stack:
            yield self._stack.pop()

    def peek(self) -> Node | None:
        return self._stack[-1] if self._stack else None

    def ahead(self, count: int) -> list[Node]:
        return self._stack[: -count - 1 : -1]

    def rest(self) -> list[Node]:
        return list(self)

    def star(self) -> bool:
        return is_token(self.peek(), "*") and bool(self._stack.pop())

    def optional(self) -> list[Node] | None:
        start = len(self._stack) - 1 - is_token(self.peek(), " ")
        if start < 0 or not is_token(self._stack[start], "["):
            return None
        for end in range(start - 1, max(start - 400, -1), -1):
            if is_token(self._stack[end], "]"):
                inside = self._stack[end + 1 : start][::-1]
                del self._stack[end:]
                return inside
        return None

    def argument(self) -> list[Node]:
        while is_token(self.peek(), " "):
            self._stack.pop()
        if not self._stack:
            return []
        node = self._stack.pop()
        if isinstance(node, Group):
            return node.children if node.name == BRACES else [node]
        if node.text[0] != "\\" and len(node.text) > 1:
            self._stack.append(node._replace(text=node.text[1:]))
            return [node._replace(text=node.text[0])]
        return [node]

    def arguments(self, signature: str) -> list[Node]:
        """Skip arguments by letter: `o` optional, `d` dropped, `k` kept. The kept ones are returned."""
        kept: list[Node] = []
        self.star()
        for letter in signature:
            found = self.optional() if letter == "o" else self.argument()
            kept += found if found and letter == "k" else []
        return kept

    def skip_length(self) -> None:
        """As after `\\vskip`, or in `\\tabcolsep=3pt`."""
        for _ in range(4):
            node = self.peek()
            if isinstance(node, Token) and _LENGTH.fullmatch(node.text):
                self._stack.pop()
