"""A person's decision on an entry. The command line and the dashboard both come through here."""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import Field

from paperaudit.modules.checks.reproduction.deciding.edits import FILE
from paperaudit.modules.checks.reproduction.deciding.standing import configured_limits, recipe_of
from paperaudit.modules.checks.reproduction.options import Count, ReproductionConfig, Span
from paperaudit.modules.checks.reproduction.planning.tree import code_hash
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.plan import Approval, Grant, Offer, PlanEntry
from paperaudit.modules.rerun.deciding.study import Study

_LATEST_START = timedelta(days=366)


class Answer(Record):
    """A limit that is unset is the configuration's."""

    approved: bool
    by: str = Field(pattern=r"\S")
    via: Literal["command line", "dashboard"]
    note: str = ""
    minutes: Span | None = None
    memory_mb: Count | None = None
    disk_mb: Count | None = None
    setup_network: bool = False
    network: bool = False
    gpu: bool = False
    explore: bool = False
    tokens: Count | None = None
    start: datetime | None = None


def is_open(entry: PlanEntry) -> bool:
    """Whether it waits for a person: for the first time, or with a repair."""
    return entry.state == "waiting" or bool(entry.outcome and entry.outcome.proposal)


def require_decidable(entry: PlanEntry, approve: bool = True) -> None:
    remedies = {"running": "Wait for it to end."} | (
        {"blocked": f"Give it working commands in {FILE}.", "over_budget": "Raise the budget."}
        if approve
        else {"ran": "Its finding can be rejected in `paperaudit view`."}
    )
    if remedy := remedies.get(entry.state):
        raise InputError(f"{entry.id} cannot be {'approved' if approve else 'rejected'}. {entry.reason} {remedy}")


def offer_of(study: Study, entry: PlanEntry) -> Offer:
    """The entry's own recipe, or the repair that was proposed for it."""
    earlier = entry.approval.offer if entry.approval and entry.approval.approved else None
    return Offer(
        entry=entry.id,
        recipe=(entry.outcome and entry.outcome.proposal) or recipe_of(entry),
        planned=earlier.planned if earlier else recipe_of(entry),
        code=code_hash(study.require_code()),
        configured=configured_limits(study.config.of(ReproductionConfig)),
        after=last.id if (last := study.ledger.latest(entry.id)) else "",
    )


def decide(study: Study, offer: Offer, answer: Answer, key: str | None = None) -> Approval:
    """A decision with a key is recorded once, however often it is replayed. One on a stale offer is refused."""
    now = datetime.now(UTC)
    if answer.start and not now.year - 1 <= answer.start.year <= (now + _LATEST_START).year:
        raise InputError(f"The start time {answer.start:%Y-%m-%d} is too far from today. Give a nearer one.")
    start = answer.start and answer.start.astimezone(UTC)
    granted = answer.model_dump(include=set(Grant.model_fields), exclude_none=True)
    granted["tokens"] = (answer.tokens or study.config.of(ReproductionConfig).tokens) if answer.explore else None
    approval = Approval(
        id=key or secrets.token_hex(6),
        **answer.model_dump(include={"approved", "by", "via", "note"}),
        at=now,
        offer=offer,
        grant=offer.configured.model_copy(update=granted),
        start=start,
        expires=max(now, start or now) + timedelta(days=study.config.of(ReproductionConfig).approval_days),
    )
    study.ledger.record(approval, study.planned(offer.entry))
    return approval
