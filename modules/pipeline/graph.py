"""The steps that a config's checks need, in an order in which they can run."""

from collections.abc import Iterable
from dataclasses import replace

from paperaudit.modules.checks.base import Step
from paperaudit.modules.checks.registry import check_named


def steps_for(names: Iterable[str]) -> list[Step]:
    """A step brings those that it comes `after`. One that it only `prefers` counts if it is there anyway."""
    wanted: dict[str, Step] = {}

    def want(step: Step) -> None:
        if step.name not in wanted:
            wanted[step.name] = step
            for name in step.after:
                want(next(found for found in check_named(name.partition(".")[0]).steps if found.name == name))

    for name in names:
        for step in check_named(name).steps:
            want(step)

    ordered: dict[str, Step] = {}

    def add(step: Step) -> None:
        if step.name not in ordered:
            step = replace(step, prefers=tuple(name for name in step.prefers if name in wanted))
            for name in (*step.after, *step.prefers):
                add(wanted[name])
            ordered[step.name] = step

    for step in wanted.values():
        add(step)
    return list(ordered.values())
