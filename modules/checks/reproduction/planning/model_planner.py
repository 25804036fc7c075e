"""A plan from the planner role, kept only as far as the paper and the repository bear it out."""

import math
import posixpath
from collections.abc import Collection, Iterator
from datetime import date
from pathlib import Path

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.reproduction.comparing.metrics import states
from paperaudit.modules.checks.reproduction.planning.candidates import candidates
from paperaudit.modules.checks.reproduction.planning.commands import reach
from paperaudit.modules.checks.reproduction.planning.dependencies import setup_for
from paperaudit.modules.checks.reproduction.planning.era import date_of
from paperaudit.modules.checks.reproduction.planning.targets import printed_labels
from paperaudit.modules.checks.reproduction.planning.verify import verified
from paperaudit.modules.checks.reproduction.roles.planner import ROLE, PlannedRun, PlannedTarget
from paperaudit.modules.checks.shared.text import claims_text, paper_parts
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.plan import Blocker, Estimate, PlanEntry, Target
from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.services.lm.fitting import shrinking

_CODE_CHARACTERS = 50_000
_LISTED_FILES = 300
_SUGGESTED = 5


def ask_planner(context: Context) -> tuple[list[PlanEntry], int]:
    """The entries, and how many targets were dropped because the paper does not print them."""
    claims = context.claims("experiments")
    listed, day = claims_text(claims), date_of(context.paper, context.code)

    def attempt(room: int) -> list[PlannedRun]:
        code = repository_text(context.code, day, min(_CODE_CHARACTERS, room // 2))
        parts = paper_parts(context.paper, max(room - len(code) - len(listed), room // 4, 1))
        questions = [{"paper": part, "claims": listed, "repository": code} for part in parts]
        return [run for plan in context.models.ask_all(ROLE, questions) for run in plan.runs]

    size = sum(len(passage.text) for passage in context.paper.passages) + _CODE_CHARACTERS
    runs = shrinking(context.models.room(ROLE), size, attempt)
    entries = [verified(_entry(run, context.anchors, {claim.id for claim in claims}), context.code) for run in runs]
    return entries, sum(len(run.targets) - len(entry.targets) for run, entry in zip(runs, entries, strict=True))


def repository_text(repo: Repo, day: date | None, room: int) -> str:
    paths = sorted({*repo.by_path, *_other_files(repo)}, key=lambda path: (path.count("/"), path))
    more = f"\n... and {len(paths) - _LISTED_FILES} more" if len(paths) > _LISTED_FILES else ""
    listing = "\n".join(sorted(paths[:_LISTED_FILES]))[: room // 4] + more
    text = f"Files:\n{listing}\n\nDate of the code: {day or 'unknown'}\n\nWhat rules would plan:\n"
    for candidate in candidates(repo)[:_SUGGESTED]:
        files = reach(repo, candidate.calls[-1].path)
        setup = setup_for(repo, posixpath.dirname(candidate.calls[-1].path), files, day).lines
        lines = (*(f"set-up: {line}" for line in (*setup, *candidate.builds)), f"command: {candidate.line}")
        text += "".join(f"{line}\n" for line in lines if line not in text)[: room // 20]
    for file in {file.path: file for file in _telling_files(repo)}.values():
        shown = f"\n=== {file.path}\n{_ends(file.text, room // 5)}\n"
        if len(text) + len(shown) <= room:
            text += shown
    return text


def _other_files(repo: Repo) -> Iterator[str]:
    """Data and weights: whether they are there decides what is blocked."""
    from paperaudit.modules.checks.reproduction.planning.tree import files_of

    skipped = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pdf")
    root = Path(repo.root)
    return (path for path in (files_of(root) if root.is_dir() else ()) if not path.lower().endswith(skipped))


def _telling_files(repo: Repo) -> Iterator[SourceFile]:
    own = sorted((file for file in repo.files if file.role != "vendored"), key=lambda file: file.path.count("/"))
    yield from (file for file in own if file.path.lower().startswith(("readme", "requirements", "environment.y")))
    paths = [call.path for candidate in candidates(repo) for call in candidate.calls]
    yield from (repo.by_path[path] for path in paths if path in repo.by_path)
    yield from (file for file in own if file.path.lower().endswith(("readme.md", "makefile", ".sh")))
    code = [file for file in own if file.role == "experiment"]
    yield from sorted(code, key=lambda file: not printed_labels([file]))


def _ends(text: str, room: int) -> str:
    """A script's options stand at its start and its results at its end."""
    text = "\n".join(line.rstrip() for line in text.split("\n") if line.strip())
    return text if len(text) <= room else f"{text[: room // 2]}\n[...]\n{text[-room // 2 :]}"


def _entry(run: PlannedRun, anchors: PaperAnchors, claims: Collection[str]) -> PlanEntry:
    costs = {name: getattr(run, name) for name in Estimate.model_fields}
    return PlanEntry(
        id="",
        source="model",
        **run.model_dump(include={"title", "mode", "priority", "setup", "commands"}),
        **run.model_dump(include={"shortened", "needs_network", "needs_gpu"}),
        claims=tuple(claim for claim in run.claims if claim in claims),
        targets=tuple(target for planned in run.targets if (target := _target(planned, anchors))),
        estimate=Estimate(**{name: cost for name, cost in costs.items() if cost is not None and 0 <= cost < math.inf}),
        blocker=Blocker(kind=run.blocker, reason=run.blocker_reason) if run.blocker else None,
    )


def _target(planned: PlannedTarget, anchors: PaperAnchors) -> Target | None:
    evidence, value = anchors.find(planned.quote), planned.value.strip("% ")
    if evidence is None or not states(evidence.quote, value):
        return None
    fields = planned.model_dump(exclude={"quote"}) | {"value": value, "position": planned.position or 1}
    return Target(**fields, evidence=evidence, unplaced=" | " in evidence.quote and not planned.line_has)
