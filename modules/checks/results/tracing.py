"""Each number of the paper with the file and line that hold it, and the cells that a stored table contradicts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz.distance import OSA

from paperaudit.modules.checks.results.files import ResultFiles
from paperaudit.modules.checks.shared.matching.match import match
from paperaudit.modules.checks.shared.matching.outputs import Output, quote_of
from paperaudit.modules.checks.shared.matching.stated import Placement, Stated, stated_sentences, stated_tables
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.claim import ResultRow
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

_MOSTLY = 0.74
"""The share of a table's cells that must be equal, to show that the file is the one that the paper was written from."""
_LAST_PLACES = 1.5
"""Rounding twice, or cutting a number short, moves its last digit by one."""
_LISTED = 4


def trace_results(paper: Paper, repo: Repo, anchors: PaperAnchors) -> Result:
    stated = [item for group in (*stated_tables(paper), *stated_sentences(paper)) for item in group]
    files = ResultFiles(repo, paper, stated)
    placed = {placement.stated.key: placement for placement in match(paper, Output(files.data))}
    lines = cache(lambda path: files.texts[path].split("\n"))
    rows, differing = [], defaultdict(list)
    for item in stated:
        row = ResultRow(name=item.name, stated=item.number.text, match="unchecked", paper=anchors.cite(item.passage))
        if placement := placed.get(item.key):
            datum = placement.datum
            quote = quote_of(datum, lines(datum.path))
            source = CodeEvidence(path=datum.path, line=datum.line, end_line=datum.line, quote=quote)
            row = row.model_copy(update={"used": datum.number.text, "code": (source,), **_standing(placement)})
            if row.match == "mismatch" and item.cell:
                differing[item.cell.table.passage, datum.path].append(row)
            rows.append(row)
        elif _is_result(item, paper):
            rows.append(row.model_copy(update={"reason": "No file of the repository was found to give it."}))
    traced = sum(row.match == "matched" for row in rows)
    notes = [f"{traced} of the paper's {len(rows)} numbers were traced to a file."] if rows else []
    notes += [f"{files.unread} more files that may hold results were not read."] if files.unread else []
    findings = (finding for group in differing.values() for finding in _findings(group))
    return Result(results=tuple(rows), findings=tuple(findings), notes=tuple(notes))


def _is_result(item: Stated, paper: Paper) -> bool:
    measured = item.number.decimals > 0 or item.number.percent
    return item.cell is not None or (measured and bool(metrics_in(paper.passages[item.passage].text)))


def _standing(placement: Placement) -> dict[str, str]:
    number = placement.stated.number
    if placement.equal:
        return {"match": "matched"}
    if abs(abs(placement.measured) - abs(number.value)) <= _LAST_PLACES * 2 * number.slack + placement.slack:
        return {"match": "matched", "reason": "Equal but for the sign or the last digit."}
    if placement.agreeing < _MOSTLY:
        return {"match": "unchecked", "reason": "The file may come from another run."}
    if not placement.is_pinned:
        return {"match": "unchecked", "reason": "No label in the file shows that this is the same cell."}
    if not _is_slip(placement):
        return {"match": "unchecked", "reason": "So unlike a value may be another quantity."}
    return {"match": "mismatch", "reason": "Most cells of its table are equal to this file's."}


def _is_slip(placement: Placement) -> bool:
    """One digit is wrong, lost or added, or two have changed places."""
    number = placement.stated.number
    paper, stored = (f"{value:.{max(number.decimals, 0)}f}" for value in (number.value, placement.measured))
    return number.value * placement.measured > 0 and OSA.distance(paper, stored) <= 1


def _findings(rows: Sequence[ResultRow]) -> Iterator[Finding]:
    """One for each table and file."""
    shown, path = rows[:_LISTED], rows[0].code[0].path
    cells = "; ".join(f"{row.name} is {row.stated} in the paper and {row.used} in the file" for row in shown)
    more = f", and {len(rows) - _LISTED} more cells differ" if len(rows) > _LISTED else ""
    yield Finding(
        check="results",
        rule="stored_result",
        subject=rows[0].name,
        severity="warning",
        source="rule",
        observation=f"The table agrees with {path} in most cells, but {cells}{more}.",
        suggestion="Correct the table, or commit the results that it was made from.",
        evidence=tuple(dict.fromkeys((*(row.paper for row in shown), *(row.code[0] for row in shown)))),
        several=len(shown) > 1,
        weight=0.6,
        impact="results",
    )
