"""Sentence boundaries in scholarly prose."""

import re

_STOP = re.compile(r"""[.!?][)\]"'”’]*(?:\^\(?\d[\d,–-]{0,20}\)?)?(?=\s+(\S))""")
_ABBREVIATION = re.compile(
    r"(?<![\w^.])(?:(?i:e\.g|i\.e|cf|vs|viz|w\.r\.t|s\.t|i\.i\.d|a\.k\.a|figs?|eqs?|eqns?|tab|secs?|sect|app|alg"
    r"|refs?|thm|prop|def|lem|chap|approx|suppl?|vol|pp|dr|prof|mrs?)|Ms|St|Ph\.D|U\.S)\Z"
)
_BEFORE_BRACKET_OR_NUMBER = re.compile(r"(?<!\w)(?:al|etc|[Nn]os?|p|ca|resp|Inc|Ch|Exp|Ex)\Z")
_INITIAL = re.compile(r"(?:^|[\s(.-])[A-Z]\Z")
_LETTERED = re.compile(r"(?i:appendix|table|figure|section|panel|model|study|group|phase|part) [A-Z]\Z")
_OPENER = re.compile(r"\s+(?:We|The|This|These|In|It|For|As|Our|If|To|Then|Thus|However|Here|Let|When|Since|Each)\b")
_CAPTION_LABEL = re.compile(r"(?i:figure|fig\.|table) [A-Z.\d]+")
_FLOAT_WORD = re.compile(r"\b(?:Figure|Table|Equation|Section|Algorithm)s?\Z")
_LOOK_BACK = 16


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Spans in order, without surrounding space. Together they hold every other character."""
    spans = []
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop):
            spans.append(_trimmed(text, start, stop.end()))
            start = stop.end()
    if text[start:].strip():
        spans.append(_trimmed(text, start, len(text)))
    return spans


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = stop[1]
    if ("a" <= following <= "z") or following in ".,;:)]=":
        return False
    if not stop[0].startswith(".") or len(stop[0]) > 1:
        return True
    before = text[max(start, stop.start() - _LOOK_BACK) : stop.start()]
    if (
        (before.strip().replace(".", "").isdigit() and start + _LOOK_BACK > stop.start())
        or before.endswith(" .")
        or _ABBREVIATION.search(before)
    ):
        return False
    if _CAPTION_LABEL.fullmatch(text, 0, stop.start()):
        return False
    if following.isdigit() and _FLOAT_WORD.search(before):
        return False
    if _BEFORE_BRACKET_OR_NUMBER.search(before):
        return following.isupper()
    if _INITIAL.search(before):
        return bool(_LETTERED.search(before) or _OPENER.match(text, stop.end()))
    return True


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
