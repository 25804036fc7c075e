"""The conference's tables and index, gathered from the papers' audits one at a time."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.page import index_page
from paperaudit.modules.conference.records import Entry, Outcome, Row
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.core.atomic import replacing, write_together
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.results.report.wording import rejected
from paperaudit.modules.results.store import tables
from paperaudit.modules.results.store.folder import load_audit
from paperaudit.modules.results.store.tables import FLAG, REAL, TEXT, WHOLE

INDEX = "index.html"
PAPERS = tables.schema_of(
    title=TEXT,
    state=TEXT,
    reason=TEXT,
    unchanged=FLAG,
    errors=WHOLE,
    warnings=WHOLE,
    new=WHOLE,
    resolved=pa.list_(TEXT),
    waiting=WHOLE,
    has_code=FLAG,
    code_url=TEXT,
    commit=TEXT,
    input_tokens=WHOLE,
    output_tokens=WHOLE,
    cost=REAL,
    seconds=REAL,
    report=TEXT,
)
_GATHERED = ("findings", "claims")
_ROWS_PER_GROUP = 5_000
_LONGEST_LINE = 200


def write_results(job: Job, source: str, entries: list[Entry], due: Collection[str]) -> Results:
    results = Results()
    with ExitStack() as drafts:
        with ExitStack() as writers:
            files = {name: drafts.enter_context(replacing(job.out / f"{name}.parquet")) for name in _GATHERED}
            groups = {name: writers.enter_context(_gathering(file, name)) for name, file in files.items()}
            for entry in entries:
                outcome, audit = _stored(job, entry, entry.id in due)
                results.rows.append(_row(entry, outcome, audit, unchanged=entry.id not in due))
                if audit:
                    results.add(audit)
                    for name, group in groups.items():
                        group.add(tables.table_of(audit, name))
        papers = tables.parquet_of(tables.table_from((row.model_dump() for row in results.rows), PAPERS))
        write_together({job.out / INDEX: index_page(results, source), job.out / "papers.parquet": papers})
    return results


@dataclass
class _Group:
    """Rows wait for a row group of a good size: one group for each paper would bloat the file's footer."""

    writer: Any
    held: list[Any] = field(default_factory=list)

    def add(self, table: Any) -> None:
        if table.num_rows:
            self.held.append(table)
        if sum(map(len, self.held)) >= _ROWS_PER_GROUP:
            self.flush()

    def flush(self) -> None:
        if self.held:
            self.writer.write_table(pa.concat_tables(self.held))
            self.held.clear()


@contextmanager
def _gathering(file: Path, name: str) -> Iterator[_Group]:
    with pq.ParquetWriter(file, tables.SCHEMAS[name]) as writer:
        yield (group := _Group(writer))
        group.flush()


def _stored(job: Job, entry: Entry, due: bool) -> tuple[Outcome, Audit | None]:
    """An older audit of a paper that has now failed stays on disk, but is not passed off as current."""
    layout = job.layout
    outcome = job.result(entry) if due else layout.outcome(entry.id)
    outcome = outcome or layout.record_failure(entry.id, job.run, "The run did not reach it.")
    try:
        return outcome, load_audit(layout.audit(entry.id)) if outcome.saved else None
    except InputError as error:
        return layout.record_failure(entry.id, job.run, str(error)), None


def _row(entry: Entry, outcome: Outcome, audit: Audit | None, unchanged: bool) -> Row:
    row = Row(paper_id=entry.id, title=entry.title, state=outcome.state, reason=outcome.reason, unchanged=unchanged)
    if audit is None:
        return row
    standing = [finding for finding in audit.findings if not rejected(finding)]
    new = [finding for finding in standing if finding.id in outcome.new]
    first = next(iter(new or standing), None)
    return row.model_copy(
        update={
            "title": entry.title or audit.paper.title,
            "errors": sum(finding.severity == "error" for finding in standing),
            "warnings": sum(finding.severity == "warning" for finding in standing),
            "new": len(new),
            "resolved": outcome.resolved,
            "waiting": sum(item.state == "waiting" for item in audit.plan),
            "has_code": audit.code is not None,
            "code_url": audit.code and audit.code.url,
            "commit": audit.code and audit.code.commit,
            "input_tokens": audit.usage.input_tokens,
            "output_tokens": audit.usage.output_tokens,
            "cost": audit.usage.cost,
            "seconds": outcome.seconds,
            "report": f"papers/{entry.id}/report.html",
            "first": first and (first.id, first.observation[:_LONGEST_LINE]),
        }
    )
