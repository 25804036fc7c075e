"""Running an approved entry once, with its repairs."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from paperaudit.modules.checks.reproduction.comparing.outcome import Judge
from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.errors import InputError, ModelError, PendingError, UnavailableError
from paperaudit.modules.core.records.plan import Approval, PlanEntry
from paperaudit.modules.core.scratch import scratch_folder
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running.attempt import Attempt, Job, attempt
from paperaudit.modules.rerun.running.sandbox import why_no_sandbox

if TYPE_CHECKING:
    from paperaudit.modules.services.lm.models import Models

_MODEL_FAULTS = (InputError, ModelError, PendingError, UnavailableError)
_log = logging.getLogger(__name__)


def is_due(entry: PlanEntry) -> bool:
    start = entry.approval.start if entry.approval else None
    return entry.state == "approved" and (start is None or start <= datetime.now(UTC))


def execute(study: Study, entry_id: str, allow_unsandboxed: bool = False, shelf: Path | None = None) -> PlanEntry:
    """The entry afterwards. Nothing is run unless it has an approval that is valid at this moment and unused.

    Entries that are given one `shelf`, an empty scratch folder, download each package once. An explorer gets none.
    """
    entry = study.entry(entry_id)
    if not is_due(entry) or (approval := entry.approval) is None:
        return entry
    if (problem := why_no_sandbox()) and not allow_unsandboxed:
        raise InputError(
            f"{problem}. Or give `reproduce` --allow-unsandboxed, which lets the code do all that you can."
        )
    wanted = {target.file.removeprefix("./") for target in entry.targets if target.file}
    deadline, pins = time.monotonic() + approval.grant.minutes * 60, _earlier_pins(study, approval)
    job = Job(approval, approval.offer.recipe, study.require_code(), study.out, wanted, deadline, problem is None, pins)
    with _models(study, approval) as models:
        try:
            if approval.grant.explore:
                first = _explore(study, entry, job, models)
            else:
                first = _run(study, entry, replace(job, shelf=shelf), models)
        finally:
            study.publish(models.calls if models else ())
    entry = study.entry(entry_id)
    if first and entry.outcome is None:
        _log.warning("%s was changed during its run, so that run gives no verdict. Its logs are kept.", entry.id)
    return entry


@contextmanager
def _models(study: Study, approval: Approval) -> Iterator["Models | None"]:
    """Only an exploration can wait for answers that come later."""
    config = study.config.model
    if config.name is None or (config.batch and not approval.grant.explore):
        yield None
        return
    from paperaudit.modules.services.lm.models import Models

    with scratch_folder() as shared:
        yield Models.open(config, shared).for_step("reproduction.run")


def _run(study: Study, entry: PlanEntry, job: Job, models: "Models | None") -> bool:
    """Whether this call was the one to use the approval."""
    with study.ledger.using(job.approval) as first:
        if first:
            _log.info("Running %s. Its logs are in %s", entry.id, study.ledger.run_folder(job.approval))
            study.ledger.save_run(job.approval, run := _with_repairs(study, job, models))
            try:
                if models:
                    study.ledger.save_run(job.approval, _located(study, entry, run, models))
            except _MODEL_FAULTS as error:
                _log.warning("The output was not searched for the missing numbers: %s", error)
    return first


def _explore(study: Study, entry: PlanEntry, job: Job, models: "Models | None") -> bool:
    """The approval is used up only at the end, so the same command goes on from the last turn."""
    if models is None:
        raise PendingError("it needs a model, so give `reproduce` --model")
    from paperaudit.modules.rerun.running.exploring.exploration import Exploration

    (folder := study.ledger.run_folder(job.approval)).mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / "exploration.lock", timeout=0):
            _log.info("Running %s, with the explorer. Its logs are in %s", entry.id, folder)
            run = Exploration(study, entry, job, models).run()
            with suppress(ModelError):
                run = _located(study, entry, run, models)
            with study.ledger.using(job.approval) as first:
                if first:
                    study.ledger.save_run(job.approval, run)
            return first
    except Timeout:
        return False


def _with_repairs(study: Study, job: Job, models: "Models | None") -> Run:
    start, folder, proposed = time.monotonic(), study.ledger.run_folder(job.approval), job.recipe
    result = _attempt(job, folder)
    for number in range(1, study.config.of(ReproductionConfig).repairs + 1):
        if models is None or not result.repairable:
            break
        from paperaudit.modules.rerun.running.assistance import ask_repair

        try:
            pins, proposed = ask_repair(models, job.recipe, job.pins, result.run, study.out, study.repo)
        except _MODEL_FAULTS as error:
            _log.warning("No repair was proposed: %s", error)
            break
        if pins == job.pins:
            break
        _log.info("Trying again with %s", ", ".join(pins))
        result = _attempt(job := replace(job, pins=pins), folder / f"repair-{number}")
    proposal = proposed if result.run.failure and proposed != job.recipe else None
    return result.run.model_copy(update={"seconds": round(time.monotonic() - start, 1), "proposal": proposal})


def _attempt(job: Job, folder: Path) -> Attempt:
    with scratch_folder() as root:
        return attempt(job, root, folder)


def _earlier_pins(study: Study, approval: Approval) -> tuple[str, ...]:
    """An approved repair goes on from the pins that it was proposed with."""
    runs = (study.ledger.run_of(earlier) for earlier in study.ledger.decisions(approval.offer.entry))
    return next((run.pins for run in runs if run and run.proposal == approval.offer.recipe), ())


def _located(study: Study, entry: PlanEntry, run: Run, models: "Models") -> Run:
    from paperaudit.modules.rerun.running.assistance import locate

    judged = Judge(study.out, study.bundle.paper, study.config.of(ReproductionConfig).tolerance).judged(entry, run)
    comparisons = judged.outcome.comparisons if judged.outcome else ()
    lost = [target for target, item in zip(judged.targets, comparisons, strict=False) if item.evidence is None]
    located = locate(models, lost, study.out, {"(log)": run.log} | run.files) if lost else {}
    return run.model_copy(update={"located": located})
