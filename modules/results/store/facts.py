"""The facts in an audit's folder. Each is a file that appears whole, and none is changed or removed."""

import gzip
import os
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import SCHEMA_VERSION, Audit
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.bundle import Basis, Bundle
from paperaudit.modules.core.records.finding import Turn
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.results.triage.decisions import FILE as DECISIONS
from paperaudit.modules.results.triage.matching import Likeness

R = TypeVar("R", bound=Record)
RECORD = "record"
AUDITS, REMARKS, PAGES = f"{RECORD}/audits", f"{RECORD}/remarks", f"{RECORD}/pages"
_INPUTS = f"{RECORD}/inputs"
_CHANGING = ("", AUDITS, REMARKS, DECISIONS, "audit.json", "plan.yaml", "runs")


class Stored(Record):
    """One audit as the checks left it: with the plan as proposed, and without decisions or runs."""

    number: int
    at: datetime
    audit: Audit
    basis: Basis | None = None
    inputs: str = ""
    """The file that holds the paper and the code as they were read."""
    code: str | None = None
    """The hash of the files that a run would have been given, if anything had been approved by then."""
    before: Audit | None = None
    """The audit that this one followed, as it last stood."""


class Inputs(Record):
    paper: Paper
    repo: Repo | None


class Remark(Record):
    """What a model added after an audit: an exchange about one finding, or calls made during a run."""

    audit: int
    finding: Likeness | None = None
    turns: tuple[Turn, ...] = ()
    calls: tuple[Call, ...] = ()


class _Version(Record):
    schema_version: int


class _Versioned(Record):
    audit: _Version


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Held while an audit is added or the views are drawn. Decisions do not wait for it."""
    (out / AUDITS).mkdir(parents=True, exist_ok=True)
    with FileLock(out / RECORD / "write.lock"):
        yield


def last_audit(out: Path) -> Stored | None:
    numbered = [file for file in (out / AUDITS).glob("*.json.gz") if file.name.partition(".")[0].isdecimal()]
    if not numbered:
        return None
    file = max(numbered, key=lambda file: int(file.name.partition(".")[0]))
    remedy = "Move it away to go back to the audit before."
    require_known(_read(_Versioned, file, remedy).audit.schema_version, file)
    return _read(Stored, file, remedy)


def require_known(version: int, file: Path) -> None:
    if version > SCHEMA_VERSION:
        raise InputError(
            f"{file}: schema version {version} is newer than this release reads ({SCHEMA_VERSION}). Upgrade paperaudit."
        )


def bundle_of(out: Path, stored: Stored) -> Bundle:
    inputs = _inputs((out / stored.inputs).absolute(), stored.at)
    return Bundle(audit=stored.audit, paper=inputs.paper, repo=inputs.repo, basis=stored.basis)


@lru_cache(maxsize=1)
def _inputs(file: Path, audited: datetime) -> Inputs:
    """A command reads them to decide and again to draw, and they never change within one audit."""
    return _read(Inputs, file, "Run `paperaudit audit` again.")


def add_audit(out: Path, stored: Stored, inputs: Inputs | None = None) -> Stored:
    """Under the lock. The inputs go first, so that no audit is ever without them."""
    if inputs:
        content = inputs.model_dump_json()
        stored = stored.model_copy(update={"inputs": f"{_INPUTS}/{digest(content)[:16]}.json.gz"})
        write_atomic(out / stored.inputs, _packed(content))
    write_atomic(out / AUDITS / f"{stored.number:04}.json.gz", _packed(stored.model_dump_json()))
    return stored


def forget_earlier_inputs(out: Path, stored: Stored) -> None:
    """Of an earlier draft, only what the audit said is kept."""
    for file in (*(out / _INPUTS).glob("*.json.gz"), *out.glob(".inputs-*.json.gz")):
        if file != out / stored.inputs:
            file.unlink(missing_ok=True)


def add_remark(out: Path, remark: Remark) -> None:
    name = f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{secrets.token_hex(4)}.json"
    write_atomic(out / REMARKS / name, remark.model_dump_json(indent=1))


def remarks(out: Path) -> list[Remark]:
    """The oldest first."""
    return [_read(Remark, file, "Move it away.") for file in sorted((out / REMARKS).glob("*.json"))]


def stamp(out: Path) -> str:
    """Changes whenever a fact or a view does. It reads no file."""
    marks, root = [], str(out)  # a conference asks this of thousands of folders, and paths as text are quicker
    try:
        entries = sorted(f"approvals/{name}" for name in os.listdir(f"{root}/approvals"))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        entries = []
    for name in (*_CHANGING, *entries):
        try:
            status = os.stat(f"{root}/{name}")  # noqa: PTH116
        except FileNotFoundError:
            continue
        marks.append((name, status.st_ino, status.st_mtime_ns, status.st_size))
    return digest(str(marks))


def _packed(text: str) -> bytes:
    return gzip.compress(text.encode(), compresslevel=1, mtime=0)


def _read(kind: type[R], file: Path, remedy: str) -> R:
    try:
        content = file.read_bytes()
        return kind.model_validate_json(gzip.decompress(content) if file.suffix == ".gz" else content)
    except (FileNotFoundError, gzip.BadGzipFile, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{file} is missing or damaged. {remedy}") from error
