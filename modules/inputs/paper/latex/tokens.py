"""LaTeX source as tokens that know their file and line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

PAR = "\\par"
LITERAL = "\\<literal>"
LISTING = "\\<listing>"

_TOKEN = re.compile(
    r"\\begin\s*\{(?P<env>[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|CCSXML)\}"
    r"(?P<listing>.*?)(?:\\end\s*\{(?P=env)\}|\Z)"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^a-zA-Z\s{\[])(?P<verb>[^\n]{0,500}?)(?P=mark)"
    r"|(?P<linking>\\(?:url|href|path|nolinkurl))\s*\{(?P<address>(?:[^{}\n#\\]|\\[^a-zA-Z]|#(?!\d))*)\}"
    r"|(?P<comment>%[^\n]*(?:\n[ \t]*+(?!\n))?)"
    r"|(?P<blank>[ \t]*+\n(?:[ \t]*+\n)+[ \t]*)"
    r"|(?P<space>[ \t]*+\n[ \t]*|[ \t]+)"
    r"|(?P<word>\\[a-zA-Z@]+)[ \t]*+(?:\n[ \t]*+(?!\n))?"
    r"|\\.|#+\d?|\$\$|[^\\%#$\s{}\[\]&^_~*]+|.",
    re.DOTALL,
)
_PRINTED_LISTINGS = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted")


class Token(NamedTuple):
    text: str
    path: str
    line: int
    literal: str = ""
    """What a LITERAL or LISTING prints."""
    final: bool = False
    """Not to be expanded again."""


def tokenize(source: str, path: str) -> Iterator[Token]:
    line = 1
    for match in _TOKEN.finditer(source):
        kind = match.lastgroup
        if kind is None:
            yield Token("\\ " if match[0] == "\\\n" else match[0], path, line)
        elif kind in ("space", "blank", "word"):
            yield Token(match["word"] or (" " if kind == "space" else PAR), path, line)
        elif kind == "verb":
            yield Token(LITERAL, path, line, match["verb"])
        elif kind == "address":
            yield Token(match["linking"], path, line)
            yield Token(LITERAL, path, line, match["address"].replace("\\", ""))
        elif kind == "listing" and match["env"] in _PRINTED_LISTINGS:
            yield Token(LISTING, path, line, match["listing"])
        line += match[0].count("\n")


def spelled(tokens: Iterable[Token]) -> str:
    return "".join(token.literal or token.text for token in tokens).strip()


class Stream:
    """Tokens to read, in front of which more can be put. Arguments come unexpanded."""

    def __init__(self) -> None:
        self._stack: list[Token] = []

    def __bool__(self) -> bool:
        return bool(self._stack)

    def push(self, tokens: list[Token]) -> None:
        self._stack += reversed(tokens)

    def pop(self) -> Token:
        return self._stack.pop()

    def peek(self) -> str:
        return self._stack[-1].text if self._stack else ""

    def accept(self, text: str) -> bool:
        """Consume `text` if it comes next, after a space at most."""
        ahead = [token.text for token in self._stack[:-3:-1]]
        count = 1 if ahead[:1] == [text] else 2 if ahead == [" ", text] else 0
        del self._stack[len(self._stack) - count :]
        return count > 0

    def argument(self) -> list[Token]:
        while self.peek() == " ":
            self.pop()
        if self.peek() in ("", "}"):
            return []
        token = self.pop()
        if token.text == "{":
            return self.until("}")
        if token.text[0] not in "\\#" and len(token.text) > 1:
            self.push([token._replace(text=token.text[1:])])
            return [token._replace(text=token.text[0])]
        return [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Token]:
        """Up to the first `closer` outside braces, which is consumed."""
        tokens, depth = [], 0
        while self._stack:
            token = self._stack.pop()
            if token.text == closer and depth == 0:
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens
