"""Source with its files included, its conditions decided and its own macros expanded."""

import re
from collections.abc import Iterable
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.paper.latex.macros import Macros
from paperaudit.modules.inputs.paper.latex.project import Project
from paperaudit.modules.inputs.paper.latex.tokens import Stream, Token, spelled, tokenize

_END_OF_FILE = "\\<end of file>"
_TOKEN_COST = 20
_TAKES_ARGUMENTS = re.compile(
    r"\\if(?:f|thenelse|toggle|bool(?:expr)?|def|undef|cs(?:un)?def|str\w+|blank|num\w+|def(?!ined)\w+)"
)
_SWITCH = re.compile(r"\\(?:(?:new|provide|(?P<set>set))(?:boolean|bool|toggle)|(?:bool|toggle)(?P<to>true|false))")
_INCLUDES = ("\\input", "\\include", "\\subfile", "\\import", "\\subimport", "\\@@input")


class Expander:
    """Reads through the main file once."""

    def __init__(self, limits: Limits, project: Project) -> None:
        self._limits, self._project = limits, project
        self._stream = Stream()
        self._macros = Macros(self._stream)
        self._flags = {"\\iftrue": True, "\\iffalse": False}
        self._open: list[str] = []
        self._expansions = self._size = 0
        self._in_document = False
        self.bibliographies: list[Path | None] = []
        """The .bib files, or a .bbl of biblatex, that the paper names. None stands for one that is missing."""
        self.style = ""
        """The class, package options and bibliography style, which decide how citations print."""

    def expand(self, source: str, path: str) -> list[Token]:
        self._include(source, path)
        tokens = []
        while self._stream:
            token = self._stream.pop()
            if token.text[0] != "\\":
                tokens.append(token)
            elif token.text in self._macros.table and not token.final:
                self._apply(token.text, token)
            elif token.text in ("\\begin", "\\end"):
                tokens += self._environment(token)
            elif not (self._macros.define(token) or self._choice(token) or self._condition(token) or self._file(token)):
                tokens.append(token)
        return tokens

    def _apply(self, name: str, at: Token) -> None:
        self._expansions += 1
        if self._expansions > self._limits.macro_expansions:
            raise InputError(
                f"{at.path}:{at.line}: {name} expands without end. Give the PDF, or raise limits.macro_expansions."
            )
        self._push(self._macros.table[name].applied(self._stream, at))

    def _push(self, tokens: Iterable[Token]) -> None:
        counted = []
        for token in tokens:
            self._size += _TOKEN_COST + len(token.text) + len(token.literal)
            if self._size > self._limits.text_mb * MB:
                raise InputError(f"{token.path} expands to too much text. Give the PDF, or raise limits.text_mb.")
            counted.append(token)
        self._stream.push(counted)

    def _include(self, source: str, path: str) -> None:
        if path in self._open or len(self._open) > self._limits.nesting:
            raise InputError(f"{path} includes itself, or is included too deeply. Break the chain of \\input.")
        self._open.append(path)
        self._stream.push([Token(_END_OF_FILE, path, 1)])
        self._push(tokenize(source, path))

    def _environment(self, token: Token) -> list[Token]:
        """`\\begin{name}` as one token, with the name as its literal."""
        name = spelled(self._stream.argument())
        if f"{token.text}:{name}" in self._macros.table:
            self._apply(f"{token.text}:{name}", token)
            return []
        if name == "document":
            if self._in_document and len(self._open) > 1:  # a subfile's own
                return []
            self._in_document = True
        return [token._replace(literal=name)]

    def _choice(self, token: Token) -> bool:
        """The switches and tests of ifthen and etoolbox, whose branches are arguments."""
        name, stream = token.text, self._stream
        if declared := _SWITCH.fullmatch(name):
            flag = f"\\if{self._argument_text()}"
            if declared["set"]:
                self._flags[flag] = self._argument_text().lower() == "true"
            elif declared["to"] or flag not in self._flags:
                self._flags[flag] = declared["to"] == "true"
        elif name in ("\\ifthenelse", "\\iftoggle", "\\ifbool", "\\nottoggle", "\\notbool"):
            test = self._argument_text()
            test = test if name == "\\ifthenelse" else f"\\boolean{{{test}}}"
            holds = self._is_true(f"\\not{test}" if name.startswith("\\not") else test)
            branches = stream.argument(), stream.argument()
            stream.push(branches[not holds])
        else:
            return False
        return True

    def _is_true(self, test: str) -> bool:
        """A test that cannot be decided here is taken to hold."""
        rest = re.sub(r"^\\(?:not|NOT)\s*", "", test)
        if switch := re.fullmatch(r"\\boolean\s*\{(\w+)\}", rest):
            holds = self._flags.get(f"\\if{switch[1]}", rest == test)
        elif sides := re.fullmatch(r"\\equal\s*\{([^{}]*)\}\s*\{([^{}]*)\}|(\d+)\s*=\s*(\d+)", rest):
            holds = (sides[1], sides[3]) == (sides[2], sides[4])
        else:
            return True
        return holds == (rest == test)

    def _condition(self, token: Token) -> bool:
        name = token.text
        switch = re.fullmatch(r"\\(\w+?)(true|false)", name)
        if name == "\\newif":
            self._flags[spelled(self._stream.argument())] = False
        elif switch and f"\\if{switch[1]}" in self._flags:
            self._flags[f"\\if{switch[1]}"] = switch[2] == "true"
        elif name == "\\else" or (_is_condition(name) and not self._holds(name)):
            self._skip_branch()
        else:
            return name == "\\fi" or _is_condition(name)
        return True

    def _holds(self, name: str) -> bool:
        """A test that cannot be decided here is taken to hold."""
        if name == "\\ifdefined":
            return spelled(self._stream.argument()) in self._macros.table
        if name == "\\ifx":
            first, second = (spelled(self._stream.argument()) for _ in range(2))
            meanings = [
                spelled(self._macros.table[side].body) if side in self._macros.table else None
                for side in (first, second)
            ]
            return meanings[0] == meanings[1]
        if name in ("\\ifnum", "\\ifdim", "\\if"):
            test = ""
            while self._stream.peek() not in ("", "\\else", "\\fi", "\\par", "{", "}") and not re.search(
                r"[<=>].|\d\d$", test
            ):
                part = self._stream.pop().text
                test += spelled(self._macros.table[part].body) if part in self._macros.table else part.strip()
                if name == "\\if" and len(test) > 1:
                    break
            sides = re.fullmatch(r"(\d+)=(\d+)|(\d)(\d)", test)
            return not sides or (sides[1], sides[3]) == (sides[2], sides[4])
        return self._flags.get(name, True)

    def _skip_branch(self) -> None:
        depth = 0
        while self._stream.peek() not in ("", _END_OF_FILE):
            name = self._stream.pop().text
            if name == "\\newif":
                self._stream.argument()
            if depth == 0 and name in ("\\else", "\\fi"):
                return
            depth += _is_condition(name) - (name == "\\fi")

    def _file(self, token: Token) -> bool:
        name = token.text
        if name == _END_OF_FILE:
            self._open = self._open[: self._open.index(token.path)] if token.path in self._open else self._open
        elif name == "\\endinput":
            while self._stream.peek() not in ("", _END_OF_FILE):
                self._stream.pop()
        elif name in _INCLUDES:
            self._input(token, self._project)
        elif name in (
            "\\documentclass",
            "\\usepackage",
            "\\RequirePackage",
            "\\bibliographystyle",
            "\\setcitestyle",
            "\\PassOptionsToPackage",
        ):
            self._package(name, self._project)
        elif name in ("\\bibliography", "\\addbibresource"):
            self._bibliography(token, self._project)
        else:
            return False
        return True

    def _input(self, at: Token, project: Project) -> None:
        name = self._argument_text() + "/" if at.text.endswith("import") else ""
        if self._stream.accept("{"):
            name += self._expanded(self._stream.until("}"))
        else:
            while self._stream.peek()[:1] not in ("", " ", "\\", "}"):
                name += self._stream.pop().text
        if path := project.find(name.strip('"'), ".tex", at.path):
            if path.suffix not in (".pgf", ".tikz", ".pdf_tex"):
                relative, text = project.read(path)
                self._include(text, relative)
        elif project.is_outside(name):
            raise InputError(
                f"{at.path}:{at.line}: {name} lies outside the paper's folder. Give a folder that holds both."
            )
        elif self._in_document:  # in a preamble it may be a file of the TeX installation
            raise InputError(
                f"{at.path}:{at.line}: the included file {name} is missing or private. Add it, or give the PDF."
            )

    def _package(self, command: str, project: Project) -> None:
        options, names = spelled(self._stream.optional() or []), self._argument_text()
        self.style += f" {command[1:]}[{options}]{{{names}}}"
        if command == "\\PassOptionsToPackage":
            self.style += self._argument_text()
        if command == "\\documentclass" and self._in_document:
            while self._stream and self._stream.pop().text != "\\begin":
                pass
            self._stream.argument()
        for name in names.split(",") if command in ("\\usepackage", "\\RequirePackage") else []:
            if (path := project.find(name.strip() + ".sty", "")) and path.name not in " ".join(project.texts):
                relative, text = project.read(path)
                # A venue's style is TeX programming. A file of the authors' own macros has next to no internals.
                if len(re.findall(r"\\[a-zA-Z]*@", text)) < len(re.findall(r"\\newcommand|\\def", text)) / 2:
                    self._include(text, relative)
                else:
                    self.style += " ".join(
                        re.findall(r"(?m)^\s*\\(bibliographystyle\{\w+\}|RequirePackage\S*\{natbib\})", text)
                    )

    def _bibliography(self, at: Token, project: Project) -> None:
        self._stream.optional()
        paths = [project.find(name.strip(), ".bib") for name in self._argument_text().split(",")]
        paths = [path if path and path.stat().st_size <= self._limits.text_mb * MB else None for path in paths]
        compiled = None if all(paths) else project.find(project.main.stem + ".bbl", "")
        if compiled and "\\bibitem" in project.read(compiled)[1]:
            relative, text = project.read(compiled)
            self._include(text, relative)
            return
        self.bibliographies += [compiled] if compiled else paths
        if at.text == "\\bibliography":
            self._stream.push([at._replace(text="\\printbibliography")])

    def _argument_text(self) -> str:
        return self._expanded(self._stream.argument())

    def _expanded(self, tokens: list[Token]) -> str:
        table = self._macros.table
        return spelled(new for old in tokens[:100] for new in (table[old.text].body if old.text in table else [old]))


def _is_condition(name: str) -> bool:
    return name.startswith("\\if") and not _TAKES_ARGUMENTS.fullmatch(name)
