"""A file cut into functions, classes and chunks. Every line with text lies in exactly one unit."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from paperaudit.modules.core.records.repo import SourceFile, Unit
from paperaudit.modules.inputs.code.syntax import parse

_CHUNK_LINES = 60
_LONGEST_UNIT = 150
_DEEPEST = 8
_KINDS = dict.fromkeys(
    (
        "function_definition",
        "function_declaration",
        "method_definition",
        "method_declaration",
        "constructor_declaration",
        "macro_definition",
    ),
    "function",
) | dict.fromkeys(
    (
        "class_definition",
        "class_declaration",
        "class_specifier",
        "struct_specifier",
        "struct_definition",
        "interface_declaration",
    ),
    "class",
)
_WRAPPERS = ("decorated_definition", "template_declaration", "export_statement")
_NAME = re.compile(r"[\w.:!~]+(?=\s*[({<])|(?<=struct )\w+")

Span = tuple[int, int, str, str]
"""First line, last line, name and kind."""


def units_of(file: SourceFile) -> list[Unit]:
    tree = parse(file)
    whole: Span = (1, len(file.lines), "", "chunk")
    spans = _covering(whole, list(_definitions(tree.root_node, "", _DEEPEST)) if tree else [])
    return [unit for span in spans for unit in _pieces(file, span)]


def _definitions(parent: Node, scope: str, depth: int) -> Iterator[Span]:
    for node in parent.named_children:
        kind = _KINDS.get(node.type)
        if kind is None:
            if depth and node.end_point.row > node.start_point.row:
                yield from _definitions(node, scope, depth - 1)
            continue
        outer = parent if parent.type in _WRAPPERS else node
        name = scope + _name(node)
        span = (outer.start_point.row + 1, node.end_point.row + bool(node.end_point.column), name, kind)
        if kind == "class" and depth and span[1] - span[0] >= _CHUNK_LINES:
            yield from _covering(span, list(_definitions(node, f"{name}.", depth - 1)))
        else:
            yield span


def _name(node: Node) -> str:
    if named := node.child_by_field_name("name"):
        return (named.text or b"").decode(errors="replace")
    head = ((node.child_by_field_name("declarator") or node).text or b"")[:200].decode(errors="replace")
    return match[0] if (match := _NAME.search(head)) else ""


def _covering(outer: Span, inner: list[Span]) -> Iterator[Span]:
    """The inner spans, with the gaps between them under the outer one's name."""
    line, last, name, kind = outer
    for span in inner:
        if line <= span[0] <= span[1] <= last:
            yield line, span[0] - 1, name, kind
            yield span
            line = span[1] + 1
    yield line, last, name, kind


def _pieces(file: SourceFile, span: Span) -> Iterator[Unit]:
    first, last, name, kind = span
    filled = [number for number in range(first, last + 1) if file.lines[number - 1].strip()]
    size = _CHUNK_LINES if kind == "chunk" or len(filled) > _LONGEST_UNIT else _LONGEST_UNIT
    for start in range(0, len(filled), size):
        yield Unit(path=file.path, name=name, kind=kind, line=filled[start], end_line=filled[start : start + size][-1])
