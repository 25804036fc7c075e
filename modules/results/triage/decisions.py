"""`decisions.json`: what the author made of each finding. No audit ever removes an entry."""

from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.finding import Decision
from paperaudit.modules.core.text import read_text
from paperaudit.modules.results.triage.matching import Likeness, pair

FILE = "decisions.json"


class _Entry(Record):
    finding: Likeness
    decision: Decision | None
    """None takes back a decision, whoever made it."""


class _Stored(Record):
    schema_version: Literal[1] = 1
    decisions: tuple[_Entry, ...] = ()


def apply_decisions(audit: Audit, folder: Path) -> Audit:
    entries = _read(folder)
    pairs = pair([entry.finding for entry in entries], [Likeness.of(finding) for finding in audit.findings])
    findings = tuple(
        finding.model_copy(update={"decision": entries[pairs[index]].decision}) if index in pairs else finding
        for index, finding in enumerate(audit.findings)
    )
    return audit.model_copy(update={"findings": findings})


def record_decision(audit: Audit, folder: Path, finding_id: str, decision: Decision | None) -> None:
    likenesses = [Likeness.of(finding) for finding in audit.findings]
    index = next((index for index, likeness in enumerate(likenesses) if likeness.id == finding_id), None)
    if index is None:
        raise InputError(f"{folder} has no finding `{finding_id}` any more. Reload the report.")
    with FileLock(folder / f".{FILE}.lock"):
        entries = _read(folder)
        replaced = pair([entry.finding for entry in entries], likenesses).get(index)
        kept = [entry for position, entry in enumerate(entries) if position != replaced]
        stored = _Stored(decisions=(*kept, _Entry(finding=likenesses[index], decision=decision)))
        write_atomic(folder / FILE, stored.model_dump_json(indent=2) + "\n")


def _read(folder: Path) -> tuple[_Entry, ...]:
    path = folder / FILE
    if not path.exists():
        return ()
    try:
        return _Stored.model_validate_json(read_text(path)).decisions
    except (ValidationError, UnicodeDecodeError) as error:
        remedy = "Repair it, move it away, or upgrade paperaudit if a newer release wrote it."
        raise InputError(f"{path}: these decisions cannot be read. {remedy}") from error
