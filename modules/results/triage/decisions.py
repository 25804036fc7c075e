"""`decisions.json`: what people made of each finding. An entry that is replaced moves to `earlier`."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.finding import Decision, Finding, Turn
from paperaudit.modules.core.text import read_text
from paperaudit.modules.results.triage.matching import Likeness, pair, same_values

FILE = "decisions.json"
Verdict = Literal["accept", "reject", "unsure"]


class _Entry(Record):
    finding: Likeness
    decision: Decision | None
    """None takes back a decision, whoever made it."""
    by: str = ""
    at: datetime | None = None


class _Stored(Record):
    schema_version: Literal[1] = 1
    decisions: tuple[_Entry, ...] = ()
    earlier: tuple[_Entry, ...] = ()


def apply_decisions(audit: Audit, folder: Path) -> Audit:
    entries = _read(folder).decisions
    pairs = pair([entry.finding for entry in entries], [Likeness.of(finding) for finding in audit.findings])
    findings = tuple(
        _decided(finding, entries[pairs[index]]) if index in pairs else finding
        for index, finding in enumerate(audit.findings)
    )
    return audit.model_copy(update={"findings": findings})


def folder_with_decisions(path: Path) -> Path:
    """A mistyped name must not pass for a folder in which nothing was decided."""
    folder = path.parent if path.is_file() else path
    if not any((folder / name).exists() for name in (FILE, "audit.json")):
        raise InputError(f"{path} holds no decisions. Give the --out folder of `paperaudit audit`, or its {FILE}.")
    return folder


def record_verdict(audit: Audit, folder: Path, finding_id: str, verdict: Verdict | None, by: str) -> Decision | None:
    """`audit` is what the person was shown. The note stays, so taking the verdict back from a note leaves `unsure`."""
    return _record(audit, folder, finding_id, by, lambda now: (verdict, now.note if now else ""))


def record_note(audit: Audit, folder: Path, finding_id: str, note: str, by: str, seen: str = "") -> Decision | None:
    """`seen` is the note that the person started from. If someone has written since, both texts are kept."""

    def change(now: Decision | None) -> tuple[Verdict | None, str]:
        other = now.note if now and now.note != seen and now.note not in note else ""
        return now.verdict if now else None, "\n\n".join(filter(None, (other, note)))

    return _record(audit, folder, finding_id, by, change)


def verdicts_given(folder: Path) -> list[tuple[str, str, str]]:
    """The check, rule and verdict of each finding that was decided, also of those that are gone since."""
    entries = _read(folder).decisions
    return [(entry.finding.check, entry.finding.rule, entry.decision.verdict) for entry in entries if entry.decision]


def finding_named(audit: Audit, folder: Path, finding_id: str) -> Finding:
    if finding := next((finding for finding in audit.findings if finding.id == finding_id), None):
        return finding
    raise InputError(f"{folder} has no finding `{finding_id}`. The current report gives each one's id.")


def _record(
    audit: Audit,
    folder: Path,
    finding_id: str,
    by: str,
    change: Callable[[Decision | None], tuple[Verdict | None, str]],
) -> Decision | None:
    finding = finding_named(audit, folder, finding_id)
    likenesses, index = [Likeness.of(item) for item in audit.findings], audit.findings.index(finding)
    with FileLock(folder / f".{FILE}.lock"):
        stored, at = _read(folder), datetime.now(UTC)
        entries = list(stored.decisions)
        position = pair([entry.finding for entry in entries], likenesses).get(index)
        replaced = [] if position is None else [entries.pop(position)]
        verdict, note = change(next((_decided(finding, entry).decision for entry in replaced), None))
        decision = Decision(verdict=verdict or "unsure", note=note, by=by, at=at) if verdict or note else None
        entry = _Entry(finding=likenesses[index], decision=decision, by=by, at=at)
        stored = _Stored(decisions=(*entries, entry), earlier=(*stored.earlier, *replaced))
        write_atomic(folder / FILE, stored.model_dump_json(indent=2) + "\n")
    return decision


def _decided(finding: Finding, entry: _Entry) -> Finding:
    decision = entry.decision
    if decision is None or decision.verdict != "reject" or same_values(entry.finding, finding):
        return finding.model_copy(update={"decision": decision})
    then = " and ".join(f"“{quote.strip()}”" for quote in (entry.finding.paper, entry.finding.code) if quote)
    text = f"It was rejected with other values, when it quoted {then}. {decision.note}".rstrip()
    turn = Turn(speaker="earlier decision", text=text)
    return finding.model_copy(update={"decision": None, "trace": tuple(dict.fromkeys((*finding.trace, turn)))})


def _read(folder: Path) -> _Stored:
    path = folder / FILE
    if not path.exists():
        return _Stored()
    try:
        return _Stored.model_validate_json(read_text(path))
    except ValidationError as error:
        remedy = "Repair it, move it away, or upgrade paperaudit if a newer release wrote it."
        raise InputError(f"{path}: these decisions cannot be read. {remedy}") from error
