"""Gains and shares that a sentence works out from its own numbers."""

import re
from collections.abc import Iterator
from itertools import combinations

from paperaudit.modules.checks.consistency.changes import changes, described
from paperaudit.modules.checks.consistency.sentences import Results, Sentence, quote
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.consistency.table_gains import GAIN
from paperaudit.modules.checks.shared.prose import Rule, around, prose
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.numbers import UNSIGNED, WHOLE, Printed
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper

SHARE = Rule("consistency", "wrong-share", "warning", 0.4, "results")

_PAIRED = re.compile(r"(?: [\w@-]+){0,2}?,? \(?(?:to|vs\.?|versus|→|compared (?:to|with)|against|(?:up|down) from) ")
_ANOTHER_MATTER = re.compile(r"[;:]|\b(?:and|while|whereas|but|when|as|if|despite|cost|expense|with(?! an?\b))\b")
_A_SETTING = re.compile(
    r"\b(?:increasing|decreasing|raising|lowering|reducing|varying|changing|going|ranging|when)\b", re.IGNORECASE
)
_FARTHEST = 70
_COUNT = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})"
_FRACTION = rf"(?<![\w.,/–-])(?P<part>{_COUNT})(?: out of | of |/)(?:the )?(?P<all>{_COUNT}){WHOLE}"
_SHARES = [
    re.compile(rf"{_FRACTION}(?: [a-z]+s)? \((?P<share>{UNSIGNED}) ?%\)"),
    re.compile(rf"(?<![\w.,±–-])(?P<share>{UNSIGNED}) ?% \({_FRACTION}\)"),
]


def wrong_gains(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    """Authors mean many things by a gain, so it is wrong only if no reading gives it."""
    for sentence in results.sentences:
        values = [stated.number for stated in sentence.numbers if stated.kind == "value"]
        for gain, first, second in _with_their_pairs(sentence):
            ratio, (old, new) = gain.kind == "ratio", (first.number, second.number)
            readings = (change for pair in combinations(values[:8], 2) for change in changes(*pair, ratio))
            own = list(changes(old, new, ratio))
            if own and not any(change.gives(gain) for change in (*own, *readings)):
                if "to" not in sentence.text[first.match.end() : second.match.start()].replace("compared to", ""):
                    old, new = (old, new) if "→" in sentence.text else (new, old)
                yield GAIN.finding(
                    gain.number.text,
                    f"From {old.text} to {new.text} is {described(old, new, ratio)}. The text says {gain.shown}.",
                    "Correct one of the numbers.",
                    quote(anchors, sentence, gain),
                )


def _with_their_pairs(sentence: Sentence) -> Iterator[tuple[Stated, Stated, Stated]]:
    """Each gain that stands next to two values, as in "by 2% (from 70 to 72)", with nothing else between."""
    numbers, text = sentence.numbers, sentence.text
    for at, gain in enumerate(numbers):
        for start in (at + 1, at - 2) if gain.kind != "value" and not gain.rough else ():
            pair = numbers[start : start + 2] if start >= 0 else []
            if len(pair) < 2 or any(one.kind != "value" or one.rough for one in pair):
                continue
            left, right = (gain, pair[0]) if start > at else (pair[1], gain)
            between = text[left.match.end() : right.match.start()]
            close = len(between) < _FARTHEST and not _ANOTHER_MATTER.search(between)
            varied = _A_SETTING.search(text, max(pair[0].match.start() - 50, 0), pair[0].match.start())
            listed = any(one.kind != "value" for one in numbers[max(at - 1, 0) : at] + numbers[at + 1 : at + 2])
            if _PAIRED.fullmatch(text, pair[0].match.end(), pair[1].match.start()):
                if close and not listed and not (varied and not re.search(r"\(|,", between)):
                    yield gain, pair[0], pair[1]
                break


def wrong_shares(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for index, text in prose(paper):
        for match in (match for pattern in _SHARES for match in pattern.finditer(text)) if "%" in text else ():
            if fault := _share_fault(match):
                yield SHARE.finding(match[0], fault, "Correct one of the numbers.", around(anchors, index, match))


def _share_fault(match: re.Match[str]) -> str | None:
    part, whole, share = (Printed.read(match[name]) for name in ("part", "all", "share"))
    if not 0 < part.value <= whole.value:
        return None
    right = 100 * part.value / whole.value
    if share.fits(right) or share.fits(100 - right):
        return None
    return f"{part.text} of {whole.text} is {share.like(right)}%, not {share.text}%."
