"""The ways to run a repository."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from paperaudit.modules.checks.code.settings.used.flags import read_flags
from paperaudit.modules.checks.code.settings.used.site import Site
from paperaudit.modules.checks.code.settings.used.sites import unpacked
from paperaudit.modules.checks.code.settings.words import scope_words
from paperaudit.modules.core.records.repo import Command, Repo, SourceFile
from paperaudit.modules.inputs.code.commands import invocations
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, is_notebook
from paperaudit.modules.inputs.code.reach import Links
from paperaudit.modules.inputs.code.shell import Invocation

_STARTS_ITSELF = re.compile(
    r"^(?:if __\w+__|\S.*sys\.argv|for |while |with |[\w.]+\(|[\w., ]+= *[\w.]+\.(?:fit|parse_args)\()", re.M
)
_NO_RUN = re.compile(r"(?:pip3?|conda|mamba|git|wget|curl|cd|export|source|docker|cmake)\s")
_TRIAL = re.compile(r"\b(?:debug\w*|smoke|sanity|quick|toy|dry.run|demo|your own|custom)\b", re.IGNORECASE)
_NAME_OF_VALUE = re.compile(r"(?<!\S)--?[\w.-]++(?:=| +(?=[^\s-]))")
_HYDRA = re.compile(r"""config_name ?= ?["']([\w./-]+)""")
_BY_PRODUCT = re.compile(
    r"(?:^|[/_-])(?:results?|outputs?|logs?|metrics|wandb)/.*\.json$|(?:^|/)(?:talks?|slides|posters?)/", re.IGNORECASE
)
"""What a run wrote, and code that illustrates a talk."""
_ENTRY_POINT = re.compile(r"""([\w-]+)["']? ?= ?["']?([\w.]+):\w+""")
_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_LINES_OF_HEADING = 60


@dataclass(frozen=True, eq=False)
class Run:
    files: frozenset[str]
    words: frozenset[str]
    """What tells it from other runs: the words of its script, command and heading."""
    command: Command | None = None
    flags: tuple[Site, ...] = ()
    ranks: dict[str, int] = field(default_factory=dict)
    """Of two config files, the one that ranks higher overrides the other."""
    standing: int = 0
    """1 if a command starts it, and -1 if it is a notebook: how likely it is to be the paper's experiment."""
    argv: tuple[str, ...] = ()


def counts(file: SourceFile) -> bool:
    return file.role in ("experiment", "config") and not _BY_PRODUCT.search(file.path)


def find_runs(repo: Repo) -> list[Run]:
    """Each command that starts the experiment, then each script and config file that no command leads to."""
    finder = _Finder(repo)
    runs = list(finder.commanded(("experiment", "config", "docs")))
    reached = frozenset().union(*(run.files for run in runs))
    # A script called an example counts if it is the only one that starts a program.
    runs += [run for run in finder.commanded(("demo",)) if run.flags and not run.files <= reached]
    return runs + list(finder.others(reached.union(*(run.files for run in runs))))


def _started_in(repo: Repo) -> Iterator[tuple[Command, Invocation]]:
    for path, commands in groupby(repo.commands, lambda command: command.path):
        yield from invocations(repo.by_path[path], commands)


