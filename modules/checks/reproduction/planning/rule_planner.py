"""A plan from the commands that a repository documents."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from paperaudit.modules.checks.reproduction.comparing.metrics import METRICS, SPLITS, words
from paperaudit.modules.checks.reproduction.planning.commands import Call, calls_in, executed, reach
from paperaudit.modules.checks.reproduction.planning.dependencies import declared_setup, inferred_setup
from paperaudit.modules.checks.reproduction.planning.targets import Match, Matcher, printed_labels
from paperaudit.modules.checks.reproduction.planning.verify import verified
from paperaudit.modules.core.anchors.code import cite_code
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.plan import Mode, PlanEntry
from paperaudit.modules.core.records.repo import Command, Repo

_CHORES = re.compile(r"download|install|setup|prepare|preprocess|convert|server|\bapp\b|\bplay\b|conftest")
_GPU = re.compile(r"CUDA_VISIBLE_DEVICES=\d|torchrun|deepspeed|torch\.distributed|--gpus?\b|\bcuda\b")
_DOWNLOADS = re.compile(r"\b(urlretrieve|urlopen|requests\.get|from_pretrained|hub\.load)\(|\bdownload\s*=\s*True")
_TRAINS = re.compile(r"\.backward\(|\.fit\(|\.minimize\(|apply_gradients")
_ACTS = re.compile(r"^(?!def |class |async )(?:(?:if|for|while|with|try)\b|[A-Za-z_].*\()", re.MULTILINE)
"""A file that only defines things does nothing when it is run."""
_INTERPRETERS = {"python": "python", "r": "Rscript", "julia": "julia"}
_PLAIN_WORDS = METRICS | SPLITS | {"py", "sh", "run", "main", "eval", "evaluate", "experiment", "script", "model"}
_MOST_CANDIDATES = 200


@dataclass(frozen=True)
class Candidate:
    line: str
    calls: tuple[Call, ...]
    origin: CodeEvidence | None


def plan_entries(paper: Paper, repo: Repo, anchors: PaperAnchors) -> list[PlanEntry]:
    matcher = Matcher(paper, anchors)
    found = list(candidates(repo))[:_MOST_CANDIDATES]
    entries = [verified(_entry(candidate, repo), repo) for candidate in found]
    matches = [_matches(candidate, repo, matcher) for candidate in found]
    runnable = [
        (match, candidate)
        for candidate, entry, own in zip(found, entries, matches, strict=True)
        for match in own
        if not entry.blocker and not entry.shortened
    ]
    return [
        _aimed(entry, [kept for match in own if (kept := _against_rivals(match, candidate, runnable))])
        for candidate, entry, own in zip(found, entries, matches, strict=True)
    ]


def candidates(repo: Repo) -> Iterator[Candidate]:
    """Each documented way of running a script, once; with none, the scripts that nothing else uses."""
    seen = set()
    for index, command in enumerate(repo.commands):
        candidate = _documented(command, repo.commands[:index], repo)
        if candidate and (key := candidate.calls) not in seen and not _CHORES.search(candidate.calls[-1].script):
            seen.add(key)
            yield candidate
    if not seen:
        yield from _undocumented(repo)


def _documented(command: Command, earlier: tuple[Command, ...], repo: Repo) -> Candidate | None:
    text = re.sub(r"\s+#\s.*", "", command.text).strip()
    here, name = posixpath.split(command.path)
    source = repo.by_path.get(command.path)
    if source is None or source.role in ("vendored", "test"):
        return None
    origin = cite_code(repo, command.path, command.line, command.end_line)
    if "$" in text and source.language == "shell":  # its variables are set elsewhere in the script
        text = f"bash {shlex.quote(name)}"
    options = [_inside(folder, text) for folder in _folders(command, earlier, text, repo)]
    if name.lower() == "makefile" and "$" in text:
        rules = re.findall(r"^(\w[\w-]*):(?!=)", "\n".join(source.lines[: command.line]), re.MULTILINE)
        calls = calls_in(_inside(here, re.sub(r"^@?\$[({]\w*PY\w*[)}]", "python", text)), repo)
        return Candidate(_inside(here, f"make {rules[-1]}"), tuple(calls), origin) if rules and calls else None
    line = next((line for line in options if _all_there(line, repo)), options[0])
    return Candidate(line, tuple(calls), origin) if (calls := calls_in(line, repo)) else None


def _folders(command: Command, earlier: tuple[Command, ...], text: str, repo: Repo) -> list[str]:
    """Where the command may be meant to run: after the last `cd`, beside its file, or beside its script."""
    here = posixpath.dirname(command.path)
    moves = [re.match(r"cd\s+([\w./-]+)", other.text) for other in earlier if other.path == command.path]
    moved = [posixpath.normpath(posixpath.join(here, move[1])) for move in moves if move][-1:]
    script = next((call.path for call in calls_in(text, repo)), "")
    homes = [path.removesuffix(f"/{script}") for path in repo.by_path if path.endswith(f"/{script}")]
    folders = [here, *moved, "", *(homes if len(homes) == 1 else ())]
    return [*moved, *folders] if moved and _all_there(_inside(moved[0], text), repo) else folders


def _inside(folder: str, text: str) -> str:
    if move := re.match(r"cd\s+([\w./-]+)\s*&&\s*", text):
        folder, text = posixpath.normpath(posixpath.join(folder, move[1])), text[move.end() :]
    return text if folder in ("", ".") else f"cd {shlex.quote(folder)} && {text}"


def _all_there(line: str, repo: Repo) -> bool:
    return all(call.path in repo.by_path for call in calls_in(line, repo))


def _undocumented(repo: Repo) -> Iterator[Candidate]:
    scripts = [file for file in repo.files if file.role in ("experiment", "demo") and file.language in _INTERPRETERS]
    scripts = [file for file in scripts if _ACTS.search(file.text)][:_MOST_CANDIDATES]
    used = {other.path for file in scripts for other in reach(repo, file.path)[1:]}
    for file in scripts:
        folder, name = posixpath.split(file.path)
        line = _inside(folder, f"{_INTERPRETERS[file.language]} {shlex.quote(name)}")
        if file.path not in used and (calls := calls_in(line, repo)) and printed_labels([file]):
            yield Candidate(line, tuple(calls), None)


def _entry(candidate: Candidate, repo: Repo) -> PlanEntry:
    files = [file for call in candidate.calls for file in reach(repo, call.path)]
    last = candidate.calls[-1]
    setup = declared_setup(repo, posixpath.dirname(last.path))
    notes = [] if candidate.origin else ["The repository documents no command; this script prints a metric."]
    if not setup:
        setup, unknown = inferred_setup(repo, files)
        notes += ["The repository declares no dependencies; the set-up follows its imports."] if setup else []
        notes += [f"Add the packages that provide {', '.join(unknown)} to the set-up."] if unknown else []
    if fetching := next((file for file in files if _DOWNLOADS.search(file.text)), None):
        notes.append(f"{fetching.path} may download files, which needs the network in the run.")
    return PlanEntry(
        id="",
        title=" ".join((last.path, *last.arguments))[:100],
        mode=_mode(candidate, repo),
        setup=tuple(setup),
        commands=(candidate.line,),
        origin=candidate.origin,
        needs_gpu=_GPU.search(candidate.line) is not None,
        notes=tuple(notes),
    )


def _mode(candidate: Candidate, repo: Repo) -> Mode:
    names = " ".join(posixpath.basename(call.script) for call in candidate.calls).lower()
    text = "\n".join(file.text for call in candidate.calls for file in reach(repo, call.path)[:1])
    if re.search(r"train|finetun", names) or _TRAINS.search(text):
        return "training"
    return "analysis" if re.search(r"analy|stat|plot|fig|table|\.r\b", names) else "evaluation"


def _matches(candidate: Candidate, repo: Repo, matcher: Matcher) -> list[Match]:
    last = candidate.calls[-1]
    command = frozenset(
        word for word in words(" ".join((last.path, *last.arguments))) if word[1:] and not word.isdigit()
    )
    matches = (matcher.match(label, command - _PLAIN_WORDS) for label in printed_labels(executed(repo, last.path)))
    by_number: dict[tuple[object, str], Match] = {}
    # Of `loss` at each step and `final loss`, the longer label is the result.
    for match in sorted(filter(None, matches), key=lambda match: -len(match.target.label)):
        by_number.setdefault(_number(match), match)
    return list(by_number.values())


def _number(match: Match) -> tuple[object, str]:
    return match.target.evidence, match.target.value


def _against_rivals(match: Match, candidate: Candidate, runnable: list[tuple[Match, Candidate]]) -> Match | None:
    """A number belongs to the command that fits it best, and then to the one with the fewest options."""

    def fit(match: Match, candidate: Candidate) -> tuple[int, int]:
        return match.score, -len(candidate.calls[-1].arguments)

    rivals = [fit(*pair) for pair in runnable if pair[1] is not candidate and _number(pair[0]) == _number(match)]
    if any(rival > fit(match, candidate) for rival in rivals):
        return None
    certain = match.target.certain and not rivals and candidate.origin is not None
    return Match(match.target.model_copy(update={"certain": certain}), match.score, match.front)


def _aimed(entry: PlanEntry, matches: list[Match]) -> PlanEntry:
    priority = "high" if any(match.front for match in matches) else "medium" if matches else "low"
    return entry.model_copy(update={"targets": tuple(match.target for match in matches), "priority": priority})
