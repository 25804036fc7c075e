"""The files of a repository that may hold its results."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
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
_TELLING = re.compile(r"(?i)result|table|\btabs?\b|output|summar|report|metric|score|eval|analy|\.ipynb$|\.html$")
_DECIMAL = re.compile(r"(?<![\d.])\d{0,9}\.\d{1,20}(?:e-?\d\d?)?")
_PICTURE_OR_SCRIPT = 2_000
"""A line that is longer."""
_MOST_FILES = 500
_MOST_BYTES = 40 * MB
_MOST_NUMBERS = 40_000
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
        room = _MOST_BYTES
        for index, (path, size) in enumerate(_candidates(repo)):
            if index >= _MOST_FILES or size > room or len(self.data) > _MOST_NUMBERS:
                self.unread += 1
            else:
                room -= size
                self._read(path, read_text(Path(repo.root, path)))

    def _read(self, path: str, text: str) -> None:
        short = "\n".join(line for line in text.split("\n") if len(line) < _PICTURE_OR_SCRIPT)
        values = sorted(map(float, set(_DECIMAL.findall(text if path.endswith(".json") else short))))
        if not any(bisect_left(values, low) < bisect_right(values, high) for low, high in self._spans):
            return
        # A draft of the paper repeats its numbers, and is no source for them.
        if path.lower().endswith((".tex", ".md", ".txt", ".html")) and self._is_draft(short):
            return
        self.texts[path] = text
        self.data += data_of(path, text)

    def _is_draft(self, text: str) -> bool:
        flowing = " ".join(text.split())
        return "\\section" in text or sum(phrase in flowing for phrase in self._phrases) >= _QUOTED_SENTENCES


def _candidates(repo: Repo) -> Iterator[tuple[str, int]]:
    own = [file.path for file in repo.files if file.role not in ("vendored", "test")]
    unread = [item.path for item in repo.left_out if item.reason in ("data", "LaTeX source")]
    for path in sorted((*own, *unread), key=lambda path: (not _TELLING.search(path), path.count("/"), path)):
        file, largest = Path(repo.root, path), _LARGEST.get(path.lower().rpartition(".")[2])
        if largest and not _TYPED.search(path) and file.is_file() and (size := file.stat().st_size) <= largest:
            yield path, size
