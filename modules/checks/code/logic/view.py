"""What a role sees of the code: all of a small repository; of a large one, what bears most on the question."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from paperaudit.modules.checks.code.showing.copies import Copies
from paperaudit.modules.checks.code.showing.excerpts import Excerpts, Listing
from paperaudit.modules.checks.code.showing.ranking import ranked
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo, SourceFile, Unit
from paperaudit.modules.inputs.code.index import CodeIndex
from paperaudit.modules.services.lm.fitting import packed

_FIRST_PARTY = ("experiment", "config", "demo")
_LEGEND = "Lines have their numbers. Licences, long docstrings, disabled code and the styling of plots are left out."
_SETS_UP = re.compile(r"(?:pip3?|conda|mamba|git|wget|curl|cd|docker)\b[^&;]*$")
_DECOR = re.compile(r"\s*(?:</?(?:p|div|img|a|br)\b|\[?!\[|@\w+\{|\w+\s*=\s*\{)")
"""Pictures, badges and BibTeX."""
_AROUND = (2, 6, 15)
_MOST_LEFT_OUT = 12
_NAMES_A_FILE = 6
_QUERY_CHARS = 400
_MOST_README = 12_000
_LEAST_UNIT = 200
# Shares of the room.
_README, _MAP, _CITED, _LIBRARIES = 0.1, 0.05, 0.8, 0.05


@dataclass(frozen=True)
class View:
    preface: str
    excerpts: Excerpts
    whole: bool
    """Whether it holds all first-party code."""

    @property
    def text(self) -> str:
        return f"{self.preface}\n\n{self.excerpts.text()}"


class Viewer:
    def __init__(self, repo: Repo) -> None:
        self.repo, self.index, self.listing = repo, CodeIndex(repo), Listing(repo)
        self.first_party = first_party(repo)
        self._readmes = [file for file in repo.files if PurePosixPath(file.path).stem.lower() == "readme"]
        self._readmes.sort(key=lambda file: file.path.count("/"))

    def view(self, room: int, queries: Sequence[str], cited: Iterable[Evidence] = ()) -> View:
        excerpts = Excerpts(self.listing, int(room * (1 - _MAP)) - len(_LEGEND))
        self.add_cited(excerpts, cited, room * _CITED)
        return self.completed(excerpts, queries, int(room * _MAP))

    def completed(self, excerpts: Excerpts, queries: Sequence[str], map_room: int) -> View:
        """The excerpts, filled up with the README and the most promising code, under a map of the rest."""
        self._add_readmes(excerpts, min(excerpts.room * _README, _MOST_README))
        rest = self.fill(excerpts, queries)
        if not rest:
            preface = f"All of the authors' code is shown, without its tests. {_LEGEND}"
            return View(preface + self._left_out()[:map_room], excerpts, True)
        outline = _first_lines(_outline(rest), map_room)
        return View(
            f"Only part of the code is shown. {_LEGEND} Not shown, or only in part:\n{outline}", excerpts, False
        )

    def fill(self, excerpts: Excerpts, queries: Sequence[str]) -> list[Unit]:
        """Adds units while there is room. Returns the first-party ones that are left, the most promising first."""
        copies, rest, for_libraries = Copies(excerpts), [], excerpts.room * _LIBRARIES
        for unit in ranked(self.index, queries):
            if self.repo.by_path[unit.path].role in _FIRST_PARTY:
                full = excerpts.room - excerpts.used < _LEAST_UNIT
                if not (excerpts.has(unit.path, unit.line, unit.end_line) if full else copies.add(unit)):
                    rest.append(unit)
            elif for_libraries > _LEAST_UNIT:  # the method may live in a patched library
                before = excerpts.used
                excerpts.add(unit.path, unit.line, unit.end_line, for_libraries)
                for_libraries -= max(excerpts.used - before, _LEAST_UNIT)
        return rest

    def add_cited(self, excerpts: Excerpts, cited: Iterable[Evidence], most: float) -> None:
        """The cited lines, then their neighbours, then their whole functions, so that none crowds another out."""
        places, limit = [item for item in cited if isinstance(item, CodeEvidence)], excerpts.used + most
        for item in places:
            excerpts.add_lines(item.path, self.listing.numbers(item.path, item.line, item.end_line, verbatim=True))
        for reach in _AROUND:
            for item in places:
                excerpts.add(item.path, item.line - reach, item.end_line + reach, limit - excerpts.used)
        for unit in filter(None, (self.index.unit_at(item.path, item.line) for item in places)):
            excerpts.add(unit.path, unit.line, unit.end_line, limit - excerpts.used)

    def _add_readmes(self, excerpts: Excerpts, most: float) -> None:
        """The commands of all READMEs, and the start of the top one."""
        limit = excerpts.used + most
        paths = {file.path for file in self._readmes if file.role != "vendored"}
        commands = [command for command in self.repo.commands if command.path in paths]
        for command in sorted(commands, key=lambda command: command.path.count("/")):
            if not _SETS_UP.match(command.text):
                excerpts.add(command.path, command.line, command.end_line, limit - most / 3 - excerpts.used)
        for file in self._readmes[:1]:
            prose = (n for n in self.listing.numbers(file.path) if not _DECOR.match(file.lines[n - 1]))
            excerpts.add_start(file.path, prose, limit - excerpts.used)

    def _left_out(self) -> str:
        """One example for each reason, as the method might lie in what could not be read."""
        examples = {item.reason: item.path for item in reversed(self.repo.left_out)}
        listed = [f"{path} ({reason})" for reason, path in sorted(examples.items())][:_MOST_LEFT_OUT]
        return (
            f" {len(self.repo.left_out)} other files could not be shown, such as {', '.join(listed)}." if listed else ""
        )


@lru_cache(maxsize=4)
def viewer_of(repo: Repo) -> Viewer:
    """An evaluation looks at one repository many times, and indexing a large one takes seconds."""
    return Viewer(repo)


def first_party(repo: Repo) -> list[SourceFile]:
    return [file for file in repo.files if file.role in _FIRST_PARTY]


def paper_queries(paper: Paper) -> list[str]:
    """The paper in pieces of a few sentences, each of which looks for its own code."""
    texts = (item.text for item in paper.passages if item.kind != "reference" and paper.part_of(item) != "back")
    return [paper.title, *(" ".join(group) for group in packed(texts, len, _QUERY_CHARS))]


def _outline(units: Iterable[Unit]) -> str:
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for unit in units:
        names[unit.path] |= {unit.name: None} if unit.name else {}
    return "\n".join(f"{path} {', '.join(list(found)[:_NAMES_A_FILE])}".strip() for path, found in names.items())


def _first_lines(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rpartition(chr(10))[0]}\n…"
