"""All papers and findings in one SQLite file. It is a cache: each paper is read again when its facts have changed."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, Self

from paperaudit.modules.conference.cards import bare_row, card_of, rank_of, row_of, verdict_of
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.records import Listed, Row
from paperaudit.modules.conference.roll import read_roll
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.pipeline.keys import release_key
from paperaudit.modules.results.store.facts import stamp
from paperaudit.modules.results.triage.decisions import apply_decisions, verdicts_given

GATHERED = ("findings", "claims")
PAGE = 50
_WAIT_SECONDS = 120
_SCHEMA = """
CREATE TABLE IF NOT EXISTS papers (id TEXT PRIMARY KEY, stamp TEXT, drawn TEXT, title TEXT, state TEXT, row TEXT);
CREATE TABLE IF NOT EXISTS parts (paper TEXT, name TEXT, content BLOB, PRIMARY KEY (paper, name));
CREATE TABLE IF NOT EXISTS findings (
    paper TEXT, id TEXT, rank REAL, decision TEXT, impact TEXT, severity TEXT, "check" TEXT, rule TEXT, new INTEGER,
    words TEXT, PRIMARY KEY (paper, id)
);
CREATE INDEX IF NOT EXISTS queue ON findings (rank, paper, id, decision, impact, severity, "check", rule, new);
CREATE INDEX IF NOT EXISTS rules ON findings ("check", rule);
"""


class Query(Record):
    """An empty field allows anything."""

    decision: str = ""
    impact: str = ""
    severity: str = ""
    check: str = ""
    rule: str = ""
    paper: str = ""
    new: str = ""
    text: str = ""
    after: tuple[float, str, str] | None = None
    """The place of the last finding that the asker has. Decisions do not shift it, as they would a page number."""


class Catalogue:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._file = layout, layout.state / f"catalogue-{release_key()[:12]}.sqlite"

    def refreshed(self) -> Self:
        papers = read_roll(self._layout).papers
        with self._opened() as db:
            known = dict(db.execute("SELECT id, stamp FROM papers").fetchall())
            for gone in known.keys() - {paper.id for paper in papers}:
                _forget(db, gone)
        for paper in papers:
            if known.get(paper.id) != (now := self._stamp(paper)):
                self._read(paper, now)
        return self

    def note_drawn(self, paper: Listed, audit: Audit) -> None:
        """The paper's own views now show this audit. A decision may have come in while they were written."""
        now = self._stamp(paper)
        decided = apply_decisions(audit, self._layout.audit(paper.id))
        self._store(paper, now, decided, drawn=decided == audit)

    def undrawn(self) -> set[str]:
        """Papers whose facts have changed since their own views were known to be current."""
        with self._opened() as db:
            query = "SELECT id FROM papers JOIN parts ON paper = id AND name = 'audit' WHERE stamp != drawn"
            return {paper for (paper,) in db.execute(query)}

    def rows(self) -> list[Row]:
        """In the source's order."""
        roll = read_roll(self._layout)
        with self._opened() as db:
            stored = dict(db.execute("SELECT id, row FROM papers").fetchall())
        rows = (Row.model_validate_json(stored[paper.id]) for paper in roll.papers if paper.id in stored)
        return [row.model_copy(update={"unchanged": row.run not in ("", roll.run, *roll.earlier)}) for row in rows]

    def audit(self, paper: str) -> Audit | None:
        """Its findings, with their decisions as they are on disk now. Claims, settings and calls are left out."""
        content = next(self.parts("audit", [paper]), None)
        return apply_decisions(Audit.model_validate_json(content), self._layout.audit(paper)) if content else None

    def parts(self, name: str, papers: Iterable[str]) -> Iterator[bytes]:
        """One at a time, so that neither memory nor the file's lock is held."""
        with self._opened() as db:
            for paper in papers:
                found = db.execute("SELECT content FROM parts WHERE paper = ? AND name = ?", (paper, name)).fetchall()
                yield from (content for (content,) in found)

    def queue(self, query: Query) -> tuple[int, list[dict[str, Any]]]:
        """How many findings match, and the next page of them."""
        equal = {name: value for name, value in query.model_dump(exclude={"text", "after"}).items() if value}
        words = _plain(query.text).split()[:20]
        where = " AND ".join(["1", *(f'findings."{name}" = ?' for name in equal), *["instr(words, ?)"] * len(words)])
        values = [*equal.values(), *words]
        with self._opened() as db:
            (total,) = db.execute(f"SELECT count(*) FROM findings WHERE {where}", values).fetchone()
            page = db.execute(
                "SELECT rank, paper, id, new, (SELECT title FROM papers WHERE papers.id = paper) FROM findings "
                f"WHERE {where} AND (rank, paper, id) > (?, ?, ?) ORDER BY rank, paper, id LIMIT {PAGE}",
                [*values, *(query.after or (-1, "", ""))],
            ).fetchall()
        audits = {paper: self.audit(paper) for paper in {item[1] for item in page}}
        return total, [
            card_of(finding) | {"paper": paper, "title": title, "new": bool(new), "place": (rank, paper, finding_id)}
            for rank, paper, finding_id, new, title in page
            if (audit := audits[paper])
            for finding in audit.findings
            if finding.id == finding_id
        ]

    def rules(self) -> list[tuple[str, str]]:
        with self._opened() as db:
            return db.execute('SELECT DISTINCT "check", rule FROM findings ORDER BY 1, 2').fetchall()

    def states(self) -> dict[str, int]:
        with self._opened() as db:
            return dict(db.execute("SELECT state, count(*) FROM papers GROUP BY state").fetchall())

    def _stamp(self, paper: Listed) -> str:
        return digest(paper.title, self._layout.outcome_stamp(paper.id), stamp(self._layout.audit(paper.id)))

    def _read(self, paper: Listed, now: str) -> None:
        """An older audit of a paper that has now failed stays on disk, but is not passed off as current."""
        from paperaudit.modules.pipeline.record.folder import current

        outcome = self._layout.outcome(paper.id)
        try:
            audit = current(self._layout.audit(paper.id)).audit if outcome and outcome.saved else None
            self._store(paper, now, audit, drawn=False)
        except InputError as error:
            self._store(paper, now, None, drawn=False, fault=str(error))

    def _store(self, paper: Listed, now: str, audit: Audit | None, drawn: bool, fault: str | None = None) -> None:
        outcome = self._layout.outcome(paper.id)
        row, parts = bare_row(paper, outcome), {}
        if fault:
            row = row.model_copy(update={"state": "failed", "reason": fault})
        elif audit and outcome:
            row, parts = row_of(paper, outcome, audit, verdicts_given(self._layout.audit(paper.id))), _parts(audit)
        # A run can die, and an approval expire, with no change on disk.
        lasting = not any(item.standing in ("running", "approved") for item in row.experiments)
        with self._opened() as db:
            before = db.execute("SELECT drawn FROM papers WHERE id = ?", (paper.id,)).fetchall()
            _forget(db, paper.id)
            stamps = now if lasting else "", before[0][0] if before and not drawn else now
            values = paper.id, *stamps, row.title, row.state, row.model_dump_json()
            db.execute("INSERT INTO papers VALUES (?, ?, ?, ?, ?, ?)", values)
            db.executemany("INSERT INTO parts VALUES (?, ?, ?)", ((paper.id, *part) for part in parts.items()))
            if audit and parts:
                db.executemany(f"INSERT OR IGNORE INTO findings VALUES ({', '.join('?' * 10)})", _findings(row, audit))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        if not self._file.exists():
            for older in self._layout.state.glob("catalogue-*"):
                if not older.name.startswith(self._file.name):
                    older.unlink(missing_ok=True)
        try:
            with closing(sqlite3.connect(self._file, timeout=_WAIT_SECONDS)) as db, db:
                if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'rules'").fetchall():
                    db.executescript(_SCHEMA)
                yield db
        except sqlite3.OperationalError as error:
            raise OSError(f"{self._file}: {error}.") from error
        except sqlite3.DatabaseError as error:
            with suppress(FileNotFoundError):
                self._file.unlink()
            raise OSError(f"{self._file} was damaged, and will be made again. Repeat the command.") from error


