"""The order of a plan, its ids and its cut at the budget."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.plan import Blocker, Mode, PlanEntry, Priority


def ranked(entries: Iterable[PlanEntry]) -> list[PlanEntry]:
    def rank(entry: PlanEntry) -> tuple[int, bool, bool, int]:
        priority, mode = get_args(Priority).index(entry.priority), get_args(Mode).index(entry.mode)
        return priority, entry.mode == "training", entry.blocker is not None, mode

    return sorted(entries, key=rank)


def named(entries: Iterable[PlanEntry]) -> list[PlanEntry]:
    """An id comes from the commands, so that edits and runs find their entry after a new audit."""
    seen: Counter[str] = Counter()
    result = []
    for entry in entries:
        key = f"e{digest(*entry.commands or (entry.title,))[:6]}"
        seen[key] += 1
        result.append(entry.model_copy(update={"id": key if seen[key] == 1 else f"{key}-{seen[key]}"}))
    return result


def arranged(entries: Sequence[PlanEntry], config: ReproductionConfig) -> list[PlanEntry]:
    """In order, each blocked, over budget or waiting. A cheap entry may still fit after a costly one is cut."""
    first: dict[Blocker, str] = {}
    cpu_left, gpu_left = (float("inf") if hours is None else hours for hours in (config.cpu_hours, config.gpu_hours))
    result = []
    for entry in ranked(entries):
        cpu, gpu = _hours(entry, config)
        changes: dict[str, object] = {"state": "waiting", "reason": "Waits for approval."}
        if blocker := entry.blocker:
            if first.setdefault(blocker, entry.id) != entry.id:
                blocker = Blocker(kind="same_blocker", reason=f"as {first[blocker]}, {blocker.reason}")
            reason = f"{blocker.kind.replace('_', ' ').capitalize()}: {blocker.reason.rstrip('.')}."
            changes = {"state": "blocked", "reason": reason, "blocker": blocker}
        elif cpu > cpu_left or gpu > gpu_left:
            key = "cpu_hours" if cpu > cpu_left else "gpu_hours"
            changes = {"state": "over_budget", "reason": f"Does not fit what is left of reproduction.{key}."}
        else:
            cpu_left, gpu_left = cpu_left - cpu, gpu_left - gpu
        result.append(entry.model_copy(update=changes))
    return result


def _hours(entry: PlanEntry, config: ReproductionConfig) -> tuple[float, float]:
    cpu, gpu, limit = entry.estimate.cpu_hours, entry.estimate.gpu_hours, config.minutes / 60
    return limit if cpu is None else cpu, limit * entry.needs_gpu if gpu is None else gpu
