"""A plan from the commands that a repository documents."""

import posixpath
import re
from datetime import date

from paperaudit.modules.checks.reproduction.comparing.metrics import METRICS, SPLITS, words
from paperaudit.modules.checks.reproduction.documents import for_python_2, is_runnable_document
from paperaudit.modules.checks.reproduction.planning.candidates import candidates
from paperaudit.modules.checks.reproduction.planning.commands import calls_in, executed, reach
from paperaudit.modules.checks.reproduction.planning.dependencies import setup_for
from paperaudit.modules.checks.reproduction.planning.documented import Candidate
from paperaudit.modules.checks.reproduction.planning.era import date_of
from paperaudit.modules.checks.reproduction.planning.targets import Match, Matcher, printed_labels
from paperaudit.modules.checks.reproduction.planning.verify import verified
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.plan import Mode, PlanEntry
from paperaudit.modules.core.records.repo import Repo, SourceFile

_GPU = re.compile(r"CUDA_VISIBLE_DEVICES=\d|torchrun|deepspeed|torch\.distributed|--gpus?\b|\bcuda\b")
_DOWNLOADS = re.compile(r"\b(urlretrieve|urlopen|requests\.get|from_pretrained|hub\.load)\(|\bdownload\s*=\s*True")
_TRAINS = re.compile(r"\.backward\(|\.fit\(|\.minimize\(|apply_gradients")
_PLAIN_WORDS = METRICS | SPLITS | {"py", "sh", "run", "main", "eval", "evaluate", "experiment", "script", "model"}


def plan_entries(paper: Paper, repo: Repo, anchors: PaperAnchors) -> list[PlanEntry]:
    matcher, day = Matcher(paper, anchors), date_of(paper, repo)
    found = candidates(repo)
    entries = [verified(_entry(candidate, repo, day), repo) for candidate in found]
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


def _entry(candidate: Candidate, repo: Repo, day: date | None) -> PlanEntry:
    last = candidate.calls[-1]
    calls = [*(call for line in candidate.before for call in calls_in(line, repo)), *candidate.calls]
    earlier = (
        file for file in repo.files if any(_starts(line, file) for line in (*candidate.before, *candidate.builds))
    )
    files = [
        file
        for path in (*(call.path for call in calls), *(file.path for file in earlier))
        for file in reach(repo, path)
    ]
    setup = setup_for(repo, posixpath.dirname(last.path), files, day)
    notes = [*(["The repository documents no command for it."] * (candidate.origin is None)), *setup.notes]
    if fetching := next((file for file in files if _DOWNLOADS.search(file.text)), None):
        notes.append(f"{fetching.path} may download files, which needs the network in the run.")
    commands = [*candidate.before, candidate.line]
    return PlanEntry(
        id="",
        title=" ".join((last.path, *last.arguments))[:100],
        mode=_mode(candidate, repo),
        setup=tuple(
            dict.fromkeys((*setup.lines, *(line for line in candidate.builds if not _done(line, setup.lines))))
        ),
        commands=tuple(for_python_2(line) if setup.python_2 else line for line in commands),
        origin=candidate.origin,
        needs_gpu=_GPU.search(candidate.line) is not None,
        notes=tuple(notes),
    )


def _starts(line: str, file: SourceFile) -> bool:
    """For the documents and build files that are no script of a command."""
    name = posixpath.basename(file.path)
    return (name == "setup.py" or is_runnable_document(file)) and name in line


def _done(build: str, setup: list[str]) -> bool:
    return build.endswith(("-e .", "setup.py install", "setup.py develop")) and any(" -e ." in line for line in setup)


def _mode(candidate: Candidate, repo: Repo) -> Mode:
    names = " ".join(posixpath.basename(call.script) for call in candidate.calls).lower()
    text = "\n".join(file.text for call in candidate.calls for file in reach(repo, call.path)[:1])
    if re.search(r"train|finetun", names) or _TRAINS.search(text):
        return "training"
    return "analysis" if re.search(r"analy|stat|plot|fig|table|\.[rq](?:md|nw)?\b", names) else "evaluation"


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
    priority = "high" if any(match.front for match in matches) else "medium" if matches or entry.origin else "low"
    return entry.model_copy(update={"targets": tuple(match.target for match in matches), "priority": priority})
