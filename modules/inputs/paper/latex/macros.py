"""The paper's own macros: their definitions and their use."""

import re
from typing import NamedTuple

from paperaudit.modules.inputs.paper.latex.tokens import Stream, Token, spelled, tokenize

_STRUCTURE = re.compile(
    r"\\(?:(?:sub)*(?:section|paragraph)|chapter|caption|(?:no)?cite\w*|ref|label|(?:make)?title|author|item|bibitem"
    r"|footnote|begin|end|input|include|appendix|bibliography|textbf|url|href|par|and|And|AND|\\|abstract|newblock|doi"
    r"|(?:begin|end):(?:abstract|document|thebibliography|CSLReferences"
    r"|(?:figure|table|tabular|equation|align|algorithm)\*?))"
)
_COUNTER_FORMAT = re.compile(r"\\the(section|subsection|figure|table|equation|algorithm)")
NUMBERING = "\\<numbering>"
_NEW_COMMAND = ("\\newcommand", "\\renewcommand", "\\providecommand", "\\DeclareRobustCommand", "\\newrobustcmd")
_DOCUMENT_COMMAND = ("\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand")
_PATCH = re.compile(r"\\x?(patch|appto|preto)cmd")


class Macro(NamedTuple):
    body: list[Token]
    parameters: tuple[list[Token] | str | None, ...] = ()
    """For each: the default of an optional one, the token that ends a delimited one, or None."""
    opener: str = ""

    def applied(self, stream: Stream, at: Token) -> list[Token]:
        """The body, which stands where the macro is used, with its arguments, which stay where they are."""
        if self.opener:
            stream.accept(self.opener)
        arguments = [_argument(stream, parameter, at) for parameter in self.parameters]
        tokens = []
        for token in self.body:
            if token.text.startswith("##"):
                tokens.append(at._replace(text=token.text[1:]))
            elif token.text[0] == "#" and token.text[1:] and 0 < int(token.text[1:]) <= len(arguments):
                tokens += arguments[int(token.text[1:]) - 1]
            else:
                tokens.append(Token(token.text, at.path, at.line, token.literal, token.final))
        return tokens


def _argument(stream: Stream, parameter: list[Token] | str | None, at: Token) -> list[Token]:
    if parameter is None:
        return stream.argument()
    if isinstance(parameter, str):
        return stream.until(parameter)
    given = stream.optional()
    return [token._replace(path=at.path, line=at.line) for token in parameter] if given is None else given


class Macros:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.table: dict[str, Macro] = {}

    def define(self, token: Token) -> bool:
        """Read the definition that this token starts, if it starts one."""
        stream, command = self._stream, token.text
        if command in _NEW_COMMAND:
            name, parameters = self._name(), self._parameters()
            macro = Macro(stream.argument(), parameters)
            if command != "\\providecommand" or name not in self.table:
                self._set(name, macro, token)
        elif command in ("\\newenvironment", "\\renewenvironment"):
            name, parameters = self._name(), self._parameters()
            self._set(f"\\begin:{name}", Macro(stream.argument(), parameters), token)
            self._set(f"\\end:{name}", Macro(stream.argument()), token)
        elif command in ("\\def", "\\gdef", "\\edef", "\\xdef"):
            self._primitive(token)
        elif command in _DOCUMENT_COMMAND:
            name, letters = self._name(), re.findall(r"[mo]|O\{[^{}]*\}", spelled(stream.argument()))
            defaults = tuple(None if letter == "m" else list(tokenize(letter[2:-1], "")) for letter in letters)
            self._set(name, Macro(stream.argument(), defaults), token)
        elif command == "\\DeclareMathOperator":
            name = self._name()
            self._set(name, Macro([*tokenize("\\operatorname{", ""), *stream.argument(), *tokenize("}", "")]), token)
        elif patch := _PATCH.fullmatch(command):  # its arguments are pieces of code, and need not balance
            stream.optional()
            for _ in range(5 if patch[1] == "patch" else 4):
                stream.argument()
        elif command == "\\let":
            name = spelled(stream.argument())
            stream.accept("=")
            meaning = [old._replace(final=True) for old in stream.argument()]
            self._set(name, self.table.get(spelled(meaning), Macro(meaning)), token)
        else:
            return False
        return True

    def _name(self) -> str:
        self._stream.accept("*")
        return spelled(self._stream.argument())

    def _parameters(self) -> tuple[list[Token] | None, ...]:
        count = spelled(self._stream.optional() or [])
        if not re.fullmatch(r"[1-9]", count):
            return ()
        return (self._stream.optional(), *[None] * (int(count) - 1))

    def _primitive(self, at: Token) -> None:
        name = spelled(self._stream.argument())
        pattern = [token.text for token in self._stream.until("{")]
        body = self._stream.until("}")
        marks = [(text, after) for text, after in zip(pattern, [*pattern[1:], "#"], strict=False) if text[0] == "#"]
        # Text is read in words, so only a bracket, a space or a command can be found as a delimiter.
        ends = tuple(after if after[0] in "]\\ " else None for _, after in marks)
        if at.text in ("\\edef", "\\xdef"):
            body = [
                new for old in body for new in (self.table.get(name, Macro([])).body if old.text == name else [old])
            ][:10_000]
        self._set(name, Macro(body, ends, pattern[0] if pattern and pattern[0][0] != "#" else ""), at)

    def _set(self, name: str, macro: Macro, at: Token) -> None:
        """How a style draws a heading or a caption does not matter here, and TeX's internals cannot be followed."""
        if counter := _COUNTER_FORMAT.fullmatch(name):
            body = [token._replace(final=True) if token.text == name else token for token in macro.body]
            self._stream.push(
                [at._replace(text=NUMBERING, literal=counter[1]), at._replace(text="{"), *body, at._replace(text="}")]
            )
        elif name == "\\onedot":  # a common macro, written with internals, behind \eg and \etal
            self.table[name] = Macro(list(tokenize(".\\xspace", "")))
        elif name.startswith("\\") and not _STRUCTURE.fullmatch(name) and name != "\\csname":
            internal = any(
                "@" in token.text[1:] and len(token.text) > 2 and token.text[0] == "\\" for token in macro.body
            )
            if not internal:
                self.table[name] = macro
