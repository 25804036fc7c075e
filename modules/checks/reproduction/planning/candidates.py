"""The ways of running a repository: what its documents say, in their order, and then what its files show."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from paperaudit.modules.checks.reproduction.documents import SUFFIXES, command_for, is_runnable_document
from paperaudit.modules.checks.reproduction.planning.commands import Call, calls_in, exists, inside, reach
from paperaudit.modules.checks.reproduction.planning.documented import Candidate, documented
from paperaudit.modules.checks.reproduction.planning.targets import printed_labels
from paperaudit.modules.core.anchors.code import cite_code
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.inputs.code.commands import is_document

_ACTS = {
    "r": re.compile(r"(?m)^(?!.*function *\(|library|require)[A-Za-z_].*\("),
    "python": re.compile(r"(?m)^(?!def |class |async )(?:(?:if|for|while|with|try|print)\b|[A-Za-z_].*\()"),
}
"""A file that only defines things does nothing when it is run."""
_INTERPRETERS = {"python": "python", "r": "Rscript", "julia": "julia"}
_CHORES = re.compile(r"(?i)download|install|setup|server|\bapp\b|\bui\.r|\bplay\b|conftest|__init__")
_SET_ASIDE = re.compile(r"(?i)(?:^|/)(?:old|archive|deprecated|backup|talks?|slides|templates?)(?:[_-]\w+)?/")
_STORED = re.compile(r"(?i)[\w.-]+\.(?:csv|tsv|json|np[yz]|pkl|pickle|pth?|ckpt|h5|mat|rds|rdata|rda|parquet)\b")
_SAVES = re.compile(r"(?i)save|write|dump|to_csv|to_pickle|--?out|[\"']wb?[\"']")
_ALIKE = 0.6
_MOST = 200


@dataclass(frozen=True)
class _Files:
    """The stored files that a command names."""

    read: frozenset[str]
    written: frozenset[str]


def candidates(repo: Repo) -> list[Candidate]:
    found = [item for item in documented(repo) if _is_experiment(item, repo)][:_MOST]
    told = any(item.origin and is_document(repo.by_path[item.origin.path]) for item in found)
    started = {file.path for item in found for call in item.calls for file in reach(repo, call.path)}
    own = [file for file in repo.files if file.role in ("experiment", "demo") and file.path not in started]
    own = [file for file in own if not (_CHORES.search(posixpath.basename(file.path)) or _SET_ASIDE.search(file.path))]
    documents = [(file, _mention(repo, file)) for file in own if is_runnable_document(file)][:_MOST]
    documents.sort(key=lambda pair: pair[0].role == "demo")
    scripts = [(file, _mention(repo, file)) for file in _scripts(repo, own)] if not told else []
    if any(origin for _, origin in (*scripts, *documents)):
        scripts = [(file, origin) for file, origin in scripts if origin or printed_labels([file])]
    elif any(printed_labels([file]) for file, _ in scripts if file.language != "r"):
        scripts = [(file, origin) for file, origin in scripts if file.language == "r" or printed_labels([file])]
    chosen = sorted([*documents, *scripts], key=lambda pair: (pair[1] is None, pair[1].line if pair[1] else 0))
    found += (_started(repo, file, origin) for file, origin in _without_copies(chosen))
    return list(_after_their_inputs(found, repo))


def _is_experiment(item: Candidate, repo: Repo) -> bool:
    """Not a chore, a pattern such as `python <script>.py`, or a tool that came with a library."""
    last = item.calls[-1]
    script = repo.by_path.get(last.path)
    return not (_CHORES.search(last.script) or "<" in last.script or (script and script.role in ("vendored", "test")))


def _scripts(repo: Repo, files: Sequence[SourceFile]) -> list[SourceFile]:
    """Those that do something, and that no other file uses."""
    scripts = [
        file
        for file in files
        if file.language in _INTERPRETERS
        and not file.path.lower().endswith(SUFFIXES)
        and _ACTS.get(file.language, _ACTS["python"]).search(file.text)
        and not exists(
            repo, posixpath.normpath(f"{posixpath.dirname(file.path)}/../DESCRIPTION") if "R/" in file.path else "/"
        )
    ][:_MOST]
    users = [*scripts, *(file for file in files if is_runnable_document(file))][: 2 * _MOST]
    used = {other.path for file in users for other in reach(repo, file.path)[1:]}
    return [file for file in scripts if file.path not in used]


def _mention(repo: Repo, file: SourceFile) -> CodeEvidence | None:
    """Where a README at or above its folder names it."""
    name = posixpath.basename(file.path)
    for readme in (other for other in repo.files if posixpath.basename(other.path).lower().startswith("readme")):
        if file.path.startswith(posixpath.dirname(readme.path)) and name in readme.text:
            pattern = re.compile(rf"(?<![\w-]){re.escape(name)}(?!\w)")
            if line := next((number for number, text in enumerate(readme.lines, 1) if pattern.search(text)), 0):
                return cite_code(repo, readme.path, line)
    return None


def _without_copies(
    files: Sequence[tuple[SourceFile, CodeEvidence | None]],
) -> Iterator[tuple[SourceFile, CodeEvidence | None]]:
    """Of a file and its earlier drafts in other folders, the first stays."""
    kept: list[tuple[str, set[str]]] = []
    for file, origin in files:
        folder, lines = posixpath.dirname(file.path), {line.strip() for line in file.lines} - {""}
        if not any(place != folder and len(lines & other) > _ALIKE * len(lines | other) for place, other in kept):
            kept.append((folder, lines))
            yield file, origin


def _started(repo: Repo, file: SourceFile, origin: CodeEvidence | None) -> Candidate:
    """A file runs beside itself, unless more of the paths in it hold from the root."""
    folder, name = posixpath.split(file.path)
    paths = re.findall(r"[\"']([\w.][\w./ -]*[./][\w./ -]+)[\"']", file.text)[:_MOST]
    from_root, beside = (
        sum(exists(repo, posixpath.normpath(f"{base or '.'}/{p}")) for p in paths) for base in ("", folder)
    )
    if is_runnable_document(file):
        moved = from_root > beside and not exists(repo, name)
        line = f"cp {shlex.quote(f'./{file.path}')} . && " if moved else ""
        line = inside("" if moved else folder, line + command_for(file))
        return Candidate(line, (Call(folder or ".", name, ()),), origin)
    folder, name = ("", file.path) if from_root > beside else (folder, name)
    line = inside(folder, f"{_INTERPRETERS[file.language]} {shlex.quote(name)}")
    return Candidate(line, tuple(calls_in(line, repo)) or (Call(folder or ".", name, ()),), origin)


def _after_their_inputs(found: Sequence[Candidate], repo: Repo) -> Iterator[Candidate]:
    """A command that reads a file which the repository lacks comes after the first that writes it."""
    present = {posixpath.basename(path) for path in (*repo.by_path, *(item.path for item in repo.left_out))}
    files = [_files_of(item, repo) for item in found]
    for item, own in zip(found, files, strict=True):
        makers = [
            next((other for other, theirs in zip(found, files, strict=True) if name in theirs.written), item)
            for name in sorted(own.read - own.written - present)
        ]
        earlier = [other.line for other in found if other in makers and other.calls[-1].path != item.calls[-1].path]
        yield replace(item, before=(*item.before, *earlier))


def _files_of(item: Candidate, repo: Repo) -> _Files:
    script = repo.by_path.get(item.calls[-1].path)
    lines = [*re.split(r" (?=--?\w)", item.line), *(script.lines if script else ())]
    named = [(name, bool(_SAVES.search(line))) for line in lines for name in _STORED.findall(line[:500])]
    return _Files(*(frozenset(name for name, saves in named if saves == wanted) for wanted in (False, True)))