def _forget(db: sqlite3.Connection, paper: str) -> None:
    for table, column in (("papers", "id"), ("parts", "paper"), ("findings", "paper")):
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (paper,))


def _findings(row: Row, audit: Audit) -> Iterator[tuple[object, ...]]:
    for item in audit.findings:
        kinds = verdict_of(item), item.impact, item.severity, item.check, item.rule
        new = audit.changes is not None and item.id in audit.changes.new
        yield (
            row.paper_id,
            item.id,
            rank_of(item),
            *kinds,
            new,
            _plain(f"{row.paper_id} {row.title} {item.observation}"),
        )


def _parts(audit: Audit) -> dict[str, bytes]:
    import pyarrow as pa

    from paperaudit.modules.results.store.tables import table_of

    paper = audit.paper.model_copy(update=dict.fromkeys(("sections", "figures", "tables", "references"), ()))
    slim = Audit(version=audit.version, paper_id=audit.paper_id, paper=paper, findings=audit.findings)
    parts = {"audit": slim.model_dump_json().encode()}
    for name in GATHERED:
        if (table := table_of(audit, name)).num_rows:
            sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
            with pa.ipc.new_stream(sink, table.schema, options=options) as stream:
                stream.write_table(table)
            parts[name] = bytes(sink.getvalue())
    return parts


def _plain(text: str) -> str:
    """For a search that minds neither case nor accents."""
    return "".join(letter for letter in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(letter))
