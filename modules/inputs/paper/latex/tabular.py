"""A tabular environment as rows of cells."""

import re

from paperaudit.modules.inputs.paper.builder import Piece
from paperaudit.modules.inputs.paper.latex.inline import Inline, Style, body_of, skip_row_spacing
from paperaudit.modules.inputs.paper.latex.tokens import Token
from paperaudit.modules.inputs.paper.latex.tree import Cursor, Group, Node, is_token, source_of, split

TABULARS = (
    *("tabular", "tabular*", "tabularx", "tabulary", "longtable", "longtable*", "tabu", "NiceTabular"),
    *("tblr", "talltblr", "longtblr"),
)
_WIDEST_SPAN = 100

Rows = list[list[list[Piece]]]


def rows_of(environment: Group, inline: Inline, style: Style) -> Rows:
    rows = []
    for nodes in split(_without_repeated_head(body_of(environment)), "\\\\", "\\tabularnewline", "\\cr"):
        cursor = Cursor(nodes)
        skip_row_spacing(cursor)
        rows.append([cell for part in split(cursor.rest(), "&") for cell in _cells(part, inline, style)])
    return rows


def _without_repeated_head(nodes: list[Node]) -> list[Node]:
    first, *later = split(nodes, "\\endfirsthead")
    return first + split(later[0], "\\endhead")[-1] if later else nodes


def _cells(nodes: list[Node], inline: Inline, style: Style) -> list[list[Piece]]:
    """One cell, and an empty one for each further column that it spans."""
    cursor, content, span = Cursor(nodes), [], 1
    for node in cursor:
        if is_token(node, "\\multicolumn"):
            count = source_of(cursor.argument())
            span = min(int(count), _WIDEST_SPAN) if re.fullmatch(r"\d{1,3}", count) else 1
            cursor.argument()
        elif is_token(node, "\\cmidrule", "\\cdashline"):
            cursor.optional()
            if isinstance(trim := cursor.peek(), Token) and trim.text.startswith("("):
                next((n for n in cursor if isinstance(n, Token) and n.text.endswith(")")), None)
            cursor.argument()
        else:
            content.append(node)
    return [inline.captured(content, style), *[[] for _ in range(span - 1)]]
