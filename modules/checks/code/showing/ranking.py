"""Which units of a repository deserve a reader's time: those that run, compute, and speak of what is asked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import log, log1p
from pathlib import PurePosixPath

from paperaudit.modules.core.records.repo import Unit
from paperaudit.modules.inputs.code.index import CodeIndex, words_of

_ROLES = {"experiment": 1.0, "config": 0.7, "demo": 0.4, "vendored": 0.15}
_NOT_RUN = 0.6
_DEPTH = 40
_COMPUTES = re.compile(
    r"[\w)\]] ?(?:[-+*/@]|\*\*|[<>]=?|[-+*/]=) ?[\w(]|\w\[[^\]\"']*[:,]|\b(?:np|jnp|torch|tf|F|nn|math|scipy)\."
    r"|(?:\b|_)(?:sum|mean|median|std|max|min|argm\w+|sort\w*|norm\w*|exp|log|sqrt|abs|detach|split|sample|shuffle)\("
)
_NOT_CODE = re.compile(r"""#.*|"[^"]*"|'[^']*'""")
_LONGEST_LINE = 300


def ranked(index: CodeIndex, queries: Sequence[str]) -> list[Unit]:
    """The best first. Of a copied library, only the units that a query finds take part."""
    found: dict[Unit, float] = defaultdict(float)
    for query in queries:
        for rank, unit in enumerate(index.search(query, _DEPTH)):
            found[unit] += 1 / (rank + 3)
    roles = {file.path: file.role for file in index.repo.files if file.role in _ROLES}
    units = [unit for unit in index.units if unit.path in roles and (roles[unit.path] != "vendored" or unit in found)]
    texts = [index.read(unit.path, unit.line, unit.end_line) for unit in units]
    interest = _interest(units, texts, [found[unit] for unit in units], queries)
    running = index.reachable()

    def promise(place: int) -> float:
        path, text = units[place].path, texts[place]
        runs = 1 if not running or path in running else _NOT_RUN
        worth = (0.2 + log1p(interest[place])) * (0.6 + _density(text))
        return float(_ROLES[roles[path]] * runs * worth / (len(text) + 1_000) ** 0.2)

    return [units[place] for place in sorted(range(len(units)), key=promise, reverse=True)]


def _interest(
    units: Sequence[Unit], texts: Sequence[str], found: Sequence[float], queries: Sequence[str]
) -> list[float]:
    """From the search's hits on a unit and on its file, and the queries' telling words in its text and its name."""
    words = [set(words_of(text)) for text in texts]
    asked, holders = Counter(words_of(" ".join(queries))), Counter(word for some in words for word in some)

    def telling(some: Iterable[str], most: int) -> float:
        """Words that the queries dwell on and little of the code has, such as the name of the method."""
        named = (word for word in some if len(word) > 2 and word[0].isalpha() and word in asked)
        return sum(sorted(log1p(asked[word]) * log((len(units) + 1) / (holders[word] + 1)) for word in named)[-most:])

    in_file: dict[str, list[float]] = defaultdict(list)
    for unit, score in zip(units, found, strict=True):
        in_file[unit.path].append(score)
    of_file = {path: sum(scores) / len(scores) ** 0.5 for path, scores in in_file.items()}
    signs = zip(
        _relative(found),
        _relative([of_file[unit.path] for unit in units]),
        _relative([telling(some, 4) for some in words]),
        _relative([telling(set(words_of(f"{PurePosixPath(unit.path).stem} {unit.name}")), 2) for unit in units]),
        strict=True,
    )
    return [hits + file / 2 + text**3 + name for hits, file, text, name in signs]


def _relative(values: Sequence[float]) -> list[float]:
    total = sum(values) or 1
    return [value * len(values) / total for value in values]


def _density(text: str) -> float:
    """How much of it is arithmetic, indexing and comparison, where the faults of logic lie. From 0 to 1."""
    lines = [line[:_LONGEST_LINE] for line in text.split("\n") if line.strip()]
    return float((sum(bool(_COMPUTES.search(_NOT_CODE.sub("", line))) for line in lines) / (len(lines) + 2)) ** 0.5)
