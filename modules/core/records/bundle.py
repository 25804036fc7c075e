"""An audit together with what it was made from."""

from datetime import datetime
from typing import Any

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result


class Kept(Record):
    """The last result of a step, and the digests of what it read."""

    at: datetime
    paper: str
    code: str | None
    result: Result


class Basis(Record):
    """What later commands need of how an audit was made. Never the model: using one is asked for each time."""

    steps: dict[str, Kept]
    config: dict[str, Any]
    pages: bool | None = None
    """Unset leaves the folder's choice as it is."""


class Bundle(Record):
    """Enough to write the reports again, or to rerun one claim."""

    audit: Audit
    paper: Paper
    repo: Repo | None = None
    basis: Basis | None = None
