"""`index.html`: one file that loads nothing. It draws a page of rows at a time, and so stays quick."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from paperaudit.modules.conference.records import Row
from paperaudit.modules.conference.summary import spending
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.results.report.wording import one_line

_ASSETS = Path(__file__).parent / "assets"
_MOST_BARS = 12
_SEVERITIES = ("error", "warning")
_STATUSES = ("ran", "partial", "pending", "failed", "skipped")
_CAUSES = {
    "time limit": r"took (more than|too long)",
    "crash or memory": r"crashed|limits\.memory_mb|internal error|worker was lost",
    "not reachable": r"Try again later|--online",
    "a check failed": r"^\w+: ",
}


@dataclass(frozen=True)
class Chart:
    title: str
    series: tuple[str, ...]
    bars: list[tuple[str, Counter[str]]]
    empty: str
    note: str = ""

    @property
    def longest(self) -> int:
        return max(counts.total() for _, counts in self.bars) or 1


def index_page(results: Results, source: str) -> str:
    script = (_ASSETS / "index.js").read_text(encoding="utf-8")
    templates = Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined)
    return templates.get_template("index.html.j2").render(
        name=one_line(source if source.lower().startswith(("pmlr:", "openreview:")) else Path(source).absolute().name),
        written=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        rows=[_shown(row) for row in results.rows],
        charts=_charts(results),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _shown(row: Row) -> dict[str, object]:
    counts = row.model_dump(include={"state", "errors", "warnings", "new", "waiting"})
    report = row.report and quote(row.report)
    return counts | {
        "id": row.paper_id,
        "title": one_line(row.title),
        "reason": one_line(row.reason or ""),
        "resolved": len(row.resolved) if report else None,
        "gone": [one_line(text) for text in row.resolved],
        "code": report and ("read" if row.has_code else "none"),
        "report": report,
        "first": row.first and [f"{report}#{quote(row.first[0])}", one_line(row.first[1])],
    }


def _charts(results: Results) -> list[Chart]:
    failures: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in results.having("failed"):
        cause = next((name for name, words in _CAUSES.items() if re.search(words, row.reason or "")), "bad input")
        failures[cause]["failed"] += 1
    return [
        Chart("Findings by check", _SEVERITIES, _largest(results.by_check), "No findings."),
        Chart("Findings by type", _SEVERITIES, _largest(results.by_type), "No findings."),
        Chart("Coverage, in papers", _STATUSES, list(results.coverage.items()), "No paper was audited."),
        Chart("Failures, in papers", ("failed",), _largest(failures), "No paper failed."),
        Chart("Cost, in tokens", ("input", "output"), _largest(results.tokens), "", spending(results)),
    ]


def _largest(counts: Mapping[str, Counter[str]]) -> list[tuple[str, Counter[str]]]:
    bars = sorted(counts.items(), key=lambda bar: -bar[1].total())
    if len(bars) <= _MOST_BARS:
        return bars
    return [*bars[: _MOST_BARS - 1], ("all others", sum((rest for _, rest in bars[_MOST_BARS - 1 :]), Counter()))]
