"""What a shell line runs, read without running it."""

import posixpath
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.inputs.code.shell import read_shell

_RUNNERS = re.compile(r"python[\d.]*|bash|sh|Rscript|R|julia|torchrun|accelerate|deepspeed|mpirun|octave")
_SCRIPT = re.compile(r".+\.(py|sh|[Rr]|jl|m)")
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import|import[ \t]+([\w., \t]+))", re.MULTILINE)


@dataclass(frozen=True)
class Call:
    """One script that a line starts."""

    folder: str
    script: str
    arguments: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.resolve(self.script)

    def resolve(self, name: str) -> str:
        return posixpath.normpath(posixpath.join(self.folder, name))


def calls_in(line: str, repo: Repo) -> list[Call]:
    return [call for found in read_shell(line) if (call := _call(list(found.argv), found.cwd, repo))]


def inside(folder: str, text: str) -> str:
    """The line, for the repository's root."""
    if move := re.match(r"cd\s+([\w./-]+)\s*&&\s*", text):
        folder, text = posixpath.normpath(posixpath.join(folder, move[1])), text[move.end() :]
    return text if folder in ("", ".") else f"cd {shlex.quote(folder)} && {text}"


def exists(repo: Repo, path: str) -> bool:
    """Data and weights are not among the files that were read, so the folder is asked too."""
    inside = not path.startswith(("/", "..")) and "\0" not in path and len(path) < 250
    return path in repo.by_path or (inside and (Path(repo.root) / path).exists())


def imports_of(file: SourceFile) -> list[str]:
    found = _IMPORT.findall(file.text) if file.language == "python" else []
    return [name.split()[0] for source, names in found for name in (source or names).split(",") if name.strip()]


def reach(repo: Repo, path: str) -> list[SourceFile]:
    """A script, the scripts that it starts and the repository's modules that they import, nearest first."""
    paths = [path]
    for current in paths:
        if file := repo.by_path.get(current):
            names = [f"{module.strip('.').replace('.', '/')}{end}" for module in imports_of(file) for end in _ENDS]
            if file.language != "python":
                names = re.findall(r"(?<![\w./-])[\w./-]+\.(?:py|sh|[Rr](?:md)?|jl)\b", file.text)
            near = (posixpath.normpath(f"{base}/{name}") for name in names for base in _folders_above(current))
            paths.extend(dict.fromkeys(found for found in near if found in repo.by_path and found not in paths))
    return [repo.by_path[found] for found in paths if found in repo.by_path]


def executed(repo: Repo, path: str) -> list[SourceFile]:
    """The same, without what an imported module does only when it is the script."""
    files = reach(repo, path)
    if not files or files[0].language != "python" or re.search(r"import .*\bmain\b|\w\.main\(", files[0].text):
        return files
    return files[:1] + [
        SourceFile(**file.model_dump(exclude={"text"}), text=_MAIN.sub("", file.text)) for file in files[1:]
    ]


_MAIN = re.compile(r"^(?:def main\(|if __name__).*\n(?:[ \t].*\n?|\n)*", re.MULTILINE)
_ENDS = (".py", ".pyx", "/__init__.py")


def _folders_above(path: str) -> list[str]:
    return [str(parent) for parent in Path(path).parents]


def _call(tokens: list[str], folder: str, repo: Repo) -> Call | None:
    if not (_RUNNERS.fullmatch(tokens[0]) or _SCRIPT.fullmatch(tokens[0])):
        return None
    for index, token in enumerate(tokens):
        rest = tuple(tokens[index + 1 :])
        if token in ("-c", "-e") or token in ("pip", "setup.py"):
            return None
        if _SCRIPT.fullmatch(token):
            return Call(folder, token, rest)
        if tokens[index - 1] == "-m":
            for end in (".py", "/__main__.py"):
                if (call := Call(folder, token.replace(".", "/") + end, rest)).path in repo.by_path:
                    return call
    return None
