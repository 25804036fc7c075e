"""`plan`, `approve`, `reject` and `reproduce`. None needs a server."""

import getpass
import json
import shlex
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError, PendingError, UnavailableError

if TYPE_CHECKING:
    from paperaudit.modules.core.records.plan import PlanEntry

app = typer.Typer()


class Format(StrEnum):
    text = "text"
    json = "json"
    yaml = "yaml"


Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Entries, as `plan` lists them.")]
By = Annotated[str | None, typer.Option("--by", help="Your name, for the record. Default: your login.")]
Note = Annotated[str, typer.Option("--note", help="A remark, for the record.")]


@app.command()
def plan(
    folder: options.Folder,
    form: Annotated[Format, typer.Option("--format", help="yaml is the form of DIR/plan.yaml.")] = Format.text,
    config_file: options.ConfigFile = None,
) -> None:
    """Show the reproduction plan, and where each entry stands."""
    import yaml

    from paperaudit.modules.checks.reproduction.deciding import edits
    from paperaudit.modules.rerun.deciding import describe
    from paperaudit.modules.rerun.deciding.study import Study

    entries = Study(folder, config_file).publish()
    if form == Format.json:
        print(json.dumps([entry.model_dump(mode="json") for entry in entries], indent=1))
    elif form == Format.yaml:
        text = yaml.safe_dump(
            {"entries": list(map(edits.as_edit, entries))}, sort_keys=False, allow_unicode=True, width=120
        )
        print(text, end="")
    else:
        for entry in entries:
            _print([*describe.entry_lines(entry), ""])
        print(describe.funnel_line(entries) if entries else f"No command was found. Add one in {folder / edits.FILE}.")
        _advise(folder, entries)


@app.command()
def approve(
    folder: options.Folder,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...", help="Entries, as `plan` lists them.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every entry that is ready and waits for a decision.")] = False,
    setup_network: Annotated[bool, typer.Option("--setup-network", help="Let the set-up use the network.")] = False,
    network: Annotated[bool, typer.Option("--network", help="Let the commands use the network.")] = False,
    gpu: Annotated[bool, typer.Option("--gpu", help="Let the commands use the GPUs.")] = False,
    explore: Annotated[
        bool, typer.Option("--explore", help="Let a model work in the sandbox, and replay its recipe unasked.")
    ] = False,
    tokens: Annotated[int | None, typer.Option("--tokens", help="The explorer's limit on tokens.")] = None,
    minutes: Annotated[float | None, typer.Option("--minutes", help="The time limit.")] = None,
    memory_mb: Annotated[int | None, typer.Option("--memory-mb", help="The memory limit.")] = None,
    disk_mb: Annotated[int | None, typer.Option("--disk-mb", help="The disk limit.")] = None,
    start: Annotated[str | None, typer.Option("--start", help="Not before this time: 2030-01-31T22:00.")] = None,
    by: By = None,
    note: Note = "",
    config_file: options.ConfigFile = None,
) -> None:
    """Allow one run of each entry, with its commands, code and limits as they are now."""
    if every == bool(ids):
        raise InputError("Name the entries to approve, or give --all, but not both. `paperaudit plan` lists them.")
    if tokens is not None and not explore:
        raise InputError("--tokens is the explorer's limit. Give --explore too.")
    try:
        moment = datetime.fromisoformat(start.strip()) if start else None
    except ValueError as error:
        raise InputError(f"--start: `{start}` is no time. Write it like 2030-01-31T22:00.") from error
    limits = {"minutes": minutes, "memory_mb": memory_mb, "disk_mb": disk_mb, "tokens": tokens, "start": moment}
    access = {"setup_network": setup_network, "network": network, "gpu": gpu, "explore": explore}
    _decide(folder, ids, config_file, approved=True, by=by, note=note, **limits, **access)


@app.command()
def reject(
    folder: options.Folder, ids: Ids, by: By = None, note: Note = "", config_file: options.ConfigFile = None
) -> None:
    """Record that these entries are not to be run."""
    _decide(folder, ids, config_file, approved=False, by=by, note=note)


