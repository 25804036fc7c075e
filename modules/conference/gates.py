"""Which plan entries a served conference puts before a person. Nothing here approves one."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal, get_args

from pydantic import Field, ValidationError

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.records import Experiment, Row
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.plan import Mode, PlanEntry, Priority
from paperaudit.modules.results.report.wording import one_line

_FILE = "gates.json"
_LONGEST_CLAIM = 70


class Gates(Record):
    """A copy of what the dashboard holds, for the desk's links, and the terms of the last served run."""

    version: Literal[2] = 2
    config: Path | None = None
    most: int
    priority: Priority
    open: dict[str, str] = Field(default_factory=dict)
    """The id of the dashboard's run, by `key`."""
    tried: tuple[str, ...] = ()
    """Since that run. A gate that was cancelled, or that crashed, thus stays closed until the next."""


def key(paper: str, entry: str) -> str:
    return f"{paper}/{entry}"


def read_gates(layout: Layout) -> Gates | None:
    try:
        return Gates.model_validate_json((layout.state / _FILE).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def write_gates(layout: Layout, gates: Gates) -> None:
    write_atomic(layout.state / _FILE, gates.model_dump_json())


def waits(entry: PlanEntry) -> bool:
    """For a person: for the first time, with a repair, or after a run that had no fair chance."""
    if entry.state != "could_not_run" or entry.approval is None:
        return entry.state in ("waiting", "expired")
    grant = entry.approval.grant
    access = (
        (bool(entry.setup), grant.setup_network),
        (entry.needs_network, grant.network),
        (entry.needs_gpu, grant.gpu),
    )
    denied = any(needed and not given for needed, given in access)
    return denied or entry.outcome is None or entry.outcome.proposal is not None


def experiment_of(entry: PlanEntry) -> Experiment:
    claim = entry.title
    if entry.targets:
        first, *others = entry.targets
        claim = f"{first.name[:_LONGEST_CLAIM]} = {first.value}" + (f" and {len(others)} more" if others else "")
    hours = {"GPU": entry.estimate.gpu_hours, "CPU": entry.estimate.cpu_hours}
    cost = ", ".join(f"{amount:g} {unit} hours" for unit, amount in hours.items() if amount)
    return Experiment(
        id=entry.id,
        claim=one_line(claim[: 2 * _LONGEST_CLAIM]),
        cost=cost or f"{entry.mode}{' on a GPU' * entry.needs_gpu}, cost unknown",
        standing=standing_of(entry),
        reason=one_line(entry.reason),
        waits=waits(entry),
        ran=entry.outcome is not None,
        priority=entry.priority,
        rank=(not entry.targets, get_args(Priority).index(entry.priority), get_args(Mode).index(entry.mode)),
    )


def standing_of(entry: PlanEntry) -> str:
    """The verdict of an entry that ran, and otherwise its state."""
    if entry.state != "ran":
        return entry.state.replace("_", " ")
    verdict = entry.outcome.verdict if entry.outcome else None
    words = {"pass": "passed", "qualified": "qualified", "error": "differs", "warning": "may differ"}
    return words.get(verdict or "", "inconclusive")


def queued(rows: Iterable[Row], gates: Gates) -> list[tuple[str, str]]:
    """The papers and entries that are next in line for a gate, the most valuable first."""
    passed_over = {*gates.open, *gates.tried}
    ranked = sorted(
        (item.rank, place, row.paper_id, item.id)
        for row in rows
        for place, item in enumerate(row.experiments)
        if item.waits and _weighty(item, gates) and key(row.paper_id, item.id) not in passed_over
    )
    return [(paper, entry) for *_, paper, entry in ranked]


def why_no_gate(paper: str, item: Experiment, gates: Gates | None) -> str:
    if gates is None:
        return "only a run of `paperaudit serve` opens gates"
    if not _weighty(item, gates):
        return f"its priority is below conference.gate_priority ({gates.priority})"
    if len(gates.open) >= gates.most:
        return f"all places are taken (conference.max_gates is {gates.most})"
    closed = key(paper, item.id) in gates.tried
    return f"{'its gate was closed, and ' * closed}the next run opens one"


def without_gates(rows: Collection[Row], gates: Gates | None) -> list[str]:
    """The reason for each entry that waits and has no gate."""
    return [
        why_no_gate(row.paper_id, item, gates)
        for row in rows
        for item in row.experiments
        if item.waits and not (gates and key(row.paper_id, item.id) in gates.open)
    ]


def _weighty(item: Experiment, gates: Gates) -> bool:
    return get_args(Priority).index(item.priority) <= get_args(Priority).index(gates.priority)
