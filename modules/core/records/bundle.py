"""An audit together with what it was made from."""

from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo


class Bundle(Record):
    """Enough to write the reports again, or to rerun one claim."""

    audit: Audit
    paper: Paper
    repo: Repo | None = None
