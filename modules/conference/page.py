"""The conference's page: `index.html`, which loads nothing, and the desk, which is the same with a queue."""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from paperaudit.modules.conference.cards import IMPACTS
from paperaudit.modules.conference.gates import Gates, key, why_no_gate
from paperaudit.modules.conference.records import Experiment, Row
from paperaudit.modules.conference.summary import spending
from paperaudit.modules.conference.tally import Counts, Results
from paperaudit.modules.results.report.wording import one_line

_ASSETS = Path(__file__).parent / "assets"
_MOST_BARS = 12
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
    counted: tuple[str, ...] = ()
    """The series that the figure beside a bar counts, if not all."""

    @property
    def longest(self) -> int:
        return max(counts.total() for _, counts in self.bars) or 1

    def figure(self, counts: Counter[str]) -> str:
        part = f"{sum(counts[name] for name in self.counted):,} of " if self.counted else ""
        return f"{part}{counts.total():,}"


def index_page(results: Results, name: str) -> str:
    written = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    return _page(name, ("page", "papers"), written=written, content=content_of(results, None))


def desk_page(name: str, by: str) -> str:
    return _page(name, ("page", "papers", "queue"), by=by, content=None)


def content_of(results: Results, dashboard: str | None) -> dict[str, Any]:
    """The list of papers, and the overview as HTML. With the dashboard's address, gates get links."""
    overview = _templates().get_template("overview.html.j2")
    return {
        "papers": [_shown(row, results.gates, dashboard) for row in results.rows],
        "overview": overview.render(charts=_charts(results), acceptance=results.acceptance()),
    }


def _page(name: str, scripts: tuple[str, ...], **values: object) -> str:
    script = "".join((_ASSETS / f"{part}.js").read_text(encoding="utf-8") for part in scripts) + "start();"
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _templates().get_template("index.html.j2")
    return page.render(name=one_line(name), script=script, script_hash=script_hash, impacts=IMPACTS, **values)


def _templates() -> Environment:
    return Environment(loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined)


def _shown(row: Row, gates: Gates | None, dashboard: str | None) -> dict[str, object]:
    counts = row.model_dump(include={"state", "errors", *IMPACTS, "undecided", "new", "waiting", "checks"})
    return counts | {
        "id": row.paper_id,
        "title": one_line(row.title),
        "reason": one_line(row.reason or ""),
        "gone": [f"Resolved: {one_line(text)}" for text in row.resolved]
        + [f"Gone, but not checked again: {one_line(text)}" for text in row.unchecked],
        "code": row.report and ("read" if row.has_code else "none"),
        "folder": row.report and f"papers/{quote(row.paper_id)}/",
        "first": row.first and [row.first[0], one_line(row.first[1])],
        "runs": [_experiment(row.paper_id, item, gates, dashboard) for item in row.experiments],
    }


def _experiment(paper: str, item: Experiment, gates: Gates | None, dashboard: str | None) -> dict[str, object]:
    shown: dict[str, object] = {"standing": item.standing, "claim": item.claim, "waits": item.waits, "ran": item.ran}
    if not item.waits:
        return shown | {"about": item.reason}
    if gate := gates and gates.open.get(key(paper, item.id)):
        link = dashboard and f"{dashboard}/v2/runs/flow-run/{quote(gate)}"
        return shown | {"gate": link, "about": f"{item.cost}; its gate is in the dashboard of `paperaudit serve`"}
    return shown | {"about": f"{item.cost}; no gate: {why_no_gate(paper, item, gates)}"}


def _charts(results: Results) -> list[Chart]:
    failures: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in results.having("failed"):
        cause = next((name for name, words in _CAUSES.items() if re.search(words, row.reason or "")), "bad input")
        failures[cause]["failed"] += 1
    coverage = list(results.coverage().items())
    return [
        Chart("Findings by check", IMPACTS, _largest(results.by_check()), "No findings."),
        Chart("Findings by type", IMPACTS, _largest(results.by_type()), "No findings."),
        Chart("Papers on which each check ran", _STATUSES, coverage, "None was audited.", counted=_STATUSES[:2]),
        Chart("Failures, in papers", ("failed",), _largest(failures), "No paper failed."),
        Chart("Cost, in tokens", ("input", "output"), _largest(results.tokens()), "", spending(results)),
    ]


def _largest(counts: Counts) -> list[tuple[str, Counter[str]]]:
    bars = sorted(counts.items(), key=lambda bar: -bar[1].total())
    if len(bars) <= _MOST_BARS:
        return bars
    return [*bars[: _MOST_BARS - 1], ("all others", sum((rest for _, rest in bars[_MOST_BARS - 1 :]), Counter()))]
