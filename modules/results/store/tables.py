"""An audit's Parquet tables. Their columns are fixed, so that empty tables and many papers read as one."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paperaudit.modules.core.records.audit import SCHEMA_VERSION, Audit

TEXT, WHOLE, REAL, FLAG = pa.string(), pa.int64(), pa.float64(), pa.bool_()


def schema_of(**columns: Any) -> Any:
    return pa.schema({"schema_version": WHOLE, "paper_id": TEXT} | columns, {"schema_version": str(SCHEMA_VERSION)})


def _records(**fields: Any) -> Any:
    return pa.list_(pa.struct(fields))


_EVIDENCE = _records(
    kind=TEXT, role=TEXT, page=WHOLE, path=TEXT, line=WHOLE, end_line=WHOLE, quote=TEXT, bbox=pa.list_(REAL), url=TEXT
)
SCHEMAS = {
    "claims": schema_of(
        id=TEXT,
        origin=TEXT,
        text=TEXT,
        category=TEXT,
        tags=pa.list_(TEXT),
        central=FLAG,
        match=TEXT,
        evidence=_EVIDENCE,
        verdicts=_records(check=TEXT, outcome=TEXT, reason=TEXT),
    ),
    "findings": schema_of(
        id=TEXT,
        check=TEXT,
        rule=TEXT,
        subject=TEXT,
        type=TEXT,
        severity=TEXT,
        source=TEXT,
        observation=TEXT,
        suggestion=TEXT,
        evidence=_EVIDENCE,
        claims=pa.list_(TEXT),
        decision=TEXT,
        note=TEXT,
        decided_by=TEXT,
        decided_at=TEXT,
    ),
    "plan": schema_of(
        id=TEXT,
        title=TEXT,
        source=TEXT,
        mode=TEXT,
        priority=TEXT,
        state=TEXT,
        reason=TEXT,
        setup=pa.list_(TEXT),
        commands=pa.list_(TEXT),
        claims=pa.list_(TEXT),
        targets=_records(name=TEXT, value=TEXT),
        decided_by=TEXT,
        verdict=TEXT,
        comparisons=_records(target=TEXT, stated=TEXT, measured=REAL, verdict=TEXT, reason=TEXT),
        sandboxed=FLAG,
        log=TEXT,
    ),
    "calls": schema_of(
        key=TEXT,
        step=TEXT,
        role=TEXT,
        model=TEXT,
        input_tokens=WHOLE,
        output_tokens=WHOLE,
        cost=REAL,
        stored=FLAG,
        accepted=FLAG,
    ),
}
_DECISION = {"decision": "verdict", "note": "note", "decided_by": "by", "decided_at": "at"}
_FLATTEN: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "findings": lambda row: row | {column: (row["decision"] or {}).get(key) for column, key in _DECISION.items()},
    "plan": lambda row: row | (row["outcome"] or {}) | {"decided_by": row["approval"] and row["approval"]["by"]},
}


def table_of(audit: Audit, name: str) -> Any:
    rows = [record.model_dump(mode="json") | {"paper_id": audit.paper_id} for record in getattr(audit, name)]
    return table_from(map(_FLATTEN.get(name, dict), rows), SCHEMAS[name])


def table_from(rows: Iterable[Mapping[str, Any]], schema: Any) -> Any:
    """Keys that the schema lacks are left out."""
    return pa.Table.from_pylist([{**row, "schema_version": SCHEMA_VERSION} for row in rows], schema)


def parquet_of(table: Any) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink)
    return bytes(sink.getvalue())
