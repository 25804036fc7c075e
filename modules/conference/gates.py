"""Which plan entries a served run puts before a person. Nothing here approves one."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import get_args

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.conference import ConferenceConfig
from paperaudit.modules.core.records.plan import Priority

_FILE = "gates.json"


def gates_to_open(
    layout: Layout, waiting: Iterable[tuple[str, str, str]], config: ConferenceConfig
) -> dict[str, list[str]]:
    """Entry ids by paper, the highest priority first. Gates that still wait count towards the cap."""
    rank, opened = get_args(Priority).index, _opened(layout)
    queue = sorted(waiting, key=lambda item: rank(item[2]))
    room = config.max_gates - sum((paper, entry) in opened for paper, entry, _ in queue)
    chosen = defaultdict(list)
    for paper, entry, priority in queue:
        if room > 0 and (paper, entry) not in opened and rank(priority) <= rank(config.gate_priority):
            chosen[paper].append(entry)
            room -= 1
    return dict(chosen)


def mark_opened(layout: Layout, paper: str, entries: Iterable[str]) -> None:
    opened = sorted(_opened(layout) | {(paper, entry) for entry in entries})
    write_atomic(layout.state / _FILE, json.dumps({"version": 1, "opened": opened}))


def _opened(layout: Layout) -> set[tuple[str, str]]:
    file = layout.state / _FILE
    return {(paper, entry) for paper, entry in json.loads(file.read_bytes())["opened"]} if file.exists() else set()