@app.command()
def reproduce(
    folder: options.Folder,
    model: Annotated[
        str | None, typer.Option("--model", help="For exploring and repairs. Logs and code are sent to it.")
    ] = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    submit: options.Submit = False,
    allow_unsandboxed: Annotated[
        bool, typer.Option("--allow-unsandboxed", help="Run even where no sandbox works. The report says so.")
    ] = False,
    config_file: options.ConfigFile = None,
    fail_on: options.FailOn = options.Threshold.never,
) -> None:
    """Run the approved entries in a sandbox, and add their verdicts to the audit."""
    from paperaudit.modules.core.scratch import scratch_folder
    from paperaudit.modules.pipeline.config import validate_models
    from paperaudit.modules.rerun.deciding import describe
    from paperaudit.modules.rerun.deciding.gate import is_open
    from paperaudit.modules.rerun.deciding.study import Study
    from paperaudit.modules.rerun.running.executor import execute, is_due
    from paperaudit.modules.results.store.folder import load_audit
    from paperaudit.modules.services.lm.batch.files import batching
    from paperaudit.modules.services.lm.batch.submit import in_rounds
    from paperaudit.modules.services.lm.flag import model_flag

    endpoint = model_flag(model) | {"api_base": api_base, "batch": batch and batch.absolute(), "submit": submit or None}
    study = Study(folder, config_file, {"model": endpoint})
    if model:
        validate_models(study.config)
    options.show_progress()
    settings, reached = study.config.model, dict[str, str]()

    def one_round() -> None:
        with batching(settings), scratch_folder() as shelf:
            for entry in filter(is_due, study.plan()):
                try:
                    with _orderly_termination():
                        reached[entry.id] = (done := execute(study, entry.id, allow_unsandboxed, shelf)).state
                    _print([*describe.entry_lines(done), ""])
                except (PendingError, UnavailableError) as error:
                    reached[entry.id] = "approved"
                    print(f"The exploration of {entry.id} waits: {str(error).rstrip('.')}.", file=sys.stderr)

    in_rounds(settings, one_round)
    if "approved" in (states := list(reached.values())):
        advice = options.batch_advice(settings) if settings.batch else "Run it again to go on from there."
        print(advice, file=sys.stderr)
    entries = study.publish()
    print(describe.funnel_line(entries))
    _advise(folder, entries)
    if any(map(is_open, entries)):
        _open_forms(study.out, config_file)
    if "approved" in states:
        raise typer.Exit(options.WAITING)
    if "could_not_run" in states:
        raise typer.Exit(options.FAILED)
    if "ran" not in states and any(is_open(entry) or entry.state in ("approved", "expired") for entry in entries):
        raise typer.Exit(options.WAITING)
    raise typer.Exit(options.exit_code(load_audit(study.out).model_copy(update={"checks": ()}), fail_on))


def _decide(folder: Path, ids: Sequence[str] | None, config_file: Path | None, by: str | None, **fields: Any) -> None:
    """All are recorded, or none. Without ids, those that wait. A proposed repair is approved only by its id."""
    from pydantic import ValidationError

    from paperaudit.modules.rerun.deciding import describe, gate
    from paperaudit.modules.rerun.deciding.study import Study

    try:
        answer = gate.Answer(by=getpass.getuser() if by is None else by, via="command line", **fields)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"--{str(first['loc'][0]).replace('_', '-')}: {first['msg']}.") from error
    study = Study(folder, config_file)
    named = map(study.entry, " ".join(ids).replace(",", " ").split() or ids) if ids else None
    entries = {entry.id: entry for entry in named or study.plan() if ids or entry.state in ("waiting", "expired")}
    if not entries:
        raise InputError(f"No entry waits for a decision. `paperaudit plan {shlex.quote(str(folder))}` says why.")
    for entry in entries.values():
        gate.require_decidable(entry, answer.approved)
    for entry in entries.values():
        approval = gate.decide(study, gate.offer_of(study, entry), answer)
        print(f"{'Approved' if answer.approved else 'Rejected'} {entry.id}")
        if answer.approved:
            _print(describe.approval_lines(approval))
            for name, need in describe.needs(entry, approval.offer.recipe).items():
                if not (fields[name] or (name == "setup_network" and answer.explore)):
                    print(f"{entry.id} may need {need}. If so, approve it again with {_flag(name)}.", file=sys.stderr)
    study.publish()


def _advise(folder: Path, entries: Sequence["PlanEntry"]) -> None:
    from paperaudit.modules.checks.reproduction.deciding import standing
    from paperaudit.modules.rerun.deciding import describe, gate
    from paperaudit.modules.results.report.wording import one_line

    place = shlex.quote(str(folder))
    waiting = [entry for entry in entries if entry.state == "waiting"]
    for entry in entries:
        if gate.is_open(entry) or entry.state == "expired":
            recipe = (entry.outcome and entry.outcome.proposal) or standing.recipe_of(entry)
            command = " ".join(("paperaudit approve", place, entry.id, *map(_flag, describe.needs(entry, recipe))))
            why = "A repair waits for approval." if entry.outcome else one_line(entry.reason)
            print(f"{why} To allow it: {command}", file=sys.stderr)
        elif entry.state == "approved":
            print(f"{entry.id}: {one_line(entry.reason)} To run it: paperaudit reproduce {place}", file=sys.stderr)
    if len(waiting) > 1:
        network = " --setup-network" * any(entry.setup for entry in waiting)
        print(f"To allow all {len(waiting)} that wait: paperaudit approve {place} --all{network}", file=sys.stderr)


def _open_forms(out: Path, config_file: Path | None) -> None:
    from paperaudit.modules.core.server import running_api

    if api := running_api():
        from paperaudit.flows.gates import open_gates

        if opened := open_gates(out, config_file):
            print(f"Forms for {', '.join(opened)} are at {api.removesuffix('/api')}/v2/runs", file=sys.stderr)


@contextmanager
def _orderly_termination() -> Iterator[None]:
    """So that `kill` leaves no scratch folder behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _print(lines: Iterable[str]) -> None:
    print("\n".join(lines), flush=True)
