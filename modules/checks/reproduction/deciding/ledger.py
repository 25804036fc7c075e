"""The record of decisions and runs in an audit's folder. A decision is never rewritten or removed."""

import errno
import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import home
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.plan import Approval, PlanEntry
from paperaudit.modules.core.server import secret

R = TypeVar("R", bound=Record)
NO_SPACE = (errno.ENOSPC, errno.EDQUOT)


class StaleOfferError(InputError):
    """Someone else has decided on the entry since it was shown."""


class _Form(Record):
    expires: datetime


class Ledger:
    def __init__(self, out: Path) -> None:
        self._out = out

    def record(self, approval: Approval, planned: PlanEntry | None = None) -> None:
        """A decision that is replayed keeps its first record. `planned` is the entry as a planner proposed it."""
        entry, file = approval.offer.entry, self._file(approval, "json")
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_name("decide.lock")):
            if file.exists():
                return
            if (last := self.latest(entry)) and last.id != approval.offer.after:
                verb = "approved" if last.approved else "rejected"
                raise StaleOfferError(f"{last.by} has {verb} {entry} since it was shown. Look at it again.")
            if planned:
                self.keep_entry(planned)
            whole = Approval.model_validate_json(approval.model_dump_json())
            write_atomic(file, whole.model_copy(update={"seal": _seal(whole)}).model_dump_json(indent=1))
            self._form(entry).unlink(missing_ok=True)

    def decisions(self, entry: str) -> list[Approval]:
        """The latest first."""
        found = (_read(Approval, file) for file in (self._out / "approvals" / entry).glob("*.json"))
        return sorted((item for item in found if item.offer.entry == entry), key=lambda item: item.at, reverse=True)

    def latest(self, entry: str) -> Approval | None:
        return next(iter(self.decisions(entry)), None)

    def entries(self) -> list[str]:
        """The ids of those that anyone has decided on."""
        return sorted({file.parent.name for file in self._out.glob("approvals/*/*.json")})

    def keep_entry(self, planned: PlanEntry) -> None:
        content = planned.model_dump_json(indent=1)
        write_atomic(self._out / "approvals" / planned.id / f"{digest(content)[:12]}.entry", content)

    def kept_entries(self, entry: str) -> list[PlanEntry]:
        """Each form in which a planner's entry was decided on. They outlast the plan that held them."""
        return [_read(PlanEntry, file) for file in sorted((self._out / "approvals" / entry).glob("*.entry"))]

    def note_form(self, entry: str, expires: datetime) -> None:
        write_atomic(self._form(entry), _Form(expires=expires).model_dump_json())

    def form_expiry(self, entry: str) -> datetime | None:
        """Of a form in the dashboard that nobody has answered."""
        return _read(_Form, file).expires if (file := self._form(entry)).exists() else None

    def run_folder(self, approval: Approval) -> Path:
        return self._out / "runs" / f"{approval.offer.entry}-{approval.id}"

    @contextmanager
    def using(self, approval: Approval) -> Iterator[bool]:
        """True for the one caller that gets to run it, whatever then becomes of that run, short of a full disk."""
        lock = FileLock(self._file(approval, "lock"))
        try:
            lock.acquire(timeout=1)  # `is_running` holds it for an instant
        except Timeout:
            yield False
            return
        marks = self._file(approval, "used"), _spent(approval)
        first = not any(mark.exists() for mark in marks)
        try:
            for mark in marks if first else ():
                mark.parent.mkdir(exist_ok=True)
                mark.touch()
            yield first
        except OSError as error:
            if first and error.errno in NO_SPACE and self.run_of(approval) is None:
                for mark in reversed(marks):
                    mark.unlink(missing_ok=True)
            raise
        finally:
            lock.release()

    def is_used(self, approval: Approval) -> bool:
        return self._file(approval, "used").exists()

    def is_running(self, approval: Approval) -> bool:
        try:
            with FileLock(self._file(approval, "lock"), timeout=0):
                return False
        except Timeout:
            return True

    def save_run(self, approval: Approval, run: Run) -> None:
        write_atomic(self.run_folder(approval) / "run.json", run.model_dump_json(indent=1))

    def run_of(self, approval: Approval) -> Run | None:
        return _read(Run, file) if (file := self.run_folder(approval) / "run.json").exists() else None

    def _file(self, approval: Approval, suffix: str) -> Path:
        return self._out / "approvals" / approval.offer.entry / f"{approval.id}.{suffix}"

    def _form(self, entry: str) -> Path:
        return self._out / "approvals" / entry / "form"


def is_spent(approval: Approval) -> bool:
    """By any copy of the folder. An approval holds only under the home that sealed it, so the mark is kept there."""
    return _spent(approval).exists()


def _spent(approval: Approval) -> Path:
    return home() / "spent" / digest(approval.id, approval.at.isoformat())[:32]


def is_sealed(approval: Approval) -> bool:
    return hmac.compare_digest(approval.seal.encode(), _seal(approval).encode())


def _seal(approval: Approval) -> str:
    """Over the keys that the file holds, so that it stays valid when a release adds one."""
    content = approval.model_dump_json(exclude={"seal"}, exclude_unset=True)
    return hmac.new(secret().encode(), content.encode(), "sha256").hexdigest()


def _read(kind: type[R], file: Path) -> R:
    try:
        return kind.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{file} is damaged. Delete it, and approve the entry again.") from error
