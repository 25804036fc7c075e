"""A tabular environment as rows of cells."""

import re
from collections.abc import Iterator

from paperaudit.modules.inputs.paper.builder import ABOVE, LEFT, RULE, Piece, text_of
from paperaudit.modules.inputs.paper.latex.inline import Inline, Style, body_of, skip_row_spacing
from paperaudit.modules.inputs.paper.latex.tokens import PAR, Token
from paperaudit.modules.inputs.paper.latex.tree import BRACES, Cursor, Group, Node, is_token, source_of, split

TABULARS = (
    *("tabular", "tabular*", "tabularx", "tabulary", "longtable", "longtable*", "tabu", "NiceTabular"),
    *("tblr", "talltblr", "longtblr"),
)
_WIDEST_SPAN = 100
_RULE = re.compile(r"\\(?!rule$|(?:under|over|u|new|out|head|short|next)line)[a-z]*(?:rule|line)[a-z]?$", re.IGNORECASE)
_RULE_SETTING = re.compile(r"[-\d.\s]*(?:pt|em|ex|mm|cm|in|\\[a-z]*width)?|[-=~|:>\s]+")
"""A width, a range of columns or a pattern."""
_MULTIROW = ("\\multirow", "\\multirowcell", "\\multirowthead")

Rows = list[list[list[Piece]]]


def rows_of(environment: Group, inline: Inline, style: Style) -> Rows:
    rows: Rows = []
    tall: list[tuple[int, int, int]] = []
    for nodes in split(_without_repeated_head(body_of(environment)), "\\\\", "\\tabularnewline", "\\cr"):
        cursor = Cursor(nodes)
        skip_row_spacing(cursor)
        row: list[list[Piece]] = []
        ruled = _skip_rules(cursor) or not rows
        for part in split(cursor.rest(), "&"):
            tall += [(len(rows), len(row), height) for height in _heights(part)]
            row += _cells(part, inline, style)
        rows.append([[RULE, *row[0]], *row[1:]] if ruled else row)
    for y, x, height in tall:
        _reach_down(rows, y, x, height)
    return rows


def _without_repeated_head(nodes: list[Node]) -> list[Node]:
    first, *later = split(nodes, "\\endfirsthead")
    return first + split(later[0], "\\endhead")[-1] if later else nodes


def _skip_rules(cursor: Cursor) -> bool:
    """Whether the row opens with a rule. Packages define many, so one is known by its name and its arguments."""
    ruled = False
    while isinstance(node := cursor.peek(), Token) and (node.text in (" ", PAR) or _RULE.match(node.text)):
        next(iter(cursor))
        if node.text in (" ", PAR):
            continue
        ruled = True
        cursor.optional()
        if is_token(cursor.peek(), " "):
            next(iter(cursor))
        if isinstance(trim := cursor.peek(), Token) and re.fullmatch(r"\([lr]*\)?", trim.text) and "mid" in node.text:
            next((n for n in cursor if isinstance(n, Token) and n.text.endswith(")")), None)
        while isinstance(group := cursor.peek(), Group) and group.name == BRACES:
            if not _RULE_SETTING.fullmatch(source_of(group.children)):
                break
            cursor.argument()
    return ruled


def _heights(nodes: list[Node]) -> Iterator[int]:
    """How many rows the cell covers, upwards if negative."""
    for at, node in enumerate(nodes):
        if isinstance(node, Group) and node.name == BRACES:
            yield from _heights(node.children)
        elif is_token(node, *_MULTIROW):
            count = source_of(Cursor(nodes[at + 1 : at + 9]).arguments("ok"))
            if re.fullmatch(r"-?\d{1,3}(?:\.\d+)?", count):
                yield int(float(count))


def _reach_down(rows: Rows, y: int, x: int, height: int) -> None:
    step, last = (1 if height > 0 else -1), y
    while abs(last - y) + 1 < abs(height) and 0 <= last + step < len(rows):
        if x >= len(rows[last + step]) or len(rows[last + step]) == 1 or text_of(rows[last + step][x]):
            break
        last += step
    content = [piece for piece in rows[y][x] if piece is not RULE]
    for at in range(min(y, last), max(y, last) + 1):
        rows[at][x] = [piece for piece in rows[at][x] if piece is RULE] + (content if at == min(y, last) else [ABOVE])


def _cells(nodes: list[Node], inline: Inline, style: Style) -> list[list[Piece]]:
    """One cell, and a place for each further column that it spans."""
    cursor, content, span = Cursor(nodes), [], 1
    for node in cursor:
        if is_token(node, "\\multicolumn"):
            count = source_of(cursor.argument())
            span = min(int(count), _WIDEST_SPAN) if re.fullmatch(r"\d{1,3}", count) else 1
            cursor.argument()
        elif is_token(node, "\\cmidrule", "\\cdashline"):
            _skip_rules(rest := Cursor([node, *cursor.rest()]))
            content += rest.rest()
        else:
            content.append(node)
    return [inline.captured(content, style), *[[LEFT] for _ in range(span - 1)]]
