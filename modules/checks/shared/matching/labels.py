"""Labels, reduced to words that a paper and a program would share."""

import re
from functools import lru_cache

from paperaudit.modules.checks.shared.metrics import metrics_in

Words = frozenset[str]

_WORD = re.compile(r"\d+(?:\.\d+)?|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+|\+")
_SAME = {"roc": "auc", "val": "valid", "dev": "valid", "avg": "mean", "avera": "mean", "testi": "test", "sd": "std"}
_FILLER = frozenset({"the", "of", "on", "in", "is", "for", "and", "at", "to", "csv", "txt", "json", "log", "tex"})
_STEM = 5


@lru_cache(maxsize=65_536)
def label_words(text: str) -> Words:
    return frozenset(_stem(word) for word in _WORD.findall(text) if word.lower() not in _FILLER)


@lru_cache(maxsize=65_536)
def _stem(word: str) -> str:
    if word[0].isdecimal():
        return f"{float(word):g}"
    stem = min(metrics_in(word), default=re.sub(r"(?<=[a-z]{2}[^s])s$", "", word.lower()))[:_STEM]
    return _SAME.get(stem, stem)
