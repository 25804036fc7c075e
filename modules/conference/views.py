"""The conference's index and tables, drawn from its papers' facts."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from paperaudit.modules.conference.cards import IMPACTS
from paperaudit.modules.conference.catalogue import GATHERED, Catalogue
from paperaudit.modules.conference.gates import read_gates
from paperaudit.modules.conference.layout import INDEX, Layout, conference_of
from paperaudit.modules.conference.page import index_page
from paperaudit.modules.conference.roll import read_roll
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.core.atomic import replacing, sweep_drafts, write_together
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.record.folder import draw
from paperaudit.modules.results.store import tables
from paperaudit.modules.results.store.tables import FLAG, REAL, TEXT, WHOLE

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
    **dict.fromkeys((*IMPACTS, "undecided", "accepted"), WHOLE),
    unchecked=pa.list_(TEXT),
    verdicts=pa.list_(TEXT),
)
_ROWS_PER_GROUP = 5_000


def catch_up(folder: Path) -> None:
    """After a change to an audit's folder, which may be a conference's paper."""
    if layout := conference_of(folder):
        draw_conference(layout)


def draw_conference(layout: Layout) -> Results:
    """With the reports of any paper that has fallen behind its facts. Any process may call it at any time."""
    with FileLock(layout.state / "views.lock"):
        catalogue, roll = Catalogue(layout).refreshed(), read_roll(layout)
        behind = catalogue.undrawn()
        for paper in roll.papers:
            if paper.id in behind:
                with suppress(InputError):  # its row says what is wrong with it
                    catalogue.note_drawn(paper, draw(layout.audit(paper.id)).audit)
        results = Results(catalogue.rows(), read_gates(layout))
        sweep_drafts(layout.out)
        with ExitStack() as drafts:
            for name in GATHERED:
                parts = catalogue.parts(name, (row.paper_id for row in results.rows))
                _join(parts, drafts.enter_context(replacing(layout.out / f"{name}.parquet")), tables.SCHEMAS[name])
            rows = (row.model_dump(include=set(PAPERS.names)) for row in results.rows)
            papers = tables.parquet_of(tables.table_from(rows, PAPERS))
            write_together({layout.out / INDEX: index_page(results, roll.name), layout.out / "papers.parquet": papers})
    return results


def _join(parts: Iterable[bytes], file: Path, schema: Any) -> None:
    """Rows wait for a row group of a good size: one group for each paper would bloat the file's footer."""
    held, count = [], 0
    with pq.ParquetWriter(file, schema) as writer:
        for part in parts:
            held.append(table := pa.ipc.open_stream(part, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all())
            if (count := count + len(table)) >= _ROWS_PER_GROUP:
                writer.write_table(pa.concat_tables(held))
                held, count = [], 0
        if held:
            writer.write_table(pa.concat_tables(held))
