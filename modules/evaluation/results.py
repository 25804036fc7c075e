"""The files that an evaluation leaves."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.core.atomic import write_together
from paperaudit.modules.evaluation.metrics import Scores, Share, score_methods
from paperaudit.modules.evaluation.records import Outcome
from paperaudit.modules.evaluation.table import results_table
from paperaudit.modules.results.store.tables import FLAG, REAL, SCHEMAS, TEXT, WHOLE, parquet_of, schema_of, table_from

_SCHEMAS = {
    "pairs": schema_of(method=TEXT, status=TEXT, reason=TEXT, tokens=WHOLE),
    "findings": schema_of(
        method=TEXT,
        id=TEXT,
        rank=WHOLE,
        severity=TEXT,
        impact=TEXT,
        observation=TEXT,
        grade=TEXT,
        affects_results=FLAG,
        reason=TEXT,
    ),
    "references": schema_of(method=TEXT, id=TEXT, type=TEXT, rank=WHOLE, in_appendix=FLAG, reason=TEXT),
    "calls": SCHEMAS["calls"].append(schema_of(method=TEXT).field("method")),
    "metrics": schema_of(method=TEXT, metric=TEXT, value=REAL, count=WHOLE, of=WHOLE, low=REAL, high=REAL),
}


def save_results(outcomes: Sequence[Outcome], out: Path) -> str:
    """Returns the table that it wrote to `results.md`."""
    scores = score_methods(outcomes)
    rows = {
        "pairs": [outcome.model_dump() | {"tokens": outcome.tokens} for outcome in outcomes],
        "metrics": [row for item in scores for row in _metric_rows(item)],
    }
    for name in ("findings", "references", "calls"):
        rows[name] = [
            item.model_dump() | {"paper_id": outcome.paper_id, "method": outcome.method}
            for outcome in outcomes
            for item in getattr(outcome, name)
        ]
    table = results_table(scores)
    files = {out / f"{name}.parquet": parquet_of(table_from(rows[name], _SCHEMAS[name])) for name in _SCHEMAS}
    write_together({out / "results.md": table, **files})
    return table


def _metric_rows(scores: Scores) -> list[dict[str, Any]]:
    figures = dict(scores) | {"f1": scores.f1}
    figures |= {f"recall_{kind}": share for kind, share in scores.recall_by_type.items()}
    figures |= {f"tokens_{role}": tokens for role, tokens in scores.tokens_by_role.items()}
    rows = []
    for metric, figure in figures.items():
        row = {"method": scores.method, "metric": metric}
        if isinstance(figure, Share):
            low, high = figure.interval or (None, None)
            rows.append(row | figure.model_dump() | {"value": figure.value, "low": low, "high": high})
        elif isinstance(figure, int | float):
            rows.append(row | {"value": figure})
    return rows
