"""The commands that READMEs, Makefiles and run scripts give, with the steps that they put before them."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from paperaudit.modules.checks.reproduction.planning.commands import Call, calls_in, exists, inside
from paperaudit.modules.core.anchors.code import cite_code
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.repo import Command, Repo, SourceFile
from paperaudit.modules.inputs.code.commands import is_document

_ASKS = re.compile(r"\s(?:--help|-h|--version)(?:\s|$)")
_BUILDS = re.compile(r"(?:cd \S+ *&& *)?(?:python[\d.]* setup\.py (?:build|install|develop)|cmake |R CMD INSTALL )")
_PREPARES = re.compile(r"prepare|preprocess|convert")
_MAKE = re.compile(r"(?:cd (\S+) *&& *)?make(?: -j ?\d*)?(?: -C (\S+))?(?: ([\w./-]+))?(?: -j ?\d*)?")
_TYPESETS = re.compile(r"\b(?:(?:pdf|xe|lua)?latex(?:mk)?|pandoc|bibtex|sphinx\S*)\b")
_COMPILES = re.compile(r"\b(?:gcc|g\+\+|cc|gfortran|clang|CC|CXX|FC|build_ext)\b")
_INSTALLED = re.compile(r"""(?m)^\s*["']?([\w-]+)["']? *= *["']?([\w.]+):\w+|["']([\w-]+) *= *([\w.]+):\w+["']""")


@dataclass(frozen=True)
class Candidate:
    line: str
    calls: tuple[Call, ...]
    origin: CodeEvidence | None
    builds: tuple[str, ...] = ()
    """Lines for the set-up."""
    before: tuple[str, ...] = ()
    """Commands that make its inputs."""


def documented(repo: Repo) -> Iterator[Candidate]:
    """Each way of running a script, once. READMEs come first."""
    seen: set[tuple[Call, ...]] = set()
    programs = _installed_programs(repo)
    by_file: dict[str, list[Command]] = {}
    for command in (*repo.commands, *_uses_of(programs, repo)):
        by_file.setdefault(command.path, []).append(command)
    for path in sorted(by_file, key=lambda path: (not is_document(repo.by_path[path]), path.count("/"))):
        source = repo.by_path[path]
        if source.role not in ("vendored", "test") and not path.endswith(".ipynb"):
            commands = sorted(set(by_file[path]), key=lambda command: command.line)
            for candidate in _in_file(source, commands, repo, programs):
                if candidate.calls not in seen and not (source.language == "make" and candidate.calls[-1:] in seen):
                    seen.update([candidate.calls, *((call,) for call in candidate.calls if "make " in candidate.line)])
                    yield candidate


def _in_file(
    source: SourceFile, commands: Sequence[Command], repo: Repo, programs: dict[str, str]
) -> Iterator[Candidate]:
    builds: list[str] = []
    before: list[str] = []
    for index, command in enumerate(commands):
        text = re.sub(r"\s+#\s.*", "", command.text).strip()
        origin = cite_code(repo, command.path, command.line, command.end_line)
        folders = _folders(command, commands[:index], text, repo)
        candidate = None
        if _ASKS.search(text) or (source.language == "make" and _TYPESETS.search(text)):
            continue
        if is_document(source) and _BUILDS.match(text):
            folder = next((place for place in folders if exists(repo, posixpath.join(place, "setup.py"))), None)
            builds.append(inside(folder or _home_of("setup.py", repo) or folders[0], text))
        elif is_document(source) and (make := _MAKE.fullmatch(text)):
            line, calls, compiles = _made(make, folders, repo)
            candidate = Candidate(line, calls, origin) if calls else None
            builds += [line] * (compiles and not calls)
        elif module := programs.get(text.split()[0]):
            candidate = Candidate(text, (Call(".", module, tuple(text.split()[1:])),), origin, ("uv pip install -e .",))
        else:
            candidate = _script(source, command, text, folders, repo)
        if candidate and is_document(source) and _PREPARES.search(candidate.calls[-1].script):
            before += [candidate.line] * (not candidate.calls[-1].arguments and _all_there(candidate.line, repo))
        elif candidate:
            yield replace(candidate, origin=origin, builds=(*candidate.builds, *builds), before=tuple(before))


def _script(source: SourceFile, command: Command, text: str, folders: list[str], repo: Repo) -> Candidate | None:
    here, name = posixpath.split(command.path)
    if "$" in text and source.language == "shell":  # its variables are set elsewhere in the script
        text = f"bash {shlex.quote(name)}"
    if source.language == "make" and "$" in text:
        rules = re.findall(r"^(\w[\w./-]*) *:(?!=)", "\n".join(source.lines[: command.line]), re.MULTILINE)
        calls = _recipe_calls(here, text, repo)
        return Candidate(inside(here, f"make -B {rules[-1]}"), calls, None) if rules and calls else None
    options = [inside(folder, text) for folder in folders]
    line = next((line for line in options if _all_there(line, repo)), options[0])
    return Candidate(line, tuple(found), None) if (found := calls_in(line, repo)) else None


def _made(make: re.Match[str], folders: list[str], repo: Repo) -> tuple[str, tuple[Call, ...], bool]:
    """The line, the scripts that it runs, and whether it compiles. One that typesets runs nothing that counts."""
    below, goal = posixpath.join(make[1] or "", make[2] or ""), make[3] or ""
    for folder in (posixpath.normpath(posixpath.join(place, below)) for place in folders):
        names = (posixpath.normpath(f"{folder}/{name}") for name in ("Makefile", "makefile", "GNUmakefile"))
        if (file := next(filter(None, map(repo.by_path.get, names)), None)) and not re.match(
            "clean|install|test", goal
        ):
            recipes = _recipes(file, goal)
            calls = tuple(call for text in recipes for call in _recipe_calls(folder, text, repo))
            calls = () if any(map(_TYPESETS.search, recipes)) else calls
            return (
                inside(folder, f"make {'-B ' * bool(calls)}{goal}".strip()),
                calls,
                any(map(_COMPILES.search, recipes)),
            )
    return "", (), False


def _recipes(makefile: SourceFile, goal: str) -> list[str]:
    """The lines of a goal and of all that it needs, prerequisites first."""
    found = re.findall(r"(?m)^([^\s.#:=][^:=\n]*):(?!=)(.*)((?:\n\t.*)*)", makefile.text.replace("\\\n", " "))
    rules = {name: (needs.split(), body) for names, needs, body in found for name in names.split()}
    goals = [goal or next(iter(rules), "")]
    for name in goals:
        goals += [need for need in rules.get(name, ([], ""))[0] if need not in goals]
    return [line.strip() for name in reversed(goals) if name in rules for line in rules[name][1].split("\n") if line]


def _recipe_calls(folder: str, text: str, repo: Repo) -> tuple[Call, ...]:
    return tuple(calls_in(inside(folder, re.sub(r"^@?\$[({]\w*PY\w*[)}]", "python", text).lstrip("@")), repo))


def _folders(command: Command, earlier: Sequence[Command], text: str, repo: Repo) -> list[str]:
    """Where the command may be meant to run: after the last `cd`, beside its file, or beside its script."""
    here = posixpath.dirname(command.path)
    walked: list[str] = []
    for move in filter(None, (re.fullmatch(r"cd\s+([\w./-]+)", other.text.strip()) for other in earlier)):
        places = (posixpath.normpath(posixpath.join(base, move[1])) for base in (*walked, here, ""))
        # The first `cd` often enters the clone, and so names one folder more than there is.
        walked = [place for place in (*places, move[1].partition("/")[2]) if place and exists(repo, place)][:1]
    script = next((call.path for call in calls_in(text, repo)), "")
    return [*walked, here, "", *filter(None, [_home_of(script, repo)])]


def _home_of(script: str, repo: Repo) -> str | None:
    homes = [path.removesuffix(f"/{script}") for path in repo.by_path if path.endswith(f"/{script}")]
    return homes[0] if len(homes) == 1 and script not in repo.by_path else None


def _all_there(line: str, repo: Repo) -> bool:
    return all(call.path in repo.by_path for call in calls_in(line, repo))


def _installed_programs(repo: Repo) -> dict[str, str]:
    """The commands that installing the repository gives, each with its module's file."""
    text = "\n".join(
        repo.by_path[name].text for name in ("setup.py", "setup.cfg", "pyproject.toml") if name in repo.by_path
    )
    programs: dict[str, str] = {}
    for name, module in ((found[0] or found[2], found[1] or found[3]) for found in _INSTALLED.findall(text)):
        paths = (f"{base}{module.replace('.', '/')}{end}" for base in ("", "src/") for end in (".py", "/__init__.py"))
        programs.update((name, path) for path in paths if path in repo.by_path)
    return programs


def _uses_of(programs: dict[str, str], repo: Repo) -> Iterator[Command]:
    known = {(command.path, command.line) for command in repo.commands}
    for file in filter(is_document, repo.files if programs else ()):
        fenced = False
        for number, line in enumerate(file.lines, 1):
            fenced ^= line.lstrip().startswith("```")
            text = line.strip().removeprefix("$ ")
            set_off = fenced or line.startswith(("    ", "\t", "$ "))
            if set_off and text.partition(" ")[0] in programs and (file.path, number) not in known and "\\" not in text:
                yield Command(text=text, path=file.path, line=number, end_line=number)
