"""`plan.yaml`: a user's changes to entries, and entries of their own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, NonNegativeFloat, ValidationError

from paperaudit.modules.checks.reproduction.comparing.metrics import NUMBER, value_of
from paperaudit.modules.checks.reproduction.planning.verify import verified
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.config.section import Section
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.plan import Blocker, Estimate, Mode, PlanEntry, Priority, Target
from paperaudit.modules.core.records.repo import Repo

FILE = "plan.yaml"
_EFFORT = re.compile(r"[\w.-]*(?:epoch|step|iter|sample|trial|limit|subset|seeds|runs|folds)[\w.-]*[ =]\d\S*")
Lines = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Edit(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class TargetEdit(Edit):
    name: str
    quote: str
    value: str
    label: str = ""
    line_has: str = ""
    position: int = 1
    file: str | None = None
    spread: NonNegativeFloat | None = None
    baseline: float | None = None
    scale: float | None = None
    certain: bool = True


class EntryEdit(Edit):
    id: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")
    title: str = ""
    mode: Mode = "evaluation"
    priority: Priority = "medium"
    setup: Lines = ()
    commands: Lines = ()
    patch: str = ""
    targets: tuple[TargetEdit, ...] = ()
    shortened: bool = False
    needs_network: bool = False
    needs_gpu: bool = False
    estimate: Estimate = Estimate()
    blocker: Blocker | None = None


class Edits(Edit):
    schema_version: Literal[1] = 1
    entries: tuple[EntryEdit, ...] = ()


def edited(out: Path, entries: Sequence[PlanEntry], repo: Repo, anchors: PaperAnchors) -> list[PlanEntry]:
    by_id = {entry.id: entry for entry in entries}
    for edit in _read(out / FILE):
        key = edit.id.lower()
        by_id[key] = _apply(edit, by_id.get(key) or PlanEntry(id=key, title=edit.id), repo, anchors)
    return list(by_id.values())


def as_edit(entry: PlanEntry) -> dict[str, Any]:
    """The entry as it would be written in plan.yaml."""
    entry = entry.model_copy(update={"targets": tuple(target for target in entry.targets if not target.matched)})
    fields = entry.model_dump(mode="json", include=set(EntryEdit.model_fields) - {"blocker"}, exclude_defaults=True)
    for target in fields.get("targets", ()):
        target["quote"] = target.pop("evidence")["quote"]
        target["certain"] = target.get("certain", True) and not target.pop("unplaced", False)
        target.pop("unplaced", None)
    return fields


def _read(path: Path) -> tuple[EntryEdit, ...]:
    try:
        edits = Edits.model_validate(read_mapping(path)).entries if path.exists() else ()
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"])
        raise InputError(f"{path}: {where}: {first['msg']}. docs/reproduction.md lists the keys.") from error
    if len({edit.id.lower() for edit in edits}) < len(edits):
        raise InputError(f"{path}: two entries have the same id. Join or rename them.")
    return edits


def _apply(edit: EntryEdit, base: PlanEntry, repo: Repo, anchors: PaperAnchors) -> PlanEntry:
    changes = {name: getattr(edit, name) for name in edit.model_fields_set - {"id", "targets"}}
    entry = base.model_copy(update=changes | {"source": "user"})
    if (entry.setup, entry.commands, entry.patch) != (base.setup, base.commands, base.patch):
        entry = entry.model_copy(update={"notes": (), "blocker": edit.blocker})
    if "targets" in edit.model_fields_set:
        found = [_target(target, anchors) for target in edit.targets]
        # Only a note: the paper may have been corrected since the edit was written.
        lost = [
            f"{FILE}: the paper does not print {target.value} in the quote for `{target.name}`, so it is left out."
            for target, kept in zip(edit.targets, found, strict=True)
            if kept is None
        ]
        entry = entry.model_copy(update={"targets": tuple(filter(None, found)), "notes": (*entry.notes, *lost)})
    if base.commands and entry.commands != base.commands:
        entry = with_other_commands(entry, base, keep=edit.model_fields_set)
    checked = verified(entry, repo)
    return checked.model_copy(update={"blocker": edit.blocker}) if "blocker" in changes and entry.commands else checked


def with_other_commands(entry: PlanEntry, base: PlanEntry, keep: set[str]) -> PlanEntry:
    """Changed commands may do less than the planned ones, or measure something else."""
    effort, planned = (set(_EFFORT.findall(" ".join(each.commands))) for each in (entry, base))
    changes = {
        "origin": None,
        "shortened": entry.shortened or effort != planned,
        "targets": tuple(target.model_copy(update={"certain": False}) for target in entry.targets),
    }
    return entry.model_copy(update={name: value for name, value in changes.items() if name not in keep})


def _target(edit: TargetEdit, anchors: PaperAnchors) -> Target | None:
    evidence, value = anchors.find(edit.quote), edit.value.strip("% ")
    if evidence is None or not NUMBER.fullmatch(value):
        return None
    # YAML drops the last zero of 0.90, so the digits are taken from the paper.
    printed = next((text for text in NUMBER.findall(evidence.quote) if value_of(text) == value_of(value)), None)
    return Target(**edit.model_dump(exclude={"quote", "value"}), value=printed, evidence=evidence) if printed else None
