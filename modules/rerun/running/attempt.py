"""One try at a recipe, on a fresh copy of the code."""

import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.reproduction.deciding.ledger import NO_SPACE
from paperaudit.modules.checks.reproduction.planning.tree import code_hash, copy_code, size_of
from paperaudit.modules.core.records.plan import Approval, Recipe
from paperaudit.modules.rerun.running.hosts import indexes_only
from paperaudit.modules.rerun.running.indexes import Access, index_access, network_access
from paperaudit.modules.rerun.running.meter import MB
from paperaudit.modules.rerun.running.outputs import hidden_failure, keep_results, last_words, stamps, tidy_log
from paperaudit.modules.rerun.running.provenance import Watch, clear_notebooks, versions
from paperaudit.modules.rerun.running.script import script_of
from paperaudit.modules.rerun.running.shell import Shell, Stop
from paperaudit.modules.rerun.running.workspace import APPLY_PATCH, MAKE_PYTHON, R_GOES_ON, Workspace, furnish


@dataclass(frozen=True)
class Attempt:
    run: Run
    repairable: bool = False


@dataclass(frozen=True)
class Job:
    approval: Approval
    recipe: Recipe
    code: Path
    out: Path
    result_files: Collection[str]
    deadline: float
    sandboxed: bool
    pins: Sequence[str] = ()
    explored: bool = False
    """Whether a model wrote the recipe."""
    shelf: Path | None = None
    """Where downloaded packages are kept from one entry of a paper for the next."""

    def for_explorer(self) -> "Job":
        return replace(self, explored=True)

    def shell(self, space: Workspace) -> Shell:
        return Shell(space, self.approval.grant, self.deadline, self.sandboxed)

    def setup_access(self) -> Access | None:
        grant = self.approval.grant
        if grant.explore and not (grant.network or (grant.setup_network and not self.explored)):
            return indexes_only()
        return index_access() if grant.setup_network or grant.explore else None


def attempt(job: Job, root: Path, folder: Path) -> Attempt:
    """`root` is an empty folder to work in, and `folder` takes what is kept."""
    start = time.monotonic()
    try:
        result = _attempt(job, root, folder)
        if job.shelf:
            _move(Workspace(root).cache, job.shelf / "cache")
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno in NO_SPACE:
            raise
        result = _stopped(job, folder / "setup.log", f"The run could not be started: {error}.")
    facts = {"seconds": round(time.monotonic() - start, 1), "sandboxed": job.sandboxed, "pins": tuple(job.pins)}
    return replace(result, run=result.run.model_copy(update=facts | {"recipe": job.recipe if job.explored else None}))


def prepare(job: Job, root: Path, log: Path) -> tuple[Workspace, Attempt | None]:
    """The patched copy with an empty environment, and the failure if there is one."""
    space, grant = furnish(root, job.recipe.patch, job.pins), job.approval.grant
    if size_of(job.code) > grant.disk_mb * MB:
        return space, _stopped(job, log, f"The code alone is larger than the disk limit of {grant.disk_mb} MB.")
    copy_code(job.code, space.code)
    if code_hash(space.code) != job.approval.offer.code:
        return space, _stopped(job, log, "The code changed after it was approved.")
    own = [("Making the Python environment", MAKE_PYTHON), *[("The patch", APPLY_PATCH)] * bool(job.recipe.patch)]
    failed = _steps(job, job.shell(space), own, log)
    clear_notebooks(space.code)
    return space, failed


def _attempt(job: Job, root: Path, folder: Path) -> Attempt:
    """The set-up has a log of its own, so that nothing that it prints is taken for a result."""
    recipe, grant = job.recipe, job.approval.grant
    setup_log, run_log, script, given = (
        folder / name for name in ("setup.log", "run.log", "reproduce.sh", "given.json")
    )
    folder.mkdir(parents=True, exist_ok=True)
    setup_log.write_bytes(b"")
    run_log.unlink(missing_ok=True)
    space, failed = prepare(job, root, setup_log)
    if failed:
        return failed
    if job.shelf:
        _move(job.shelf / "cache", space.cache)
    shell, watch, access = job.shell(space), Watch(space, job.code, recipe), job.setup_access()
    setup = [(f"The set-up `{line}`" + ("" if access else ", without network,"), line) for line in recipe.setup]
    if failed := _steps(job, shell, setup, setup_log, access):
        return failed
    watch.after_setup()
    before, installed = stamps(space.code), versions(space)
    commands = [(f"`{line}`", R_GOES_ON + line) for line in recipe.commands]
    failed = _steps(job, shell, commands, run_log, network_access() if grant.network else None, grant.gpu)
    given.write_text(watch.given().model_dump_json(), encoding="utf-8")
    files, raised = keep_results(space.code, before, job.result_files, folder / "files", grant.output_mb * MB)
    failure = failed.run.failure if failed else raised or hidden_failure(run_log)
    if not failure:
        script.write_text(script_of(recipe, job.pins), encoding="utf-8")
    run = Run(
        failure=failure,
        log=_place(job, run_log),
        files={name: _place(job, path) for name, path in files.items()},
        given=_place(job, given),
        script=None if failure else _place(job, script),
        versions=installed,
    )
    return Attempt(run, failed.repairable if failed else bool(failure))


def _steps(
    job: Job, shell: Shell, steps: Iterable[tuple[str, str]], log: Path, access: Access | None = None, gpu: bool = False
) -> Attempt | None:
    """The failure, if a step fails."""
    for name, line in steps:
        stop = shell.run(line, log, access, gpu)
        tidy_log(log)
        if stop:
            return _stopped(job, log, _failure(name, stop, log), repairable=not stop.at_limit)
    return None


def _move(folder: Path, place: Path) -> None:
    """Renaming follows no link that a run left in the folder's place."""
    with suppress(OSError):
        folder.rename(place)


def _stopped(job: Job, log: Path, failure: str, repairable: bool = False) -> Attempt:
    return Attempt(Run(failure=failure, log=_place(job, log)), repairable)


def _place(job: Job, path: Path) -> str:
    return path.relative_to(job.out).as_posix()


def _failure(name: str, stop: Stop, log: Path) -> str:
    words = "" if stop.at_limit else last_words(log)
    return f"{name} {stop.reason}" + (f": {words}" if words else ".")
