"""What stops a script at its start, where its own text shows it. In doubt, nothing is blocked."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from paperaudit.modules.checks.reproduction.planning.commands import Call, exists, reach
from paperaudit.modules.core.records.plan import Blocker
from paperaudit.modules.core.records.repo import Repo, SourceFile

_SCHEDULER = re.compile(r"(?:^|\A(?:(?![ \t]*(?:if|case)\b).*\n)*?[ \t]+)(srun|sbatch|qsub|bsub)\s", re.MULTILINE)
"""At the margin, or indented with no branch above it, as in a loop."""
_MODULES = re.compile(r"^set -\w*e.*?^(module)\s+(?:load|purge)", re.MULTILINE | re.DOTALL)
"""Without `set -e`, a script goes on past a missing `module`."""
_FROM = re.compile(r"^from (\w+)\.(\w+) import ([\w, ]+)\r?$", re.MULTILINE)
"""Only at the margin: an indented import may be optional."""
_DEFAULT_WEIGHTS = re.compile(r"\bdefault\s*=\s*[\"']([\w./-]+\.(?:pt|pth|ckpt|safetensors))[\"']")
_PROVIDES = re.compile(r"(?i)\.save\w*\(|download|urlretrieve|from_pretrained|hub\.load|chdir")
_BUILT = re.compile(r"_.*|.*version|.*_pb2.*")


def obstacles(call: Call, repo: Repo, may_appear: bool) -> Iterator[Blocker]:
    if (script := repo.by_path.get(call.path)) is None:
        return
    if script.language == "shell" and (tool := _SCHEDULER.search(script.text) or _MODULES.search(script.text)):
        yield Blocker(kind="resources", reason=f"{call.path} needs a cluster's `{tool[1]}`")
    if script.language == "python" and not may_appear:
        yield from _broken_imports(script, repo)
        yield from _default_weights(call, script, repo)


def _broken_imports(script: SourceFile, repo: Repo) -> Iterator[Blocker]:
    for package, module, names in _FROM.findall(script.text):
        homes = (str(base / package) for base in PurePosixPath(script.path).parents)
        folder = next((home for home in homes if exists(repo, home)), None)
        if folder is None or not exists(repo, f"{folder}/__init__.py") or _BUILT.fullmatch(module):
            continue
        if file := repo.by_path.get(f"{folder}/{module}.py"):
            open_ended = re.search(r"import \*|__getattr__|globals\(\)|exec\(", file.text)
            for name in (part.split()[0] for part in names.split(",") if part.strip()):
                if not open_ended and not re.search(rf"\b{name}\b", file.text):
                    yield Blocker(kind="missing_code", reason=f"{file.path} has no `{name}` to import")
        elif not any(exists(repo, f"{folder}/{module}{end}") for end in ("", ".py", ".pyx", ".c", ".cpp", ".so")):
            yield Blocker(kind="missing_code", reason=f"the imported {folder}/{module}.py is not in the repository")


def _default_weights(call: Call, script: SourceFile, repo: Repo) -> Iterator[Blocker]:
    """For a script that is given no argument and neither saves nor fetches a model."""
    if call.arguments or any(_PROVIDES.search(file.text) for file in reach(repo, script.path)):
        return
    names = _DEFAULT_WEIGHTS.findall(script.text)
    folders = (call.folder, posixpath.dirname(script.path))
    if names and not any(exists(repo, f"{folder}/{name}") for folder in folders for name in names):
        yield Blocker(kind="missing_weights", reason=f"{call.resolve(names[0])} is not in the repository")
