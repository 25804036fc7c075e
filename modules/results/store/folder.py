"""An audit's folder: `audit.json`, the tables, and the paper and code as they were read."""

import gzip
import json
import zlib
from collections.abc import Mapping
from pathlib import Path

from paperaudit.modules.core.atomic import write_together
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import SCHEMA_VERSION, Audit
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo

AUDIT = "audit.json"


class _Inputs(Record):
    paper: Paper
    repo: Repo | None


def save(bundle: Bundle, out: Path, reports: Mapping[str, str] | None = None) -> None:
    """If this fails or is interrupted, `load` still gives the previous audit."""
    from paperaudit.modules.results.store.tables import SCHEMAS, parquet_of, table_of

    audit, kept = bundle.audit, _inputs_file(out, bundle.audit)
    inputs = _Inputs(paper=bundle.paper, repo=bundle.repo).model_dump_json().encode()
    write_together(
        {
            out / AUDIT: audit.model_dump_json(indent=1) + "\n",
            **{out / f"{name}.parquet": parquet_of(table_of(audit, name)) for name in SCHEMAS},
            **{out / name: text for name, text in (reports or {}).items()},
            kept: gzip.compress(inputs, compresslevel=1, mtime=0),
        }
    )
    for file in out.glob(".inputs-*.json.gz"):
        if file != kept:
            file.unlink(missing_ok=True)


def load(out: Path) -> Bundle:
    audit = load_audit(out)
    file = _inputs_file(out.parent if out.is_file() else out, audit)
    try:
        inputs = _Inputs.model_validate_json(gzip.decompress(file.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{file}: the stored paper is missing or damaged. Run `paperaudit audit` again.") from error
    return Bundle(audit=audit, paper=inputs.paper, repo=inputs.repo)


def load_audit(out: Path) -> Audit:
    """From an audit's folder, or from the JSON file itself."""
    file = out if out.is_file() else out / AUDIT
    try:
        data = json.loads(file.read_bytes())
        if (version := data["schema_version"]) > SCHEMA_VERSION:
            raise InputError(
                f"{file}: schema version {version} is newer than this release reads ({SCHEMA_VERSION}). "
                "Upgrade paperaudit."
            )
        return Audit.model_validate(data)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Give the --out folder of `paperaudit audit`.") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{file}: not an audit, or damaged. Run `paperaudit audit` again.") from error


def _inputs_file(out: Path, audit: Audit) -> Path:
    """Named by content, so that an `audit.json` is never read with another audit's paper."""
    return out / f".inputs-{digest(audit.paper.digest, audit.code.digest if audit.code else '')[:16]}.json.gz"
