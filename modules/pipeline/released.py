"""A folder of release 0.1.0, whose `audit.json` and `runs/proposal.json` were the only copy, read as a fact."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.checks.registry import shipped_checks
from paperaudit.modules.checks.reproduction.comparing.findings import CHECK
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit, CheckStatus
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.bundle import Basis, Kept
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.results.store.facts import Stored, last_audit
from paperaudit.modules.results.store.folder import AUDIT, load_audit

_PROPOSAL = "runs/proposal.json"
_WHY_NO_PLANNER = re.compile(r"(the rest |roles: ).*")


class _Proposal(Record):
    entries: tuple[PlanEntry, ...] = ()
    by_model: bool = False
    config: dict[str, Any] = Field(default_factory=dict)


def opened(out: Path) -> Stored | None:
    """The folder's last audit, whichever release wrote it."""
    return last_audit(out) or (_as_fact(out) if (out / AUDIT).exists() else None)


def _as_fact(out: Path) -> Stored:
    shown, proposal = load_audit(out), _proposal(out)
    at = datetime.fromtimestamp((out / AUDIT).stat().st_mtime, UTC)
    changes = {
        "plan": proposal.entries,
        "findings": tuple(item.model_copy(update={"decision": None}) for item in shown.findings if item.check != CHECK),
        "checks": tuple(_planning(check, proposal) if check.name == CHECK else check for check in shown.checks),
    }
    audit = shown.model_copy(update=changes)
    return Stored(
        number=1,
        at=at,
        audit=audit,
        basis=Basis(steps=_paid_steps(audit, proposal, at), config=proposal.config),
        inputs=f".inputs-{digest(audit.paper.digest, audit.code.digest if audit.code else '')[:16]}.json.gz",
        code=next((entry.approval.offer.code for entry in shown.plan if entry.approval and entry.outcome), None),
    )


def _proposal(out: Path) -> _Proposal:
    try:
        return _Proposal.model_validate_json((out / _PROPOSAL).read_bytes())
    except FileNotFoundError:
        return _Proposal()
    except ValidationError as error:
        raise InputError(f"{out / _PROPOSAL} is damaged. Move it away, and run `paperaudit audit` again.") from error


def _planning(check: CheckStatus, proposal: _Proposal) -> CheckStatus:
    """Without what it says of the runs."""
    if check.status == "skipped":
        return check
    why = None if proposal.by_model else _WHY_NO_PLANNER.search(check.reason or "")
    return check.model_copy(update={"reason": why[0]} if why else {"status": "ran", "reason": None})


def _paid_steps(audit: Audit, proposal: _Proposal, at: datetime) -> dict[str, Kept]:
    """The model's steps were not stored apart, so each is given its check's share of the audit."""
    kept = {}
    for check in audit.checks:
        steps = shipped_checks()[check.name].steps if check.name in shipped_checks() else ()
        step = next((step for step in reversed(steps) if "model" in step.needs), None)
        calls = tuple(call for call in audit.calls if call.step.partition(".")[0] == check.name)
        finished = proposal.by_model if check.name == CHECK else check.status in ("ran", "partial")
        if not (step and calls and finished):
            continue
        own = [item for item in audit.findings if item.check == check.name]
        shares: dict[str, dict[str, Any]] = {
            CLAIMS.partition(".")[0]: {"claims": tuple(claim for claim in audit.claims if claim.origin == "paper")},
            "code": {"claims": audit.claims, "negotiation": audit.negotiation},
            CHECK: {"plan": proposal.entries},
        }
        result = Result(
            status=check.status,
            reason=check.reason,
            findings=tuple(item for item in own if step.supersedes or item.source == "model"),
            verdicts=tuple(item for claim in audit.claims for item in claim.verdicts if item.check == check.name),
            calls=calls,
            **shares.get(check.name, {}),
        )
        code_read = audit.code.digest if audit.code and "code" in step.needs else None
        kept[step.name] = Kept(at=at, paper=audit.paper.digest, code=code_read, result=result)
    return kept
