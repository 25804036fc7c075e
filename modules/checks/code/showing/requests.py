"""The code that a role asks for. Only the repository's record is consulted, never the disk."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from paperaudit.modules.checks.code.roles.citing import Lookup
from paperaudit.modules.checks.code.showing.excerpts import Excerpts
from paperaudit.modules.inputs.code.index import CodeIndex

MOST_LOOKUPS = 24
_MOST_PATHS = 40
_MOST_USES = 12
_AROUND = 3
_SPAN = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
_ROLE_ORDER = ("experiment", "config", "demo", "vendored", "docs", "test")


def serve(index: CodeIndex, lookups: Sequence[Lookup], excerpts: Excerpts, room: float) -> list[str]:
    """Adds the code to the excerpts, and returns one line on what each lookup found."""
    limit = excerpts.used + room
    tools = {"grep": _grep, "glob": _glob, "read": _read}
    wanted = list(dict.fromkeys((item.tool, item.argument.strip()) for item in lookups if item.tool in tools))
    # Searches are small, so they go first and leave their room to the reads.
    wanted = sorted(wanted[:MOST_LOOKUPS], key=lambda item: item[0] == "read")
    outcomes = []
    for done, (tool, argument) in enumerate(wanted):
        share = (limit - excerpts.used) * min(2 / (len(wanted) - done), 1)
        outcomes.append(f"{tool} {argument}: {tools[tool](index, argument, excerpts, share)}")
    return outcomes


def show_uses(index: CodeIndex, names: Iterable[str], excerpts: Excerpts, room: float) -> list[str]:
    """Adds the lines that hold these names, a line for each in turn. Says which are absent, or not all shown."""
    limit, files = excerpts.used + room, sorted(index.repo.files, key=lambda file: _ROLE_ORDER.index(file.role))
    texts = [(file, file.text.lower()) for file in files if file.role != "test"]
    uses = {}
    for name in dict.fromkeys(name.strip().lower() for name in names if name.strip()):
        holders = (file for file, text in texts if name in text)
        lines = ((file.path, n) for file in holders for n, line in enumerate(file.lines, 1) if name in line.lower())
        uses[name] = list(islice(lines, _MOST_USES + 1))
    for reach in (0, 1, _AROUND):
        for path, line in (use for turn in zip_longest(*uses.values()) for use in turn if use):
            excerpts.add(path, line - reach, line + reach, limit - excerpts.used)
    absent = [name for name, found in uses.items() if not found]
    cut = [
        name
        for name, found in uses.items()
        if len(found) > _MOST_USES or not all(excerpts.has(path, line, line) for path, line in found)
    ]
    notes = {"Nowhere in the repository": absent, "Has more uses than are shown": cut}
    return [f"{note}: {', '.join(listed)}" for note, listed in notes.items() if listed]


def _grep(index: CodeIndex, pattern: str, excerpts: Excerpts, room: float) -> str:
    hits = sorted(index.grep(pattern), key=lambda hit: _ROLE_ORDER.index(index.repo.by_path[hit[0]].role))
    limit = excerpts.used + room / 2
    for path, line, _ in hits:
        excerpts.add_lines(path, [line], limit - excerpts.used)
    for path, line, _ in hits:
        excerpts.add(path, line - _AROUND, line + _AROUND, limit - excerpts.used)
    # Whoever searches for a definition wants to read it.
    for unit in filter(None, (index.unit_at(path, line) for path, line, _ in hits[:_MOST_USES])):
        excerpts.add(unit.path, unit.line, unit.end_line, limit - excerpts.used)
    return f"{len(hits)} matching lines, {sum(excerpts.shows(path, line) for path, line, _ in hits)} shown"


def _glob(index: CodeIndex, pattern: str, excerpts: Excerpts, room: float) -> str:
    paths = index.glob(pattern)
    return f"{len(paths)} files. {', '.join(paths[:_MOST_PATHS])}"[: int(room)]


def _read(index: CodeIndex, argument: str, excerpts: Excerpts, room: float) -> str:
    path, _, part = argument.removeprefix("./").partition(":")
    if path not in index.repo.by_path:
        return "no such file"
    if span := _SPAN.fullmatch(part):
        numbers = excerpts.listing.numbers(path, int(span[1]), int(span[2]) if span[2] else None, verbatim=True)
    else:
        units = [unit for unit in index.units if unit.path == path and f".{part}." in f".{unit.name}."] if part else []
        spans = [(unit.line, unit.end_line) for unit in units] or [(1, len(index.repo.by_path[path].lines))]
        numbers = [number for first, last in spans for number in excerpts.listing.numbers(path, first, last)]
    cut = excerpts.add_start(path, numbers, room)
    return "shown" if cut is None else f"shown up to line {cut}, for lack of room"
