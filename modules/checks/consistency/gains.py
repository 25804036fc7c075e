"""Gains and shares that a sentence works out from its own numbers."""

import re
from collections.abc import Iterator

from paperaudit.modules.checks.shared.prose import Rule, around, prose
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.numbers import UNSIGNED, WHOLE, Printed
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper

GAIN = Rule("consistency", "wrong-gain", "warning", 0.45)
SHARE = Rule("consistency", "wrong-share", "warning", 0.4)

_CHANGE = r"(?:(?:relative|absolute) )?(?:improvement|gain|increase|reduction|decrease|drop)"
_GAIN = rf"(?<![\w.,±–-])(?P<gain>{UNSIGNED}) ?(?P<unit>%|percent\b|(?:percentage )?points?\b)"
_PAIR = rf"from (?P<old>{UNSIGNED}) ?%? to (?P<new>{UNSIGNED}){WHOLE} ?%?"
_VERSUS = rf"\((?P<new>{UNSIGNED}) ?%? (?:vs\.?|versus) (?P<old>{UNSIGNED}) ?%?\)"
_END = r"(?=\)|[,;.](?!\d)|$)"
_GAINS = [
    re.compile(pattern)
    for pattern in (
        rf"{_GAIN} {_CHANGE}(?: (?:in|of|on|over)(?: [A-Za-z-]+){{1,4}})?,? \(?{_PAIR}{_END}",
        rf"(?:\bby|{_CHANGE} of) {_GAIN},? \(?{_PAIR}{_END}",
        rf"(?:\bby|{_CHANGE} of) {_GAIN} {_VERSUS}",
        rf"{_PAIR},? \(?an? {_GAIN} {_CHANGE}{_END}",
        rf"{_PAIR},? \(?an? {_CHANGE} of {_GAIN}{_END}",
    )
]
_COUNT = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})"
_FRACTION = rf"(?<![\w.,/–-])(?P<part>{_COUNT})(?: out of | of |/)(?:the )?(?P<all>{_COUNT}){WHOLE}"
_SHARES = [
    re.compile(rf"{_FRACTION}(?: [a-z]+s)? \((?P<share>{UNSIGNED}) ?%\)"),
    re.compile(rf"(?<![\w.,±–-])(?P<share>{UNSIGNED}) ?% \({_FRACTION}\)"),
]


def wrong_gains(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for index, text in prose(paper):
        if "%" not in text and "point" not in text and "percent" not in text:
            continue
        for patterns, rule, judge in ((_GAINS, GAIN, _gain_fault), (_SHARES, SHARE, _share_fault)):
            for match in (match for pattern in patterns for match in pattern.finditer(text)):
                if fault := judge(match):
                    yield rule.finding(match[0], fault, "Correct one of the numbers.", around(anchors, index, match))


def _gain_fault(match: re.Match[str]) -> str | None:
    """Authors mean many things by a gain, so it is wrong only if no reading gives it."""
    gain, old, new = (Printed.read(match[name]) for name in ("gain", "old", "new"))
    if min(old.low, new.low) <= 0:
        return None
    ends = [(a, b) for a in (old.low, old.high) for b in (new.low, new.high)]
    best = 1 if max(old.value, new.value) <= 1 else 100
    readings = [
        [b - a for a, b in ends],
        [100 * (b - a) for a, b in ends],
        [100 * (b - a) / a for a, b in ends],
        [100 * (b - a) / b for a, b in ends],
        [100 * (b - a) / (best - a) for a, b in ends if a < best] or [0],  # of the error that remained
    ]
    if any(gain.fits(*values) or gain.fits(*(-value for value in values)) for values in readings):
        return None
    change = abs(new.value - old.value)
    relative = 100 * change / old.value
    return f"From {old.text} to {new.text} is a change of {change:.4g}, or {relative:.1f}%. The text says {gain.text}."


def _share_fault(match: re.Match[str]) -> str | None:
    part, whole, share = (Printed.read(match[name]) for name in ("part", "all", "share"))
    if not 0 < part.value <= whole.value:
        return None
    right = 100 * part.value / whole.value
    if share.fits(right) or share.fits(100 - right):
        return None
    return f"{part.text} of {whole.text} is {share.like(right)}%, not {share.text}%."
