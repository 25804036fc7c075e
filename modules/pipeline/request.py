"""What to audit."""

import re
from pathlib import Path, PurePath

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.base import Record


class Request(Record):
    paper: str
    """A path or URL."""
    supplements: tuple[str, ...] = ()
    code: str | None = None
    revision: str | None = None
    subfolder: str | None = None
    config: Config
    out: Path | None = None
    paper_id: str | None = None
    shared: Path | None = None
    """A folder through which several audits share one budget and one rate limit. Each run needs a new one."""

    @property
    def name(self) -> str:
        """The paper's id, or else one made from its file name."""
        stem = re.sub(r"(\.[A-Za-z]\w*)+$", "", PurePath(self.paper).name)
        return self.paper_id or re.sub(r"[^\w.-]+", "-", stem).strip("-.") or "paper"
