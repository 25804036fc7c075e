"""A piece of LaTeX outside a document, such as a BibTeX field or a formula in Markdown."""

import re

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.builder import text_of
from paperaudit.modules.inputs.paper.latex.inline import Inline, Style
from paperaudit.modules.inputs.paper.latex.tokens import tokenize
from paperaudit.modules.inputs.paper.latex.tree import nest

_ENVIRONMENT_OR_LABEL = re.compile(r"\\(?:begin\{array\}\{[^{}]*\}|(?:begin|end|label|tag\*?)\{[^{}]*\})")


def plain_text(source: str, path: str, limits: Limits, maths: bool = False) -> str:
    """No macro is expanded, and a percent sign starts no comment."""
    source = re.sub(r"(?<!\\)%", r"\\%", _ENVIRONMENT_OR_LABEL.sub(" ", source))
    return text_of(Inline().captured(nest(list(tokenize(source, path)), limits.nesting), Style(maths=maths)))
