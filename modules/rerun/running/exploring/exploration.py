"""The turns of one exploration. Each is stored as it ends, so that it can wait for an answer and go on later."""

import logging
import time
from dataclasses import replace
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.outcome import Judge
from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.era import date_of
from paperaudit.modules.checks.reproduction.planning.model_planner import repository_text
from paperaudit.modules.checks.reproduction.roles.explorer import ROLE, Found, Move
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import ModelError
from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.plan import PlanEntry, Recipe
from paperaudit.modules.core.scratch import remove_folder, scratch_folder
from paperaudit.modules.core.text import read_text
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running.attempt import Job, attempt, prepare
from paperaudit.modules.rerun.running.exploring.briefing import ends, history_text, run_text, task_text
from paperaudit.modules.rerun.running.exploring.patching import EditError, patch_of
from paperaudit.modules.rerun.running.outputs import tidy_log
from paperaudit.modules.rerun.running.workspace import Workspace
from paperaudit.modules.services.lm.models import Models

_LINES_A_TURN = 8
_SHARE_OF_A_LINE = 1 / 3
"""Of the time that is left, so that the replay has some."""
_REPOSITORY_CHARACTERS = 30_000
_HISTORY_CHARACTERS = 80_000
_CHARACTERS_A_TOKEN = 3
_DAY = 86_400
_log = logging.getLogger(__name__)


class Progress(Record):
    best: Run | None = None
    turns: tuple[str, ...] = ()
    """The planned run, then each answer with what came of it."""
    seconds: float = 0
    """Spent in the sandbox. Waiting for the model is not counted."""
    tokens: int = 0
    ended: str | None = None


