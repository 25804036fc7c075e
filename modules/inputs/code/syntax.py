"""Syntax trees. Row N of a tree is line N + 1 of the file, and byte offsets are those of `file.text.encode()`."""

import re
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser, Tree

from paperaudit.modules.core.records.repo import SourceFile
from paperaudit.modules.inputs.code.languages import is_notebook

_GRAMMARS = {"shell": "bash"} | {
    name: name for name in ("python", "c", "cpp", "cuda", "julia", "matlab", "java", "javascript")
}
_MAGIC = re.compile(r"^([ \t]*)[!%](?=[%a-zA-Z./])", re.MULTILINE)


def parse(file: SourceFile) -> Tree | None:
    """None for a language without a grammar."""
    if file.language not in _GRAMMARS:
        return None
    text = _MAGIC.sub(r"\1#", file.text) if file.language == "python" and is_notebook(file.path) else file.text
    return parse_text(file.language, text)


def parse_text(language: str, text: str) -> Tree:
    return Parser(_language(language)).parse(text.encode(errors="replace"))


@cache
def _language(name: str) -> Language:
    return Language(import_module(f"tree_sitter_{_GRAMMARS[name]}").language())
