"""Sites in Python, from its syntax tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from tree_sitter import Language, Node, Query, QueryCursor

from paperaudit.modules.checks.code.settings.used.expressions import LONGEST_EXPRESSION
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.core.records.repo import SourceFile
from paperaudit.modules.inputs.code.syntax import parse

_PATTERNS = """(assignment) @assignment (call) @call (function_definition) @function (pair) @pair
(for_statement) @loop (augmented_assignment) @update"""
_OPAQUE = frozenset(("true", "false", "none", "lambda", "dictionary", "list_comprehension", "comparison_operator"))
_LAST_NAME = re.compile(r"""(\w+)(?:["']\])?$""")
_DECLARES = frozenset(("add_argument", "add_option", "option", "add_arg"))
_DEFAULTS = frozenset(("get", "pop", "setdefault", "getattr", "getenv"))
_WRAPPERS = frozenset(("field", "Field", "Option", "Argument"))
_RANGE = re.compile(r"(?:tqdm\()?[tx]?range\((?:(?P<first>\w+), ?)?(?P<end>[^,()]+?)(?P<more> ?\+ ?1)?\)\)?")
_LONGEST_NAME = 30
_COMMENT = re.compile(r"#([^'\"]*)$")


@dataclass(frozen=True)
class Call:
    """A call, kept until every function's parameters are known. Its sites have no names yet."""

    site: Site
    positional: list[Site | None]
    keywords: set[str]
    open_ended: bool
    """Whether `*` or `**` may pass more."""


@dataclass
class Module:
    sites: list[Site] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    signatures: dict[str, tuple[str, ...]] = field(default_factory=dict)


@cache
def _query(language: Language) -> Query:
    return Query(language, _PATTERNS)


def _text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def _string(node: Node | None) -> str:
    return _text(node).strip("\"'") if node and node.type in ("string", "concatenated_string") else ""


def _last_name(node: Node | None) -> str:
    match = _LAST_NAME.search(_text(node)[-80:])
    return match[1] if match else ""


def _arguments(call: Node) -> tuple[list[Node], dict[str, Node]]:
    listed = call.child_by_field_name("arguments")
    nodes = [node for node in (listed.named_children if listed else ()) if node.type != "comment"]
    keywords = {_text(node.children[0]): node.children[-1] for node in nodes if node.type == "keyword_argument"}
    return [node for node in nodes if node.type != "keyword_argument"], keywords


def _unwrapped(value: Node) -> Node | None:
    """The default in `field(default=1)` or `Option(1)`, and any other value as it is."""
    if value.type != "call" or _last_name(value.children[0]) not in _WRAPPERS:
        return value
    positional, keywords = _arguments(value)
    return keywords.get("default", next(iter(positional), None))


class _Reader:
    def __init__(self, file: SourceFile, definitions: list[Node]) -> None:
        self.file, self.module = file, Module()
        self._subcommands: dict[str, list[tuple[int, str]]] = {}
        self._within = [""] * (len(file.lines) + 1)
        for node in sorted(definitions, key=lambda node: node.start_byte):
            first, last = node.start_point.row, node.end_point.row + 1
            self._within[first:last] = [_function_name(node)] * (last - first)

    def site(self, name: str, value: Node | None, source: Source, owner: str = "", target: str = "") -> Site | None:
        if value is None or value.type in _OPAQUE or value.end_byte - value.start_byte > LONGEST_EXPRESSION:
            return None
        row = value.start_point.row
        line = self.file.lines[row]
        comment = _COMMENT.search(line[-200:]) if "#" in line else None
        place = (self.file.path, row + 1, value.end_point.row + 1)
        note = comment[1] if comment else ""
        return Site(name, _text(value), source, *place, owner, self._within[row], note, target=target)

    def add(self, site: Site | None) -> None:
        if site and site.name:
            self.module.sites.append(site)

    def assignment(self, node: Node) -> None:
        target, value = node.child_by_field_name("left"), node.child_by_field_name("right")
        while value and value.type == "assignment":
            value = value.child_by_field_name("right")
        if target is None or value is None:
            return
        several = target.type in ("pattern_list", "tuple_pattern")
        if several and value.type not in ("expression_list", "tuple"):
            return
        pairs = zip(target.named_children, value.named_children, strict=False) if several else [(target, value)]
        for left, right in pairs:
            self._assign(left, right, _in_class(node))

    def _assign(self, target: Node, value: Node, in_class: str) -> None:
        name = _last_name(target)
        if value.type == "call" and _last_name(value.children[0]) == "add_parser":
            named = "".join(map(_string, _arguments(value)[0][:1]))
            self._subcommands.setdefault(name, []).append((value.start_byte, named))
        if (default := _unwrapped(value)) != value:
            self.add(self.site(name, default, Source.FIELD, in_class))
            return
        source = Source.FIELD if in_class or target.type != "identifier" else Source.VARIABLE
        owner = in_class or _text(target)[-80:].removesuffix(name).rstrip(".")
        for branch in value.named_children[::2] if value.type == "conditional_expression" else [value]:
            self.add(self.site(name, branch, source, owner))

    def update(self, node: Node) -> None:
        target, sign, value = node.children[0], node.children[1], node.children[-1]
        if sign.type in ("*=", "/=") and (site := self.site(_last_name(target), value, Source.VARIABLE)):
            self.add(replace(site, written=f"{_text(target)} {sign.type[0]} ({site.written})"))

    def pair(self, node: Node) -> None:
        self.add(self.site(_string(node.children[0]), node.children[-1], Source.FIELD))

    def loop(self, node: Node) -> None:
        """`for epoch in range(90)` says how many epochs there are."""
        target, values = node.child_by_field_name("left"), node.child_by_field_name("right")
        if target and target.type == "identifier" and (site := self.site(_text(target), values, Source.VARIABLE)):
            counted = _RANGE.fullmatch(site.written)
            self.add(replace(site, name=f"n_{site.name}", written=_count(counted)) if counted else site)

    def function(self, node: Node) -> None:
        owner, names = _function_name(node), []
        parameters = node.child_by_field_name("parameters")
        for parameter in parameters.named_children if parameters else ():
            if parameter.type != "comment":
                names.append(_text(parameter.children[0] if parameter.children else parameter))
                value = parameter.child_by_field_name("value")
                default = _unwrapped(value) if value else None
                source = Source.PARAMETER if default == value else Source.OPTION  # `lr: float = typer.Option(0.1)`
                self.add(self.site(names[-1], default, source, owner))
        self.module.signatures[owner] = tuple(name for name in names if name not in ("self", "cls"))

    def call(self, node: Node) -> None:
        callee = _last_name(node.children[0])
        positional, keywords = _arguments(node)
        if callee in _DECLARES or callee.startswith("DEFINE_"):
            option = self._option(callee, positional, keywords)
            self.add(option and replace(option, subcommand=self._subcommand(node)))
        elif callee in _DEFAULTS and len(positional) > 1:
            self.add(self.site(_string(positional[-2]), positional[-1], Source.PARAMETER))
        elif callee not in _WRAPPERS:
            source = {"set_defaults": Source.OPTION, "dict": Source.FIELD}.get(callee, Source.ARGUMENT)
            assigned = node.parent.child_by_field_name("left") if node.parent else None
            target = _last_name(assigned).replace("loader", "_loader")
            for name, value in keywords.items():
                self.add(self.site(name, value, source, callee, target))
            row = node.start_point.row
            place = (self.file.path, row + 1, row + 1)
            site = Site("", f"'{callee}'", source, *place, _text(node.children[0])[-80:], self._within[row])
            passed = [None if _is_made(value) else self.site("", value, source, callee, target) for value in positional]
            open_ended = any(value.type.endswith("splat") for value in positional)
            self.module.calls.append(Call(site, passed, set(keywords), open_ended))

    def _subcommand(self, call: Node) -> str:
        """The subparser that an option is added to, or the function that click's decorator is on."""
        decorated = call.parent.parent if call.parent and call.parent.type == "decorator" else None
        if decorated:
            return _function_name(decorated.children[-1]).replace("_", "-")
        parsers = self._subcommands.get(_last_name(call.children[0].child_by_field_name("object")), [])
        return next((name for start, name in reversed(parsers) if start < call.start_byte), "")

    def _option(self, callee: str, positional: list[Node], keywords: dict[str, Node]) -> Site | None:
        """An option of argparse, optparse, click or absl."""
        if callee.startswith("DEFINE_") and len(positional) > 1:
            keywords = {"default": positional[1], "help": positional[-1]} | keywords
            positional = positional[:1]
        spellings = [_string(node) for node in positional] or [_string(keywords.get("name"))]
        flags = [flag.lstrip("-") for flag in spellings if flag]
        name = _string(keywords.get("dest")) or next((flag for flag in flags if len(flag) > 1), "".join(flags[:1]))
        site = self.site(name.replace("-", "_"), keywords.get("default"), Source.OPTION)
        return site and replace(site, note=_string(keywords.get("help")) or site.note, flags=tuple(flags))


def _is_made(value: Node) -> bool:
    """Whether it is an object or a text that a call puts together, as most arguments are."""
    return value.type == "call" or (value.type == "string" and value.end_byte - value.start_byte > _LONGEST_NAME)


def _in_class(node: Node) -> str:
    """The name of the class in whose body a statement stands."""
    parent = node.parent
    while parent and parent.type in ("block", "expression_statement", "decorated_definition"):
        parent = parent.parent
    return _text(parent.child_by_field_name("name")) if parent and parent.type == "class_definition" else ""


def _function_name(node: Node) -> str:
    """The name by which it is called, which for a constructor is its class's."""
    name = _text(node.child_by_field_name("name"))
    return (_in_class(node) or name) if name == "__init__" else name


def read_python(file: SourceFile) -> Module:
    tree = parse(file)
    found = QueryCursor(_query(tree.language)).captures(tree.root_node) if tree else {}
    reader = _Reader(file, found.get("function", []))
    for kind, nodes in sorted(found.items()):
        for node in sorted(nodes, key=lambda node: node.start_byte):
            getattr(reader, kind)(node)
    return reader.module


def named_arguments(call: Call, parameters: tuple[str, ...]) -> Iterator[Site]:
    """A call's positional arguments, under the names of the parameters that take them."""
    for name, site in zip(parameters, call.positional, strict=False):
        if site and name != "_":
            yield replace(site, name=name)


def _count(bounds: re.Match[str]) -> str:
    """`range(1, 91)` has 90 rounds. A start that is a name is where a run resumes."""
    first, end = bounds["first"] or "0", bounds["end"]
    if first.isdecimal() and end.isdecimal() and int(first):
        return str(int(end) + bool(bounds["more"]) - int(first))
    return end
