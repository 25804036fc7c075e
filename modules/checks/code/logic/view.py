"""What a role sees of the code: all of a small repository; of a large one, a map and what bears on the question."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath

from paperaudit.modules.checks.code.logic.excerpts import Excerpts, size_of
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence
from paperaudit.modules.core.records.repo import Repo, SourceFile, Unit
from paperaudit.modules.inputs.code.index import CodeIndex

_FIRST_PARTY = ("experiment", "config", "demo")
_HITS_A_QUERY = 8
_AROUND = 25
_MOST_LEFT_OUT = 12
# Shares of the room.
_README, _MAP, _ONE_UNIT, _RETRIEVED, _ONE_FILE = 0.07, 0.06, 0.1, 0.55, 0.2


@dataclass(frozen=True)
class View:
    preface: str
    excerpts: Excerpts
    unread: tuple[str, ...]
    """First-party files that are not shown whole."""

    @property
    def text(self) -> str:
        return f"{self.preface}\n\n{self.excerpts.text()}"

    def parts(self, room: int) -> list[str]:
        if len(self.text) <= room:
            return [self.text]
        preface = "This is one part of the code."
        return [f"{preface}\n\n{part}" for part in self.excerpts.parts(room - len(preface) - 2)]


class Viewer:
    def __init__(self, repo: Repo) -> None:
        self.repo, self.index = repo, CodeIndex(repo)
        self.first_party = first_party(repo)
        self._readmes = [file for file in repo.files if PurePosixPath(file.path).stem.lower() == "readme"]
        self._readmes.sort(key=lambda file: file.path.count("/"))

    def view(self, room: int, queries: Sequence[str], cited: Iterable[Evidence] = ()) -> View:
        left_out = self._left_out() if room > size_of(self.first_party) else ""
        excerpts = Excerpts(self.repo, room - len(left_out))
        if size_of(self.first_party) <= excerpts.room * (1 - _README):
            for file in self.first_party:
                excerpts.add(file.path)
            self._add_readmes(excerpts, excerpts.room - excerpts.used)
            self.add_cited(excerpts, cited)
            self.add_hits(excerpts, self.hits(queries, 1), room)  # the method may live in a patched library
            return View(f"All of the authors' code is shown, without its tests.{left_out}", excerpts, ())
        outline = _first_lines(self.index.map(), int(room * _MAP))
        excerpts.room = room - len(outline)
        self.add_cited(excerpts, cited)
        self._add_readmes(excerpts, room * _README)
        hits = self.hits(queries, _HITS_A_QUERY)
        self.add_hits(excerpts, hits, room * _RETRIEVED)
        for file in self._by_promise(hits):
            excerpts.add(file.path, most=room * _ONE_FILE)
        self.add_hits(excerpts, hits, room)
        unread = tuple(file.path for file in self.first_party if not excerpts.has(file.path))
        return View(f"Only part of the code is shown. The repository:\n{outline}", excerpts, unread)

    def hits(self, queries: Sequence[str], depth: int) -> list[Unit]:
        """Every query's best unit, then every query's second best, and so on."""
        ranks = zip_longest(*(self.index.search(query, depth) for query in queries))
        roles = self.repo.by_path
        return [unit for rank in ranks for unit in rank if unit and roles[unit.path].role not in ("test", "docs")]

    def add_hits(self, excerpts: Excerpts, hits: Iterable[Unit], until: float) -> None:
        for unit in dict.fromkeys(hits):
            if excerpts.used < until:
                excerpts.add(unit.path, unit.line, unit.end_line, max(excerpts.room * _ONE_UNIT, 4_000))

    def add_cited(self, excerpts: Excerpts, cited: Iterable[Evidence]) -> None:
        """The cited lines themselves come first, so that a long neighbourhood crowds none of them out."""
        places = [item for item in cited if isinstance(item, CodeEvidence)]
        for reach in (0, _AROUND // 5, _AROUND):
            for item in places:
                excerpts.add(item.path, item.line - reach, item.end_line + reach)

    def _add_readmes(self, excerpts: Excerpts, most: float) -> None:
        """The top README, and the commands in those below it."""
        limit = excerpts.used + most
        paths = {file.path for file in self._readmes if file.role != "vendored"}
        for command in self.repo.commands:
            if command.path in paths:
                excerpts.add(command.path, command.line, command.end_line, limit - most / 2 - excerpts.used)
        for file in self._readmes[:1]:
            excerpts.add_start(file.path, 1, None, min(limit - excerpts.used, excerpts.room * _README * 2))

    def _by_promise(self, hits: Sequence[Unit]) -> list[SourceFile]:
        """Files in which the hits lie densest, preferring those that the documented commands run."""
        counts, running = Counter(unit.path for unit in hits), self.index.reachable()

        def promise(file: SourceFile) -> float:
            interest = (counts[file.path] + 0.5 * (file.role == "experiment")) * (1 + (file.path in running))
            return float(interest * (0.3 if file.role == "demo" else 1) / (len(file.text) + 2_000) ** 0.5)

        return sorted(self.first_party, key=promise, reverse=True)

    def _left_out(self) -> str:
        """One example for each reason, as the method might lie in what could not be read."""
        examples = {item.reason: item.path for item in reversed(self.repo.left_out)}
        listed = [f"{path} ({reason})" for reason, path in sorted(examples.items())][:_MOST_LEFT_OUT]
        return (
            f" {len(self.repo.left_out)} other files could not be shown, such as {', '.join(listed)}." if listed else ""
        )


def first_party(repo: Repo) -> list[SourceFile]:
    return [file for file in repo.files if file.role in _FIRST_PARTY]


def _first_lines(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rpartition(chr(10))[0]}\n…"
