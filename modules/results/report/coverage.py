"""Each number of the paper, with whether a run or a stored result bears it out."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import CodeEvidence, LogEvidence, PaperEvidence
from paperaudit.modules.core.records.plan import Comparison, Target

Standing = Literal["differs", "rerun", "traced", "no source"]


@dataclass(frozen=True)
class Covered:
    name: str
    stated: str
    paper: PaperEvidence
    standing: Standing
    found: str = ""
    source: CodeEvidence | LogEvidence | None = None


def coverage(audit: Audit) -> list[Covered]:
    """In the paper's order, and then the numbers that only a run speaks of. A run outweighs a stored result."""
    runs: dict[tuple[PaperEvidence, str], dict[str, tuple[Target, Comparison]]] = {}
    for entry in audit.plan:
        for target, item in zip(entry.targets, entry.outcome.comparisons if entry.outcome else (), strict=False):
            if item.verdict:
                runs.setdefault((target.evidence, target.value), {}).setdefault(target.name, (target, item))
    rows = []
    for row in audit.results:
        alike = runs.get((row.paper, row.stated.rstrip("% ")), {})
        stored: Standing = "traced" if row.match == "matched" else "differs" if row.match == "mismatch" else "no source"
        # Cells with the same headings are numbered, and a planner names its targets itself.
        same = (name for name, (target, _) in alike.items() if name.startswith(row.name) or not target.matched)
        if name := row.name if row.name in alike else next(same, None):
            rows.append(_rerun(*alike.pop(name)))
        else:
            rows.append(Covered(row.name, row.stated, row.paper, stored, row.used, next(iter(row.code), None)))
    return rows + [_rerun(*pair) for alike in runs.values() for pair in alike.values()]


def coverage_line(rows: list[Covered]) -> str:
    counts = Counter(row.standing for row in rows)
    differ, rerun, traced, rest = (counts[standing] for standing in get_args(Standing))
    return f"Numbers of the paper: {rerun} rerun, {traced} traced to a file, {differ} differing, {rest} with no source."


def patched_files(patch: str) -> list[str]:
    headers = re.findall(r"(?m)^--- (?:a/)?([^\t\r\n]+).*\n\+\+\+ (?:b/)?([^\t\r\n]+)", patch)
    return list(dict.fromkeys(old if new == "/dev/null" else new for old, new in headers))


def _rerun(target: Target, item: Comparison) -> Covered:
    standing: Standing = "rerun" if item.verdict in ("pass", "qualified") else "differs"
    return Covered(target.name, target.value, target.evidence, standing, f"{item.measured:g}", item.evidence)
