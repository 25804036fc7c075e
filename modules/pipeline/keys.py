"""Content keys: when two of them are equal, so are the results."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from paperaudit.modules.checks.base import Context, Step
from paperaudit.modules.core.config.model import COMMAND
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.result import Result

# These change how fast or how far a run gets, and not what it finds.
_PACE = {"batch", "requests", "parallel", "requests_per_minute", "timeout_seconds", "max_wait_seconds"}
_PACE |= {"submit", "batch_tokens", "max_tokens", "max_cost"}
# What checks read from configs/. The examples there, and whatever a user puts beside them, are no part of a release.
_DATA = ("anchors.yaml", "settings.yaml", "venues.yaml")


@cache
def release_key() -> str:
    """Of the installed source and its data, as the version number stays the same between commits."""
    source = (path for path in Path(__file__).parents[1].rglob("*.*") if "__pycache__" not in path.parts)
    files = sorted([*source, *(CONFIGS / name for name in _DATA)])
    return digest(*(path.read_bytes() for path in files if path.is_file()))


def config_key(config: Config) -> str:
    """Of the settings, and of the files that they name."""
    settings = config.model_dump(exclude={"model": _PACE, "conference": True, "task_retries": True})
    files = (path.read_bytes() for path in _paths(settings) if path.is_file())
    return digest(repr(settings), os.environ.get(COMMAND, "") if config.model.name else "", *files)


def step_key(step: Step, context: Context, earlier: Mapping[str, Result]) -> str | None:
    """None for a step that reads more than its inputs: data files, the output folder, or the web."""
    if not step.cached or "folder" in step.needs or context.config.online:
        return None
    inputs = context.paper.digest, context.paper.model_dump_json(include={"passages"})
    results = (result.model_dump_json(exclude={"calls"}) for result in earlier.values())
    code = context.repo.digest if context.repo else ""
    return digest(release_key(), config_key(context.config), step.name, *inputs, code, *results)


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
