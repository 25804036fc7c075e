"""What shell text starts, read from its syntax tree. Nothing is run."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import NamedTuple

from tree_sitter import Node

from paperaudit.modules.inputs.code.syntax import parse_text

_WRAPPERS = frozenset(("nohup", "time", "env", "exec", "eval"))
_PLACEHOLDER = re.compile(r"(?<![<\d'\"])<[A-Za-z][\w ./|,-]{0,60}(?<! )>")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_EXPANSION = re.compile(r"\$[{(]?(?P<name>\w+)(?P<index>\[[^\]]*\])?(?::?[-=](?P<default>[^}]*))?[})]?")
_COUNTING = re.compile(
    r"\{(\d+)\.\.(\d+)\}|(?:\$\(|`)seq +(?:(\d+) +)?(\d+) *[)`]|\(\( *\w+ *= *(\d+) *; *\w+ *(<=?) *(\d+) *;.*"
)
_BRANCHES = frozenset(("if_statement", "elif_clause", "else_clause", "case_item", "while_statement"))
_MOST_VALUES = 100
_LONGEST_VALUE = 4_000
_DEEPEST = 60


class Spelling(NamedTuple):
    """One value that a word can have."""

    text: str
    line: int
    """Where it is written, which for a variable is its definition."""
    known: bool = True
    """False if only the person who runs the command knows it: `$1`, `<path>`."""


Word = tuple[Spelling, ...]
"""A word has several values in a loop, or after a branch."""


@dataclass(frozen=True)
class Invocation:
    """One program that is started, without `nohup`, `time`, `env` and redirections."""

    words: tuple[Word, ...]
    env: Mapping[str, str]
    """What the text exports, or sets before the program's name."""
    cwd: str
    """Relative to where the text starts, which is "."."""
    line: int
    end_line: int

    @property
    def argv(self) -> tuple[str, ...]:
        """Unquoted, with the first value of each variable. One that is unknown stays as written."""
        return tuple(word[0].text for word in self.words)


def read_shell(text: str) -> list[Invocation]:
    """The programs that a line or a script starts, in order. `cd` and `export` show in their folder and environment."""
    return Shell().read(text)


