"""`audit.json`, as it was last drawn or as `check` printed it."""

import json
from pathlib import Path

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.results.store.facts import require_known

AUDIT = "audit.json"
CONFERENCE_STATE = ".conference"


def conference_above(out: Path) -> Path | None:
    """The folder of the conference of which this audit is a paper."""
    above = out.expanduser().resolve().parent
    return above.parent if above.name == "papers" and (above.parent / CONFERENCE_STATE).is_dir() else None


def load_audit(out: Path) -> Audit:
    """From an audit's folder, or from the JSON file itself."""
    file = out if out.is_file() else out / AUDIT
    try:
        data = json.loads(file.read_bytes())
        require_known(data["schema_version"], file)
        return Audit.model_validate(data)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. Give the --out folder of `paperaudit audit`.") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{file}: not an audit, or damaged. Restore it, or move it away.") from error
