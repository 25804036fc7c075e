"""The steps that a config's checks need, in an order in which they can run."""

import importlib
import pkgutil
from collections.abc import Iterable
from types import ModuleType

from paperaudit.modules import checks
from paperaudit.modules.checks.interface import Step
from paperaudit.modules.errors import InputError


def steps_for(names: Iterable[str]) -> list[Step]:
    ordered: dict[str, Step] = {}

    def add(step: Step) -> None:
        if step.name not in ordered:
            for name in (*step.after, *step.prefers):
                add(_step(name))
            ordered[step.name] = step

    for name in names:
        for step in _check(name).STEPS:
            add(step)
    return list(ordered.values())


def level_of(check: str) -> int:
    return int(_check(check).LEVEL)


def _step(name: str) -> Step:
    steps: tuple[Step, ...] = _check(name.partition(".")[0]).STEPS
    return next(step for step in steps if step.name == name)


def _check(name: str) -> ModuleType:
    known = [module.name for module in pkgutil.iter_modules(checks.__path__) if module.name != "interface"]
    if name not in known:
        raise InputError(f"There is no check named `{name}`. Choose from: {', '.join(known)}.")
    return importlib.import_module(f"{checks.__name__}.{name}")