@dataclass
class Shell:
    """Variables and the working folder, which last from one text to the next."""

    cwd: str = "."
    variables: dict[str, Word] = field(default_factory=dict)
    exported: dict[str, str] = field(default_factory=dict)
    _first_line: int = 1

    def read(self, text: str, first_line: int = 1) -> list[Invocation]:
        self._first_line = first_line
        quoted = _PLACEHOLDER.sub(r"'\g<0>'", re.sub(r"\\[ \t\r]+\n", "\\\\\n", text))
        return list(self._walk(parse_text("shell", f"{quoted}\n").root_node, certain=True, depth=0))

    def _walk(self, node: Node, certain: bool, depth: int) -> Iterator[Invocation]:
        if node.type == "command":
            yield from self._command(node)
        elif node.type == "variable_assignment":
            self._assign(node, certain)
        elif depth < _DEEPEST and node.type != "heredoc_body":
            self._start_loop(node)
            outer = self.cwd
            body = node.child_by_field_name("body") if node.type.endswith("for_statement") else None
            for child in [body] if body else node.named_children:
                yield from self._walk(child, certain and node.type not in _BRANCHES, depth + 1)
            if node.type in ("subshell", "command_substitution"):
                self.cwd = outer

    def _assign(self, node: Node, certain: bool) -> None:
        name, value = _text(node.children[0]), node.child_by_field_name("value")
        items = value.named_children if value and value.type == "array" else filter(None, [value])
        word = self._values(item for item in items if item.type != "comment") or (Spelling("", self._line(node)),)
        if node.children[1].type == "+=" and (earlier := self.variables.get(name)):
            word = _joined([earlier, word])
        self.variables[name] = word if certain else (*word, *self.variables.get(name, ()))[:_MOST_VALUES]
        if name in self.exported or (node.parent and node.parent.children[0].type == "export"):
            self.exported = self.exported | {name: word[0].text}

    def _start_loop(self, node: Node) -> None:
        if node.type == "for_statement" and (variable := node.child_by_field_name("variable")):
            values = self._values(node.children_by_field_name("value"))
            split = [item._replace(text=text) for item in values for text in item.text.split()]
            self.variables[_text(variable)] = tuple(split[:_MOST_VALUES])
        elif node.type == "c_style_for_statement" and (head := re.match(r"for *(\(\( *(\w+).*)", _text(node)[:200])):
            self.variables[head[2]] = _counted(head[1], self._line(node))

    def _command(self, node: Node) -> Iterator[Invocation]:
        env = self.exported
        words: list[Word] = []
        for child in node.children:
            if child.type.endswith("redirect") or child.type == "comment":
                continue
            word = self._word(child)
            if not words and (assigned := _ASSIGNMENT.fullmatch(word[0].text)):
                env = env | {assigned[1]: assigned[2]}
            elif words or word[0].text not in _WRAPPERS:
                words += _split(word) if _text(child).startswith("$") else [word]
        if len(words) > 1 and words[0][0].text == "cd":
            self.cwd = posixpath.normpath(posixpath.join(self.cwd, words[1][0].text))
        elif words:
            yield Invocation(tuple(words), env, self.cwd, self._line(node), self._first_line + node.end_point.row)

    def _values(self, nodes: Iterable[Node]) -> Word:
        return tuple(islice((item for node in nodes for item in self._word(node)), _MOST_VALUES))

    def _word(self, node: Node) -> Word:
        text, line = _text(node), self._line(node)
        if counted := _counted(text, line):
            return counted
        match node.type:
            case "simple_expansion" | "expansion" | "command_substitution" | "arithmetic_expansion":
                return self._expanded(text.strip(), line)
            case "raw_string":
                return (Spelling(text[1:-1], line, not _PLACEHOLDER.fullmatch(text[1:-1])),)
            case "string" | "concatenation" | "command_name" | "variable_assignment":
                return _joined(list(self._parts(node)) or [(Spelling("", line),)])
        return (Spelling(re.sub(r"\\(.)", r"\1", text), line),)

    def _parts(self, node: Node) -> Iterator[Word]:
        if node.type != "string":
            yield from map(self._word, node.children)
            return
        raw, done = node.text or b"", 1
        for child in (*(child for child in node.named_children if child.type != "string_content"), None):
            start = child.start_byte - node.start_byte if child else len(raw) - 1
            start += len(_text(child)) - len(_text(child).lstrip()) if child else 0
            if between := re.sub(r'\\\n|\\([$"\\`])', r"\1", raw[done:start].decode(errors="replace")):
                yield (Spelling(between, self._line(node)),)
            if child:
                yield self._word(child)
                done = child.end_byte - node.start_byte

    def _expanded(self, text: str, line: int) -> Word:
        match = _EXPANSION.fullmatch(text)
        if match and (word := self.variables.get(match["name"])):
            index = (match["index"] or "").strip("[]")
            return (word[int(index[:3]) :][:1] if index.isdecimal() else word) or word
        if match and match["default"] and "$" not in match["default"]:
            return (Spelling(match["default"].strip("\"'"), line),)
        return (Spelling(text, line, known=False),)

    def _line(self, node: Node) -> int:
        return self._first_line + node.start_point.row


def _text(node: Node) -> str:
    return node.text.decode(errors="replace") if node.text else ""


def _counted(text: str, line: int) -> Word:
    """The values of `{1..5}`, `$(seq 1 5)` or `((i=0; i<5; i++))`."""
    match = _COUNTING.fullmatch(text[:200])
    if match is None:
        return ()
    first, last = int(match[1] or match[3] or match[5] or 1), int(match[2] or match[4] or match[7]) - (match[6] == "<")
    if last - first >= _MOST_VALUES:
        return (Spelling(text, line, known=False),)
    return tuple(Spelling(str(number), line) for number in range(first, last + 1))


def _joined(parts: list[Word]) -> Word:
    """Each way to put the parts together. It is placed where its last part is written."""
    ways = islice(product(*parts), _MOST_VALUES)
    return tuple(
        Spelling("".join(item.text for item in way)[:_LONGEST_VALUE], way[-1].line, all(item.known for item in way))
        for way in ways
    )


def _split(word: Word) -> list[Word]:
    """A variable outside quotes can hold several words."""
    if len(word) > 1 or word[0].text.startswith(("$(", "${")):
        return [word]
    return [(Spelling(text, word[0].line, word[0].known or "$" not in text),) for text in word[0].text.split()]
