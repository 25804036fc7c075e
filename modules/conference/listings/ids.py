"""A paper's id names its folder, so it must be safe and distinct on every file system."""

import re
import unicodedata

from paperaudit.modules.core.records.base import digest

ID_RULE = "letters, digits, spaces, `.`, `_` and `-`, at most 60, with no `.` first or last"
_SAFE = re.compile(r"(?![. ])[\w. -]{1,60}(?<![. ])")


def is_safe(paper_id: str) -> bool:
    return _SAFE.fullmatch(paper_id) is not None


def id_from(name: str) -> str:
    """For a name that nobody chose as an id. Different names stay different."""
    name = unicodedata.normalize("NFC", name)
    if is_safe(name):
        return name
    return re.sub(r"\W+", "-", name)[:50].strip("-") + "-" + digest(name)[:6]
