"""The Python API. It runs the same code as the commands of the same names."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config, override
from paperaudit.modules.pipeline.request import Request

__all__ = ["Audit", "Claim", "Finding", "InputError", "UnavailableError", "audit", "check", "load"]

Source = str | os.PathLike[str]


def check(
    paper: Source,
    code: Source | None = None,
    *,
    supplements: Source | Sequence[Source] = (),
    revision: str | None = None,
    subfolder: str | None = None,
    checks: Sequence[str] | None = None,
    config: Source | Mapping[str, Any] | None = None,
) -> Audit:
    """Run the rule checks. No model is asked, even if the config names one, and nothing is written."""
    request = _request(paper, supplements, code, revision, subfolder, _config(config, checks, None))
    return run.check(request).audit


def audit(
    paper: Source,
    code: Source | None = None,
    *,
    out: Source | None = None,
    model: str | None = None,
    supplements: Source | Sequence[Source] = (),
    revision: str | None = None,
    subfolder: str | None = None,
    checks: Sequence[str] | None = None,
    config: Source | Mapping[str, Any] | None = None,
) -> Audit:
    """Run all checks as a Prefect flow. With `out`, write the report, the tables and the plan there."""
    from paperaudit.flows.audit import run_audit

    request = _request(paper, supplements, code, revision, subfolder, _config(config, checks, model))
    return run_audit(request.model_copy(update={"out": None if out is None else Path(out)}))


def load(folder: Source) -> Audit:
    """An audit that this or an earlier release stored, with the decisions made on it."""
    from paperaudit.modules.pipeline.record.folder import read

    found = read(Path(folder))
    return found if isinstance(found, Audit) else found.audit


def _config(config: Source | Mapping[str, Any] | None, checks: Sequence[str] | None, model: str | None) -> Config:
    if isinstance(config, Mapping):
        base = load_config(overrides=config)
    else:
        base = load_config(None if config is None else Path(config))
    return override(base, {"checks": checks, "model": {"name": model}})


def _request(
    paper: Source,
    supplements: Source | Sequence[Source],
    code: Source | None,
    revision: str | None,
    folder: str | None,
    config: Config,
) -> Request:
    source = None if code is None else os.fspath(code)
    given = [supplements] if isinstance(supplements, str | os.PathLike) else supplements
    more = tuple(os.fspath(item) for item in given)
    return Request(
        paper=os.fspath(paper), supplements=more, code=source, revision=revision, subfolder=folder, config=config
    )
