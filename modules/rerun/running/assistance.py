"""What a model adds to a run: a repair after a failure, and the places of numbers that no label found."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from paperaudit.modules.checks.reproduction.comparing.metrics import NUMBER
from paperaudit.modules.checks.reproduction.comparing.readings import Reading, lines_of, reading_at
from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.reproduction.planning.commands import calls_in
from paperaudit.modules.checks.reproduction.roles import repairer, result_reader
from paperaudit.modules.core.records.plan import Recipe, Target
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.services.lm.models import Models

_LOG_CHARACTERS = 8_000
_CODE_CHARACTERS = 40_000
_OUTPUT_CHARACTERS = 60_000
_LONGEST_LINE = 400


def ask_repair(
    models: Models, recipe: Recipe, pins: Sequence[str], run: Run, out: Path, repo: Repo
) -> tuple[tuple[str, ...], Recipe]:
    """The pins and the recipe to try next. Either may be as it was."""
    room = models.room(repairer.ROLE)
    tail = "\n".join((*lines_of(out, run.log), run.failure or ""))[-min(_LOG_CHARACTERS, room // 3) :]
    started = {call.path for line in recipe.commands for call in calls_in(line, repo)}
    named = [file for file in repo.files if file.path in started or file.path in "\n".join((tail, *recipe.setup))]
    share = min(_CODE_CHARACTERS, room // 2) // max(len(named), 1)
    answer = models.ask(
        repairer.ROLE,
        run=f"{recipe.model_dump_json(indent=1)}\nPins: {', '.join(pins) or 'none'}",
        log=tail,
        code="\n".join(f"=== {file.path}\n{file.text[:share]}" for file in named),
    )
    changes = answer.model_dump(include=set(Recipe.model_fields), exclude_none=True)
    proposed = Recipe.model_validate(recipe.model_dump() | changes)
    return _with_pins(pins, answer.pins) if recipe.setup else (), proposed if proposed.commands else recipe


def _with_pins(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    """Only a name and a version bound. As a constraint, that cannot add a package or name a source."""
    pins = {}
    for text in (*old, *new):
        try:
            pin = Requirement(text)
        except InvalidRequirement:
            continue
        if re.fullmatch(r"[\w.*,<>=!~+]+", str(pin.specifier)) and not (pin.url or pin.extras or pin.marker):
            pins[canonicalize_name(pin.name)] = f"{pin.name}{pin.specifier}"
    return tuple(pins.values())


def locate(models: Models, targets: Sequence[Target], out: Path, files: Mapping[str, str]) -> dict[str, Reading]:
    """By target name. A number counts only if the line that the model names prints it."""
    lines = {name: lines_of(out, path) for name, path in files.items()}
    room = min(_OUTPUT_CHARACTERS, models.room(result_reader.ROLE) * 3 // 4)
    parts = []
    for index, (name, text) in enumerate(lines.items()):
        share = room // max(min(len(lines) - index, 3), 1)
        numbered = "\n".join(f"{number}: {line[:_LONGEST_LINE]}" for number, line in enumerate(text, 1) if line)
        if share > _LONGEST_LINE:
            parts.append(f"=== {name}\n{numbered[-share:]}")
            room -= len(parts[-1])
    listed = "\n".join(f"{number}. {target.name}" for number, target in enumerate(targets, 1))
    located = {}
    for found in models.ask(result_reader.ROLE, output="\n".join(parts), targets=listed).found:
        if 0 < found.target <= len(targets) and 0 < found.line <= len(lines.get(found.file, ())):
            line = lines[found.file][found.line - 1]
            if value := next((item for item in NUMBER.finditer(line) if item[0] == found.number.strip("% ")), None):
                located[targets[found.target - 1].name] = reading_at(files[found.file], found.line, line, value, False)
    return located
