"""An audit with its plan's decisions and runs."""

from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.findings import CHECK
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger
from paperaudit.modules.checks.reproduction.deciding.standing import Audited, current_result
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.tree import code_hash
from paperaudit.modules.core.records.audit import Audit, CheckStatus
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.merge import merge_findings
from paperaudit.modules.results.store.facts import Stored
from paperaudit.modules.results.triage.ignore import apply_ignores


def has_plan(bundle: Bundle) -> bool:
    return bool(bundle.repo and bundle.basis) and any(check.name == CHECK for check in bundle.audit.checks)


def audited_code(out: Path, repo: Repo | None) -> str | None:
    """Hashing reads the weights and data too, so it is done only where a decision depends on it."""
    return code_hash(Path(repo.root)) if repo and Path(repo.root).is_dir() and Ledger(out).entries() else None


def plan_result(out: Path, stored: Stored, bundle: Bundle, config: ReproductionConfig) -> Result:
    assert bundle.repo is not None
    audited = Audited(stored.at, stored.code)
    return current_result(out, stored.audit.plan, bundle.repo, bundle.paper, config, audited)


def with_runs(out: Path, stored: Stored, bundle: Bundle, options: ReproductionConfig | None) -> Audit:
    audit = stored.audit
    if not (has_plan(bundle) and stored.basis):
        return audit
    config = load_config(overrides=stored.basis.config)
    result = plan_result(out, stored, bundle, options or config.of(ReproductionConfig))
    found = [item for item in merge_findings([*audit.findings, *result.findings]) if item not in audit.findings]
    shown = apply_ignores(found, config.ignore)
    changes = {
        "plan": result.plan,
        "findings": merge_findings([*audit.findings, *shown]),
        "ignored": (*audit.ignored, *(item for item in found if item not in shown)),
        "checks": tuple(_status(check, result) if check.name == CHECK else check for check in audit.checks),
    }
    return audit.model_copy(update=changes)


def _status(planning: CheckStatus, runs: Result) -> CheckStatus:
    reason = "; ".join(filter(None, (runs.reason, planning.reason))) or None
    status = runs.status if planning.status == "ran" else planning.status
    return planning.model_copy(update={"status": status, "reason": reason})
