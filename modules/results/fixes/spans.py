"""Where an edit's printed words stand in the source, among its markup."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paperaudit.modules.core.numbers import find_numbers
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.finding import Edit

_TOKEN = re.compile(r"\d*\.?\d+|[^\W\d]+|\S")
_WORD = re.compile(r"(?<!\\)\b\w+")
_SPELLINGS = {"×": r"(?:×|\\times)", "·": r"(?:·|\\cdot)", "−": "[−-]", "-": "[−-]", "%": r"\\?%"}
_BLANK = r"[\s~]+"
_MARKUP = r"(?:[\s~{}$]|\\[,;!])*"
_UNPRINTED = {
    "latex": r"\\(?:[a-zA-Z]*(?:ref|cite)[a-zA-Z]*|label|url|input|include\w*|begin|end|gls\w*)"
    r"\*?(?:\[[^\]]*\])*\{[^{}]*\}|\\[a-zA-Z]+|\\\\|(?<!\\)%[^\r\n]*",
    "markdown": r"(?s:<!--.*?-->)|\]\([^()]*\)|\{[#.][^{}]*\}|@ref\([^()]*\)|@[\w:.-]+|</?[a-z][^<>]*>|\[\^[^\]]*\]",
}
_CODE = {
    "latex": r"\\(?:texttt|lstinline|code)\{[^{}]*\}|\\(?:verb\*?|lstinline)(\W).*?\1",
    "markdown": r"(`+)[^`]+\1",
}
_NEIGHBOURS = 3


class Change(NamedTuple):
    start: int
    end: int
    text: str


def places(edit: Edit, source: str) -> list[list[Change]]:
    """The ways to make the edit in its own lines: those whose neighbouring words are most like the quote's."""
    in_code = isinstance(edit.at, CodeEvidence)
    kind = "latex" if str(edit.at.path).lower().endswith((".tex", ".ltx", ".sty")) else "markdown"
    visible = source if in_code else _blanked(source, _UNPRINTED[kind])
    visible = _blanked(visible, _CODE[kind], source) if edit.sure else visible
    old = _TOKEN.findall(edit.old)
    pattern = _pattern(old, _BLANK if edit.sure else r"\s*" if in_code else _MARKUP)
    quoted = [_neighbours(match, edit.at.quote) for match in _pattern(old, r"\s*").finditer(edit.at.quote)]
    if not old or not quoted or (len(quoted) > 1 and not edit.sure):
        return []
    found = [match for match in pattern.finditer(source) if visible[match.start()] != "\0"]
    scores = [max(len(_neighbours(match, visible) & wanted) for wanted in quoted) for match in found]
    best = max([*scores, int(edit.sure and any(quoted))])
    new = _literal(edit.new, in_code)
    ways = (list(_changes(match, old, new)) for match, score in zip(found, scores, strict=True) if score == best)
    return [way for way in ways if way]


def _blanked(text: str, pattern: str, source: str | None = None) -> str:
    characters = list(text)
    for match in re.finditer(pattern, source or text):
        characters[match.start() : match.end()] = "\0" * len(match[0])
    return "".join(characters)


def _pattern(tokens: list[str], gap: str) -> re.Pattern[str]:
    groups = gap.join(f"({_SPELLINGS.get(token, re.escape(token))})" for token in tokens)
    return re.compile(rf"(?<![^\W_])(?<!\w[-./_]){groups}(?![^\W_]|[-/_]\w|\.\d)")


def _neighbours(match: re.Match[str], text: str) -> set[tuple[str, str]]:
    before = _WORD.findall(text[max(match.start() - 200, 0) : match.start()])[-_NEIGHBOURS:]
    after = _WORD.findall(text[match.end() : match.end() + 200])[:_NEIGHBOURS]
    return {("before", word) for word in before} | {("after", word) for word in after}


def _literal(value: str, in_code: bool) -> str:
    """In a program 10^-3 is no power, and in LaTeX's text it does not compile."""
    numbers = find_numbers(value)
    if len(numbers) != 1 or numbers[0].text != value or not re.search(r"[^\d.e+-]" if in_code else r"[\^×]", value):
        return value
    return f"{numbers[0].fraction:.12g}"


def _changes(match: re.Match[str], old: list[str], new: str) -> Iterator[Change]:
    """As little as possible, so that markup and line ends between the words stay."""
    tokens, source = _TOKEN.findall(new), match.string
    if len(tokens) == len(old) and all(a[-1].isalnum() == b[-1].isalnum() for a, b in zip(old, tokens, strict=True)):
        for group, (was, now) in enumerate(zip(old, tokens, strict=True), 1):
            if was != now:
                yield Change(*match.span(group), now)
    elif tokens and old[: len(tokens)] == tokens and tokens[-1].isalpha():
        start, end = match.end(len(tokens)), match.end()
        if source[end : end + 1] == " " and re.search(r"[\r\n]", source[start : match.start(len(tokens) + 1)]):
            start, end = match.start(len(tokens) + 1), end + 1
        yield Change(start, end, "")
    else:
        unclosed = match[0].count("{") - match[0].count("}")
        if unclosed >= 0 and source.startswith("}" * unclosed, match.end()) and match[0].count("$") % 2 == 0:
            yield Change(match.start(), match.end() + unclosed, new.replace("%", "\\%") if "\\%" in match[0] else new)