class _Finder:
    def __init__(self, repo: Repo) -> None:
        self._repo, self._links = repo, Links(repo.files)
        self._files = {
            file.path: file for file in repo.files if counts(file) and file.language not in ("shell", "make")
        }
        self._code = frozenset(path for path, file in self._files.items() if file.language in CODE_LANGUAGES)
        packaging = (file.text for file in repo.files if file.path.endswith(_PACKAGING))
        self._installed = {name: module for text in packaging for name, module in _ENTRY_POINT.findall(text)}
        self._started_by = list(_started_in(repo))
        self._near: dict[str, frozenset[str]] = {}
        self._closures: dict[str, frozenset[str]] = {}

    def _reach(self, path: str) -> frozenset[str]:
        if path not in self._closures:
            self._closures[path] = frozenset(
                self._links.closure([path, *self._default_configs(path)]) & self._files.keys()
            )
        return self._closures[path]

    def _default_configs(self, path: str) -> set[str]:
        """Hydra names a program's config file without its ending."""
        names = _HYDRA.findall(self._files[path].text) if self._files[path].language == "python" else []
        named = Command(text=" ".join(names), path=path, line=1, end_line=1)
        return self._links.named_by(named) - self._code if names else set()

    def _code_near(self, path: str) -> frozenset[str]:
        """What may read a config file: the code under the nearest folder that has any, and what that leads to."""
        folder = path.rpartition("/")[0]
        if folder not in self._near:
            code = [other for other in self._code if other.startswith(f"{folder}/") or not folder]
            near = self._code.intersection(self._links.closure(code))
            self._near[folder] = near if code or not folder else self._code_near(folder)
        return self._near[folder]

    def commanded(self, roles: tuple[str, ...]) -> Iterator[Run]:
        for command, invocation in self._started_by:
            file = self._repo.by_path[command.path]
            if file.role in roles and not (file.role == "demo" and is_notebook(file.path)):
                yield from filter(None, [self._started(command, invocation, file)])

    def _started(self, command: Command, invocation: Invocation, file: SourceFile) -> Run | None:
        label = _label(command, file)
        if _NO_RUN.match(command.text) or _TRIAL.search(label):
            return None
        texts = " ".join(item.text for word in invocation.words for item in word)
        modules = " ".join(self._installed.get(word, "") for word in invocation.argv[:3])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(command.path), invocation.cwd, "_"))
        expanded = command.model_copy(update={"text": f"{texts} {modules}", "path": beside.lstrip("/")})
        named = sorted(path for path in self._links.named_by(expanded) if path in self._files)
        if not named:
            return None
        flags = tuple(unpacked(read_flags(invocation, file.path)))
        run = self._run(named, f"{label} {' '.join(named)} {_NAME_OF_VALUE.sub(' ', texts)}", command, flags)
        return replace(run, argv=invocation.argv)

    def _run(self, named: list[str], words: str, command: Command | None = None, flags: tuple[Site, ...] = ()) -> Run:
        reached = [self._reach(path) for path in named]
        files = reached[0].union(*reached[1:]) if reached[1:] else reached[0]
        configs = [path for path in named if path not in self._code]
        chosen = frozenset().union(*map(self._reach, configs))
        # A file that includes another leads to more files, and overrides it.
        ranks = {path: len(self._reach(path)) + len(self._files) * (path in chosen) for path in files - self._code}
        if len(configs) == len(named):
            files |= self._code_near(named[0])
        return Run(files, scope_words(words), command, flags, ranks, 1 if command else -is_notebook(named[0]))

    def others(self, reached: frozenset[str]) -> Iterator[Run]:
        scripts = [path for path in sorted(self._code - reached) if _is_script(self._files[path])]
        yield from (self._run([path], path) for path in scripts)
        reached = reached.union(*map(self._reach, scripts))
        configs = sorted(self._files.keys() - self._code - reached)
        included = {other for path in configs for other in self._reach(path) if path not in self._reach(other)}
        yield from (self._run([path], path) for path in configs if path not in included)
        if not reached & self._code:
            yield Run(self._code, frozenset())


def _is_script(file: SourceFile) -> bool:
    if file.language != "python" or is_notebook(file.path) or re.search("config|param", file.path):
        return True
    return bool(_STARTS_ITSELF.search(file.text))


def _label(command: Command, file: SourceFile) -> str:
    """A script's path, or the heading and the sentence above a command in a document."""
    if file.language != "markdown":
        return file.path.replace("_", " ")
    above = file.lines[max(command.line - 1 - _LINES_OF_HEADING, 0) : command.line - 1][::-1]
    heading = next((line for line in above if line.startswith("#")), "")
    nearest = [file.lines[command.line - 1].partition("`")[0], *above[:4]]
    sentence = next((line for line in nearest if re.match(r"[*\d. -]*[A-Z][a-z]* ", line)), "")
    return f"{file.path.rpartition('/')[0]} {heading} {sentence[:300]}"
