"""Lines that say nothing of what a program computes. A role sees them only where it reads or cites them."""

import re
from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from paperaudit.modules.core.records.repo import SourceFile
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES
from paperaudit.modules.inputs.code.syntax import parse

_COMMENT = re.compile(r"\s*(?:#(?!!|SBATCH|define|include|if|else|endif|pragma)|//|/\*|\*(?:\s|/|$)|%(?![\w%*]))")
_LICENCE = re.compile(r"copyright|licen[cs]e|all rights reserved", re.IGNORECASE)
_LOOKS_LIKE_CODE = re.compile(r"\w\(|\w\s?=\s?\S|[:,)\]]$|^\W*$")
_RULE = re.compile(r"\s*(?:#|//|%)[\W_]*$")
_COSMETIC = re.compile(
    r"\s*(?:(?:plt|ax\w*|fig\w*)(?:\[[\w, ]+\])?\.(?:(?:set_)?(?:[xyz](?:label|ticks|ticklabels)|title)|legend|grid"
    r"|show|close|savefig|tight_layout|tick_params|suptitle|figure|subplot|subplots_adjust)\(.*\)"
    r"""|print\((?:"[^"]*"|'[^']*')?\))\s*;?\s*$"""
)
_DISABLED_RUN = 4
_OF_A_DOCSTRING = 3
_DEEPEST = 6


def boilerplate(file: SourceFile) -> set[int]:
    """Licences, rules, blocks of disabled code, the rest of a long docstring, and the looks of plots and logs."""
    if file.language not in CODE_LANGUAGES:
        return set()
    filled = [(number, text) for number, text in enumerate(file.lines, 1) if text.strip()]
    hidden = {number for number, text in filled if _RULE.match(text)}
    # The first statement of a block stays, or the block would look empty.
    before = ["", *(text for _, text in filled)]
    hidden |= {
        number
        for (number, text), above in zip(filled, before, strict=False)
        if _COSMETIC.match(text) and not above.rstrip().endswith(":")
    }
    for is_comment, group in groupby(filled, lambda line: bool(_COMMENT.match(line[1]))):
        lines = dict(group)
        code_like = sum(bool(_LOOKS_LIKE_CODE.search(text.rstrip())) for text in lines.values())
        disabled = len(lines) >= _DISABLED_RUN and code_like * 4 >= len(lines) * 3 and file.language != "shell"
        if is_comment and (disabled or any(map(_LICENCE.search, lines.values()))):
            hidden |= lines.keys()
    if file.language == "python" and (tree := parse(file)):
        for first, last in _docstrings(tree.root_node, _DEEPEST):
            hidden |= set([number for number in range(first, last) if file.lines[number - 1].strip()][_OF_A_DOCSTRING:])
    return hidden


def _docstrings(parent: Node, depth: int) -> Iterator[tuple[int, int]]:
    for node in parent.named_children:
        if node.type == "expression_statement":
            if node.named_children[0].type == "string":
                yield node.start_point.row + 1, node.end_point.row + 1
        elif depth and node.type in ("block", "class_definition", "function_definition", "decorated_definition"):
            yield from _docstrings(node, depth - (node.type == "block"))
