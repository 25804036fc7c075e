"""What the explorer is told. No value of the paper is among it."""

import re
from collections.abc import Sequence
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.shared.matching.stated import stated_tables
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.plan import PlanEntry, Recipe
from paperaudit.modules.core.text import read_text

_NUMBER = re.compile(r"(?<![A-Za-z_\d])\d[\d.,]*")
_TASK_CHARACTERS = 6_000
_OUTPUT_CHARACTERS = 5_000
_OLD_CHARACTERS = 1_500
_LISTED_FILES = 20


def task_text(entry: PlanEntry, paper: Paper) -> str:
    lines = [f"Experiment: {entry.title}", *(f"It should give: {target.name}" for target in entry.targets)]
    for cells in ([stated.cell for stated in table if stated.cell] for table in stated_tables(paper)):
        rows = dict.fromkeys(" ".join(cell.row_headings) for cell in cells)
        columns = dict.fromkeys(" ".join(cell.column_headings) for cell in cells)
        shape = f"Rows: {'; '.join(rows)[:200]}. Columns: {'; '.join(columns)[:200]}."
        lines.append(f"A table of the paper: {cells[0].table.caption[:300]} {shape}")
    return _NUMBER.sub("#", "\n".join(lines))[:_TASK_CHARACTERS]


def run_text(what: str, recipe: Recipe, run: Run, out: Path) -> str:
    lines = [what, *(f"set-up: {line}" for line in recipe.setup), *(f"command: {line}" for line in recipe.commands)]
    log = out / run.log
    lines += ["Output:", ends(read_text(log)) if log.is_file() else "", run.failure or "It ended without an error."]
    return "\n".join([*lines, f"Text files written: {', '.join(list(run.files)[:_LISTED_FILES]) or 'none'}"])


def history_text(turns: Sequence[str], room: int) -> str:
    """Where they do not all fit, the oldest turns are cut first."""
    shown = list(turns)
    for index, turn in enumerate(shown):
        if sum(map(len, shown)) > room:
            shown[index] = ends(turn, _OLD_CHARACTERS)
    return "\n\n".join(shown)[-room:]


def ends(text: str, room: int = _OUTPUT_CHARACTERS) -> str:
    return text if len(text) <= room else f"{text[: room // 2]}\n[...]\n{text[-room // 2 :]}"
