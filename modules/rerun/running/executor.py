"""Running an approved entry once, with its repairs."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from paperaudit.modules.checks.reproduction.deciding.ledger import NO_SPACE, Run
from paperaudit.modules.checks.reproduction.deciding.standing import readings_of
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.config.model import ModelConfig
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


def execute(study: Study, entry_id: str, allow_unsandboxed: bool = False) -> PlanEntry:
    """The entry afterwards. Nothing is run unless it has an approval that is valid at this moment and unused."""
    entry = study.entry(entry_id)
    if not is_due(entry) or (approval := entry.approval) is None:
        return entry
    study.require_code()
    if (problem := why_no_sandbox()) and not allow_unsandboxed:
        raise InputError(
            f"{problem}. Or give `reproduce` --allow-unsandboxed, which lets the code do all that you can."
        )
    with _models(study.config.model) as models, study.ledger.using(approval) as first:
        if first:
            _log.info("Running %s. Its logs are in %s", entry.id, study.ledger.run_folder(approval))
            run = _with_repairs(study, entry, approval, models, sandboxed=problem is None)
            study.ledger.save_run(approval, run)
            if models and not run.failure:
                study.ledger.save_run(approval, _located(study, entry, run, models))
    study.publish(models.calls if models else ())
    entry = study.entry(entry_id)
    if first and entry.outcome is None:
        _log.warning("%s was changed during its run, so that run gives no verdict. Its logs are kept.", entry.id)
    return entry


@contextmanager
def _models(config: ModelConfig) -> Iterator["Models | None"]:
    """A run cannot wait for batch answers."""
    if config.name is None or config.batch:
        yield None
        return
    from paperaudit.modules.services.lm.models import Models

    with scratch_folder() as shared:
        yield Models.open(config, shared).for_step("reproduction.run")


def _with_repairs(study: Study, entry: PlanEntry, approval: Approval, models: "Models | None", sandboxed: bool) -> Run:
    start, recipe, folder = time.monotonic(), approval.offer.recipe, study.ledger.run_folder(approval)
    wanted = {target.file.removeprefix("./") for target in entry.targets if target.file}
    job = Job(approval, study.require_code(), wanted, start + approval.grant.minutes * 60, sandboxed)
    pins, proposed = _earlier_pins(study, approval), recipe
    result = _attempt(job, pins, folder)
    for number in range(1, study.config.of(ReproductionConfig).repairs + 1):
        if models is None or not result.repairable:
            break
        from paperaudit.modules.rerun.running.assistance import ask_repair

        try:
            new_pins, proposed = ask_repair(models, recipe, pins, result.log, study.repo)
        except _MODEL_FAULTS as error:
            _log.warning("No repair was proposed: %s", error)
            break
        if new_pins == pins:
            break
        _log.info("Trying again with %s", ", ".join(pins := new_pins))
        result = _attempt(job, pins, folder / f"repair-{number}")
    return Run(
        failure=result.failure,
        log=result.log.relative_to(study.out).as_posix(),
        files={name: path.relative_to(study.out).as_posix() for name, path in result.files.items()},
        seconds=round(time.monotonic() - start, 1),
        sandboxed=sandboxed,
        pins=pins,
        proposal=proposed if result.failure and proposed != recipe else None,
    )


def _attempt(job: Job, pins: tuple[str, ...], folder: Path) -> Attempt:
    try:
        return attempt(job, pins, folder)
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno in NO_SPACE:
            raise
        return Attempt(folder / "setup.log", f"The run could not be started: {error}.")


def _earlier_pins(study: Study, approval: Approval) -> tuple[str, ...]:
    """An approved repair goes on from the pins that it was proposed with."""
    runs = (study.ledger.run_of(earlier) for earlier in study.ledger.decisions(approval.offer.entry))
    return next((run.pins for run in runs if run and run.proposal == approval.offer.recipe), ())


def _located(study: Study, entry: PlanEntry, run: Run, models: "Models") -> Run:
    from paperaudit.modules.rerun.running.assistance import locate

    lost = [target for target in entry.targets if not readings_of(target, run, study.out)]
    try:
        located = locate(models, lost, study.out, {"(log)": run.log} | run.files) if lost else {}
    except _MODEL_FAULTS as error:
        _log.warning("The output was not searched for the missing numbers: %s", error)
        return run
    return run.model_copy(update={"located": located})
