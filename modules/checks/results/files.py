"""The files of a repository that may hold its results."""

import os
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from paperaudit.modules.checks.shared.matching.outputs import Datum, data_of
from paperaudit.modules.checks.shared.matching.stated import Stated
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.text import MB, read_text

_TABLES = dict.fromkeys(("csv", "tsv", "txt", "json", "jsonl", "log", "out", "rout", "tex", "md"), MB // 4)
_LARGEST = _TABLES | dict.fromkeys(("ipynb", "html"), 10 * MB)
"""By suffix. A larger table is data, and a report is mostly pictures."""
_TYPED = re.compile(r"(?i)(?:^|/)(?:readme|licen[cs]e|change|news|requirements|contributing)[^/]*$|(?:^|/)\.")
_TELLING = re.compile(r"(?i)result|table|log|\btabs?\b|output|summar|report|metric|score|eval|analy|\.ipynb$|\.html$")
_DOCUMENT = re.compile(r"\\(?:section|documentclass|begin\{(?:frame|document)|frame\b)")
_TITLED = re.compile(r"(?m)^---\r?\n(?:.+\n){0,9}?title:")
_COMPUTED = (".Rmd", ".rmd", ".qmd", ".ipynb")
_DECIMAL = re.compile(r"\d{0,9}\.\d{1,20}(?:e-?\d\d?)?")
_PICTURE_OR_SCRIPT = 2_000
"""A line that is longer."""
_MOST_IN_A_TABLE = 2_000
_MOST_CHARACTERS = 4 * MB
_COST_OF_A_FILE = 5_000
_LARGEST_UNTELLING = 20_000
_MOST_NUMBERS = 10_000
_QUOTED_SENTENCES = 5


class ResultFiles:
    """Those in which a number of the paper occurs, the likeliest first, up to a bound on the work."""

    def __init__(self, repo: Repo, paper: Paper, stated: Sequence[Stated]) -> None:
        self.texts: dict[str, str] = {}
        self.data: list[Datum] = []
        self.unread = 0
        telling = [item for item in stated if item.information > 2 and item.number.decimals > 0]
        self._spans = [
            ((abs(item.number.value) - item.number.slack) / scale, (abs(item.number.value) + item.number.slack) / scale)
            for item in telling
            for scale in item.scales
        ]
        self._phrases = {
            phrase[0] for passage in paper.passages if (phrase := re.search(r"(?:\b[a-z]+ ){6}", passage.text))
        }
        self._room = _MOST_CHARACTERS
        read = [(*self._read(Path(repo.root, path)), path) for path in _candidates(repo)]
        for share, text, path in sorted(read, key=lambda found: -found[0]):
            if share and len(self.data) < _MOST_NUMBERS:
                self.texts[path] = text
                self.data += islice(data_of(path, text), _MOST_NUMBERS)
            else:
                self.unread += bool(share)

    def _read(self, file: Path) -> tuple[float, str]:
        """The share of its decimals that the paper may give too, and its text if there is any."""
        if self._room <= 0:
            self.unread += 1
            return 0, ""
        text, suffix = read_text(file), file.suffix.lower()
        lines = (line for line in text.split("\n") if len(line) < _PICTURE_OR_SCRIPT or suffix == ".json")
        short = "\n".join(lines)
        self._room -= len(short) + _COST_OF_A_FILE
        values = sorted(map(float, set(_DECIMAL.findall(short))))
        hits = sum(bisect_left(values, low) < bisect_right(values, high) for low, high in self._spans) if values else 0
        is_data = len(values) > _MOST_IN_A_TABLE and suffix not in (".ipynb", ".html")
        # A draft of the paper repeats its numbers, and is no source for them.
        if not hits or is_data or (suffix in (".tex", ".md", ".txt", ".html") and self._is_draft(file, short)):
            return 0, ""
        return hits / len(values), text

    def _is_draft(self, file: Path, text: str) -> bool:
        """A titled document was typed, as slides are, unless its source with code lies beside it."""
        if _TITLED.search(text) and not any(file.with_suffix(suffix).exists() for suffix in _COMPUTED):
            return True
        flowing = " ".join(text.split())
        return bool(_DOCUMENT.search(text)) or sum(phrase in flowing for phrase in self._phrases) >= _QUOTED_SENTENCES


def _candidates(repo: Repo) -> Iterator[str]:
    own = [file.path for file in repo.files if file.role not in ("vendored", "test")]
    unread = [item.path for item in repo.left_out if item.reason in ("data", "LaTeX source")]
    seen: Counter[str] = Counter()
    ranks = {}
    for path in sorted((*own, *unread)):  # a folder of many logs must not crowd out one with a single table
        seen[kind := "/".join(path.split("/")[:-1][:2])] += 1
        ranks[path] = not _TELLING.search(path), seen[kind]
    for path in sorted(ranks, key=ranks.__getitem__):
        file, largest = Path(repo.root, path), _LARGEST.get(path.lower().rpartition(".")[2])
        if largest and not _TYPED.search(path) and os.access(file, os.R_OK):
            size = file.stat().st_size
            if size <= largest and (size <= _LARGEST_UNTELLING or _TELLING.search(path)):
                yield path
