"""One try at an approved recipe, on a fresh copy of the code."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paperaudit.modules.checks.reproduction.planning.tree import code_hash, copy_code, size_of
from paperaudit.modules.core.records.plan import Approval
from paperaudit.modules.rerun.running.indexes import Access, index_access, network_access
from paperaudit.modules.rerun.running.meter import MB
from paperaudit.modules.rerun.running.outputs import keep_results, last_words, stamps, tidy_log
from paperaudit.modules.rerun.running.shell import Shell, Stop
from paperaudit.modules.rerun.running.workspace import APPLY_PATCH, MAKE_PYTHON, workspace


@dataclass(frozen=True)
class Attempt:
    log: Path
    failure: str | None = None
    repairable: bool = False
    files: dict[str, Path] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    approval: Approval
    code: Path
    result_files: Collection[str]
    deadline: float
    sandboxed: bool


def attempt(job: Job, pins: Sequence[str], folder: Path) -> Attempt:
    """The set-up has a log of its own, so that nothing that it prints is taken for a result."""
    recipe, grant = job.approval.offer.recipe, job.approval.grant
    setup_log, run_log = folder / "setup.log", folder / "run.log"
    folder.mkdir(parents=True, exist_ok=True)
    setup_log.touch()
    if size_of(job.code) > grant.disk_mb * MB:
        return Attempt(setup_log, f"The code alone is larger than the disk limit of {grant.disk_mb} MB.")
    with workspace(recipe.patch, pins) as space:
        copy_code(job.code, space.code)
        if code_hash(space.code) != job.approval.offer.code:
            return Attempt(setup_log, "The code changed after it was approved.")
        shell = Shell(space, grant, job.deadline, job.sandboxed)
        own = [("Making the Python environment", MAKE_PYTHON), *[("The patch", APPLY_PATCH)] * bool(recipe.patch)]
        setup = [
            (f"The set-up `{line}`" + ("" if grant.setup_network else ", without network,"), line)
            for line in recipe.setup
        ]
        indexes = index_access() if grant.setup_network else None
        if failed := _steps(shell, own, setup_log) or _steps(shell, setup, setup_log, indexes):
            return failed
        before = stamps(space.code)
        commands = [(f"`{line}`", line) for line in recipe.commands]
        if failed := _steps(shell, commands, run_log, network_access() if grant.network else None, grant.gpu):
            return failed
        files = keep_results(space.code, before, job.result_files, folder / "files", grant.output_mb * MB)
        return Attempt(run_log, files=files)


def _steps(
    shell: Shell, steps: Iterable[tuple[str, str]], log: Path, access: Access | None = None, gpu: bool = False
) -> Attempt | None:
    """The failure, if a step fails."""
    for name, line in steps:
        stop = shell.run(line, log, access, gpu)
        tidy_log(log)
        if stop:
            return Attempt(log, _failure(name, stop, log), repairable=not stop.at_limit)
    return None


def _failure(name: str, stop: Stop, log: Path) -> str:
    words = "" if stop.at_limit else last_words(log)
    return f"{name} {stop.reason}" + (f": {words}" if words else ".")
