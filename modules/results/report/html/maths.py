"""Prose as HTML, with raised and lowered scripts and `code`. All else in it stays text."""

import re
from collections.abc import Container

from markupsafe import Markup, escape

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.latex.fragment import plain_text
from paperaudit.modules.results.report.wording import visible

_CODE = re.compile(r"`([^`\n]+)`")
_ITEM = re.compile(r"(?<=[.:])(?<![Ee]q\.)(?<![Ee]qs\.) (?=\(\d{1,2}\) [A-Z“])")
_TEX = re.compile(r"\$([^$\n]*[\\_^][^$\n]*)\$|\\\((.+?)\\\)")
_SCRIPT = r"([_^])(\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|[-−+]?[^\W_]+|[⊤*∗′†])"
# The base is a number, a symbol or a lone letter, so that `batch_size` is left alone.
_SCRIPTED = re.compile(
    rf"(?:(?<![A-Za-z_])[A-Za-z]|(?<![\w.])[\d.]+|[^\x00-\x7f]|[)\]}}|]|(?=\^))(?!_[^\W_]+_)(?:{_SCRIPT})+(?!\w)"
    rf"|\b(?:(?:arg)?m(?:in|ax)|sup|inf|lim|log)(?: |(?=_[(\d]))(?:{_SCRIPT})+"
)
_DISPLAYED = re.compile(rf"(?:(?<![A-Za-z])[A-Za-z]++|[^\s_^])(?: ?{_SCRIPT})+")
_NAME = re.compile(r"[A-Za-z]_[A-Za-z]{4,}")


def listed(text: str) -> str:
    """The items of a finding that holds several, a line each."""
    return _ITEM.sub("\n", text)


def prose(text: str) -> Markup:
    """What a check or a model wrote."""
    parts = _CODE.split(visible(text))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if position % 2 else scripts(_TEX.sub(_linear, part))
        for position, part in enumerate(parts)
    )


def scripts(text: str, identifiers: Container[str] | None = None, displayed: bool = False) -> Markup:
    """The readers' notation: `10^-3`, `x^(n+1)`, `β_1`.

    Without the paper's `identifiers`, what may be one stays as it is typed. In a display, any word can have a script.
    """
    html, done = Markup(), 0
    text = visible(text).replace(" ; ", "\n") if displayed else visible(text)
    for formula in (_DISPLAYED if displayed else _SCRIPTED).finditer(text):
        if _NAME.fullmatch(formula[0]) if identifiers is None else formula[0] in identifiers:
            continue
        for script in re.compile(_SCRIPT).finditer(text, *formula.span()):
            inner = script[2][1:-1] if script[2][0] in "({" else script[2]
            tag = Markup("<sub>{}</sub>" if script[1] == "_" else "<sup>{}</sup>")
            html += escape(text[done : script.start()].removesuffix(" " * (script.start() > formula.start())))
            html += tag.format(scripts(inner, identifiers))
            done = script.end()
    return html + escape(text[done:])


def _linear(formula: re.Match[str]) -> str:
    try:
        return plain_text(formula[1] or formula[2], "a finding", Limits(), maths=True)
    except InputError:
        return formula[0]