class Exploration:
    def __init__(self, study: Study, entry: PlanEntry, job: Job, models: Models) -> None:
        self._study, self._entry, self._job, self._models = study, entry, job, models
        self._config, self._folder = study.config.of(ReproductionConfig), study.ledger.run_folder(job.approval)
        self._file = self._folder / "exploration.json"
        self._root = home() / "exploring" / digest(str(self._folder))[:16]
        self._now = Progress.model_validate_json(self._file.read_bytes()) if self._file.exists() else Progress()

    def run(self) -> Run:
        """Raises where the model cannot answer yet. The sandbox's files then stay for the next call."""
        self._sweep()
        if self._now.best is None:
            self._try_the_plan()
        while self._now.ended is None:
            self._take_a_turn()
        remove_folder(self._root)
        run, why = self._now.best, self._now.ended
        assert run is not None
        failure = run.failure and f"{run.failure.rstrip('.')}. {why}".strip()
        return run.model_copy(update={"failure": failure, "seconds": round(self._now.seconds, 1)})

    def _try_the_plan(self) -> None:
        remove_folder(self._root)
        self._root.mkdir(parents=True, mode=0o700)
        run = attempt(self._timed(), self._root, self._folder).run
        enough = run.failure is None and self._compared(run) > 0
        text = run_text("The planned run:", self._job.recipe, run, self._study.out)
        self._save(text, run.seconds, best=run, ended="" if enough else None)

    def _take_a_turn(self) -> None:
        grant, paper, repo = self._job.approval.grant, self._study.bundle.paper, self._study.repo
        room, turns_left = self._models.room(ROLE), self._config.turns + 1 - len(self._now.turns)
        left = f"Left: {turns_left} turns, and {self._seconds_left() / 60:.1f} minutes for the shell and the replay."
        question = {
            "repository": repository_text(repo, date_of(paper, repo), min(_REPOSITORY_CHARACTERS, room // 3)),
            "task": task_text(self._entry, paper)[: room // 6],
            "history": f"{history_text(self._now.turns, min(_HISTORY_CHARACTERS, room // 2) - len(left))}\n\n{left}",
        }
        tokens = self._now.tokens + sum(map(len, question.values())) // _CHARACTERS_A_TOKEN
        limits = {"turns": turns_left <= 0, "time": self._seconds_left() <= 0, "tokens": tokens > (grant.tokens or 0)}
        if spent := next((name for name, reached in limits.items() if reached), None):
            self._save(ended=f"The explorer ran out of {spent}.")
            return
        before = self._tokens_used()
        try:
            move = self._models.ask(ROLE, **question)
        except ModelError as error:
            self._save(ended=f"The explorer gave no usable answer: {error}.")
            return
        self._now = self._now.model_copy(update={"tokens": self._now.tokens + self._tokens_used() - before})
        _log.info("Exploring %s, turn %d", self._entry.id, len(self._now.turns))
        if move.recipe and move.recipe.commands:
            self._replay(move.note, move.recipe)
        elif move.shell:
            self._use_the_shell(move)
        else:
            self._save(move.note, ended=f"The explorer gave up: {move.note[:300]}")

    def _use_the_shell(self, move: Move) -> None:
        start, space, parts = time.monotonic(), Workspace(self._root), [f"You: {move.note}"]
        if not space.code.is_dir():
            remove_folder(self._root)
            self._root.mkdir(parents=True, mode=0o700)
            prepare(self._timed(), self._root, self._folder / "setup.log")
            parts.append("The sandbox was lost, so this is a clean copy with nothing installed.")
        for index, line in enumerate(move.shell[:_LINES_A_TURN], 1):
            job = self._timed((self._seconds_left() - (time.monotonic() - start)) * _SHARE_OF_A_LINE).for_explorer()
            (log := self._folder / f"turn-{len(self._now.turns)}-{index}.log").write_bytes(b"")
            try:
                stop = job.shell(space).run(line, log, job.setup_access(), job.approval.grant.gpu)
            except ValueError as error:
                parts.append(f"$ {line}\nIt could not be started: {error}.")
                continue
            tidy_log(log)
            parts.append(f"$ {line}\n{ends(read_text(log))}" + (f"\nIt {stop.reason}." if stop else ""))
        self._save("\n".join(parts), time.monotonic() - start)

    def _replay(self, note: str, found: Found) -> None:
        try:
            patch = patch_of(found.edits, self._job.code)
        except EditError as error:
            self._save(f"You: {note}\n{found.model_dump_json()}\nThe recipe was not run. {error}")
            return
        recipe = Recipe(setup=tuple(found.setup), commands=tuple(found.commands), patch=patch)
        job = replace(self._timed().for_explorer(), recipe=recipe)
        with scratch_folder() as root:
            run = attempt(job, root, self._folder / f"replay-{len(self._now.turns)}").run
        run = run.model_copy(update={"shortened": found.shortened})
        best = max(run, self._now.best or run, key=lambda each: (self._compared(each) > 0, each.failure is None))
        text = run_text(f"You: {note}\nThe replay of your recipe:\n{ends(patch)}", recipe, run, self._study.out)
        self._save(text, run.seconds, best=best, ended=None if run.failure else "")

    def _compared(self, run: Run) -> int:
        """The model is never told this, so it cannot steer towards the paper's values."""
        outcome = (
            Judge(self._study.out, self._study.bundle.paper, self._config.tolerance).judged(self._entry, run).outcome
        )
        return sum(item.verdict is not None for item in outcome.comparisons) if outcome else 0

    def _seconds_left(self) -> float:
        return self._job.approval.grant.minutes * 60 - self._now.seconds

    def _timed(self, seconds: float | None = None) -> Job:
        return replace(self._job, deadline=time.monotonic() + (self._seconds_left() if seconds is None else seconds))

    def _tokens_used(self) -> int:
        return sum(call.input_tokens + call.output_tokens for call in self._models.calls)

    def _save(self, turn: str | None = None, seconds: float = 0, **changes: object) -> None:
        turns = self._now.turns if turn is None else (*self._now.turns, turn)
        self._now = self._now.model_copy(update={"turns": turns, "seconds": self._now.seconds + seconds, **changes})
        write_atomic(self._file, self._now.model_dump_json(indent=1))

    def _sweep(self) -> None:
        """The sandboxes of explorations that nobody resumed while their approval lasted."""
        oldest = time.time() - self._config.approval_days * _DAY
        stale: list[Path] = [folder for folder in self._root.parent.glob("*") if folder.stat().st_mtime < oldest]
        for folder in stale:
            remove_folder(folder)
