"""The planner's own entries, kept apart from a user's edits so that an edit can be taken back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.plan import PlanEntry

PROPOSAL = "runs/proposal.json"
_KEPT = {"reproduction", "ignore"}


class Proposal(Record):
    schema_version: Literal[1] = 1
    entries: tuple[PlanEntry, ...]
    by_model: bool
    config: dict[str, Any]
    """What later commands need of the audit's configuration. Never the model: using one is asked for each time."""


def save_proposal(out: Path, entries: Sequence[PlanEntry], config: Config, by_model: bool) -> None:
    kept = config.model_dump(mode="json", include=_KEPT, exclude_unset=True)
    write_atomic(
        out / PROPOSAL, Proposal(entries=tuple(entries), by_model=by_model, config=kept).model_dump_json(indent=1)
    )


def load_proposal(out: Path) -> Proposal:
    try:
        return Proposal.model_validate_json((out / PROPOSAL).read_bytes())
    except (FileNotFoundError, ValidationError) as error:
        raise InputError(f"{out / PROPOSAL} is missing or of another version. Run `paperaudit audit` again.") from error
