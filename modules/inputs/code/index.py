"""Ways to look through a Repo. They read its stored text only, never the disk."""

import logging
import re
import time
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any

from paperaudit.modules.core.records.repo import Repo, SourceFile, Unit
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES
from paperaudit.modules.inputs.code.reach import Links
from paperaudit.modules.inputs.code.units import units_of

MOST_MATCHES = 200
_GREP_SECONDS = 2.0
_LONGEST_PATTERN = 500
_LONGEST_LINE = 400
_STEM = 7
_WEIGHTS = {"experiment": 1.0, "config": 1.0, "demo": 0.6, "docs": 0.5, "test": 0.4, "vendored": 0.4}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)?(?:e-?\d+)?")
_COINED = re.compile(r"(?<![A-Za-z])[A-Z][a-z]+[A-Z][A-Za-z]*")
"""A name such as ResNet also counts whole, since its file is resnet.py."""
_BIG_REPEAT = re.compile(r"\{\d{3}|\{\d+,?\d*\}.*\{\d+,?\d*\}.*\{\d")


class CodeIndex:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo

    @cached_property
    def units(self) -> list[Unit]:
        """In order of path and line. They do not overlap, and cover every line that has text."""
        return [unit for file in self.repo.files for unit in units_of(file)]

    def unit_at(self, path: str, line: int) -> Unit | None:
        return next((unit for unit in self.units if unit.path == path and unit.line <= line <= unit.end_line), None)

    def search(self, query: str, k: int = 10) -> list[Unit]:
        """The best units by BM25. Experiments and configs count for more than the rest."""
        words = words_of(query)
        if not words or not self.units:
            return []
        scores = self._ranker.get_scores(words) * self._weights
        return [self.units[index] for index in (-scores).argsort(kind="stable")[:k] if scores[index] > 0]

    def grep(self, pattern: str) -> list[tuple[str, int, str]]:
        """The first matching lines, whatever the case. A pattern that is invalid or too slow is taken literally."""
        import regex

        # Compiling unrolls counted repeats, and no timeout covers that.
        if len(pattern) <= _LONGEST_PATTERN and not _BIG_REPEAT.search(pattern):
            try:
                return self._matches(regex.compile(pattern, regex.IGNORECASE), time.thread_time() + _GREP_SECONDS)
            except (regex.error, TimeoutError, RecursionError, ValueError):
                pass
        return self._matches(regex.compile(regex.escape(pattern), regex.IGNORECASE), None)

    def glob(self, pattern: str) -> list[str]:
        """`*` crosses folders, and a pattern may match a path from any folder down."""
        pattern = pattern.strip().removeprefix("./").replace("**/", "*").rstrip("/")
        forms = (pattern, f"*/{pattern}", f"{pattern}/*")
        return [path for path in self.repo.by_path if any(fnmatchcase(path, form) for form in forms)]

    def read(self, path: str, line: int = 1, end_line: int | None = None) -> str:
        """These lines, without numbers. Empty for a path that is not in the repository."""
        file = self.repo.by_path.get(path.strip().removeprefix("./"))
        return "\n".join(file.lines[max(line, 1) - 1 : end_line]) if file else ""

    def reachable(self) -> set[str]:
        """What the commands of documents and scripts run, with those scripts. Empty if they run none of the code."""
        return set(self._reached)

    @cached_property
    def _reached(self) -> set[str]:
        links, start = Links(self.repo.files), set()
        for command in self.repo.commands:
            giver = self.repo.by_path[command.path]
            if giver.role in ("experiment", "docs") and (named := links.named_by(command)):
                start |= named | ({giver.path} if giver.language in CODE_LANGUAGES else set())
        return links.closure(start)

    def _matches(self, pattern: Any, deadline: float | None) -> list[tuple[str, int, str]]:
        found = []
        for file in sorted(self.repo.files, key=_weight, reverse=True):
            for number, line in enumerate(file.lines, 1):
                # Its timeout counts the whole process's time, so other threads are kept from running meanwhile.
                if line and pattern.search(line, concurrent=False, timeout=deadline and _GREP_SECONDS):
                    found.append((file.path, number, line[:_LONGEST_LINE]))
                    if len(found) == MOST_MATCHES:
                        return found
                if deadline and time.thread_time() > deadline + len(self.repo.files) * 0.01:
                    raise TimeoutError
        return found

    @cached_property
    def _weights(self) -> list[float]:
        return [_weight(self.repo.by_path[unit.path]) for unit in self.units]

    @cached_property
    def _ranker(self) -> Any:
        import bm25s

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG
        texts = (f"{unit.path} {unit.name} {self.read(unit.path, unit.line, unit.end_line)}" for unit in self.units)
        ranker = bm25s.BM25()
        ranker.index([words_of(text) or ["_"] for text in texts], show_progress=False)
        return ranker


def _weight(file: SourceFile) -> float:
    return _WEIGHTS[file.role]


@cache
def _stop_words() -> frozenset[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    return frozenset(STOPWORDS_EN_PLUS)


def words_of(text: str) -> list[str]:
    """`numHeads`, `num_heads` and "head" share a word, and so do "normalised" and `normalize`."""
    stop = _stop_words()
    words = (word for word in map(str.lower, _WORD.findall(text) + _COINED.findall(text)) if word not in stop)
    return [word.removesuffix("s")[:_STEM] if len(word) > 3 else word for word in words]
