"""Constant arithmetic, in the spelling that most languages share. Nothing is executed."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

LONGEST_EXPRESSION = 400
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
}
_TRANSPARENT = frozenset(("int", "float", "round", "list", "tuple", "array", "tensor", "Float32", "constant"))
_SEQUENCES = frozenset(("c", "range", "seq_len"))
_STRING = re.compile(r"""(["'])([^"']*)\1""")
_REFERENCE = re.compile(r"[A-Za-z_][\w.]*")
_TYPED_NUMBER = re.compile(r"(?<![\w.])(\d[\d.]*(?:[eE][-+]?\d+)?)[fL]\b")
_JUXTAPOSED = re.compile(r"\[[\d. e-]+\]")


@dataclass(frozen=True)
class Expression:
    text: str = ""
    """The string, if it is one."""
    references: tuple[str, ...] = ()
    """The names that it needs, dotted as in `args.lr`."""
    tree: ast.expr | None = None

    @cached_property
    def is_reference(self) -> bool:
        nodes = ast.walk(self.tree) if self.tree else ()
        return len(self.references) == 1 and not any(isinstance(node, ast.BinOp | ast.UnaryOp) for node in nodes)

    @cached_property
    def constant(self) -> tuple[float, ...]:
        return self.numbers({})

    def numbers(self, known: Mapping[str, tuple[float, ...]]) -> tuple[float, ...]:
        """Its number or list of numbers, or nothing if it has none."""
        try:
            numbers = _evaluate(self.tree, known)
        except (ArithmeticError, KeyError, ValueError):
            return ()
        return tuple(float(f"{number:.12g}") for number in numbers) if all(map(math.isfinite, numbers)) else ()


@lru_cache(maxsize=8_192)
def read_expression(written: str) -> Expression:
    text = written.strip()
    if string := _STRING.fullmatch(text):
        text = string[2]
        if not re.fullmatch(r"[\d.][\d.,e +-]*", text):
            return Expression(text)
    if _REFERENCE.fullmatch(text):
        return Expression(references=(text,), tree=ast.Name(text))
    if len(text) > LONGEST_EXPRESSION or re.search(r"""\\|\d[a-df-zA-DF-KM-Z]\w""", text):
        return Expression()
    if _JUXTAPOSED.fullmatch(text):
        text = f"[{','.join(text[1:-1].split())}]"
    try:
        tree = ast.parse(f"({_TYPED_NUMBER.sub(lambda match: match[1], text).replace('^', '**')}\n)", mode="eval").body
        return Expression(references=tuple(dict.fromkeys(_references(tree))), tree=tree)
    except (SyntaxError, ValueError, RecursionError):
        return Expression()


def _dotted(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(parent, name) | ast.Subscript(parent, ast.Constant(str(name))):
            return f"{_dotted(parent)}.{name}"
    raise ValueError("not a name")


def _callee(node: ast.Call) -> str:
    return _dotted(node.func).rpartition(".")[2]


def _references(node: ast.expr) -> list[str]:
    match node:
        case ast.Constant():
            return []
        case ast.UnaryOp(_, operand):
            return _references(operand)
        case ast.BinOp(left, _, right):
            return _references(left) + _references(right)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [name for item in items for name in _references(item)]
        case ast.Call(_, items) if _callee(node) in _TRANSPARENT | _SEQUENCES:
            return [name for item in items for name in _references(item)]
    return [_dotted(node)]


def _evaluate(node: ast.expr | None, known: Mapping[str, tuple[float, ...]]) -> tuple[float, ...]:
    match node:
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return (float(number),)
        case ast.UnaryOp(ast.USub(), operand):
            return tuple(-number for number in _evaluate(operand, known))
        case ast.BinOp(left, sign, right):
            (first,), (second,) = _evaluate(left, known), _evaluate(right, known)
            repeated = isinstance(left, ast.List)
            return (first,) if repeated else (_OPERATORS[type(sign)](first, second),)
        case ast.Call(_, [item]) if _callee(node) in _TRANSPARENT | _SEQUENCES:
            return _evaluate(item, known)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Call(ast.Name("c"), items):
            return tuple(number for item in items for number in _evaluate(item, known))
        case ast.Name() | ast.Attribute() | ast.Subscript():
            return known[_dotted(node)]
    raise ValueError("not a number")
