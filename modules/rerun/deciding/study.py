"""A finished audit's folder, opened to decide on its plan and to run it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from paperaudit.modules.checks.reproduction.comparing.findings import CHECK
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger
from paperaudit.modules.checks.reproduction.deciding.standing import current_result
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.proposal import load_proposal
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import CheckStatus
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.core.records.result import Call, Result
from paperaudit.modules.pipeline.assemble import usage_of
from paperaudit.modules.pipeline.config import load_config, override, under_file
from paperaudit.modules.pipeline.merge import merge_findings, replace_findings
from paperaudit.modules.results.report.publish import publish
from paperaudit.modules.results.store.folder import load
from paperaudit.modules.results.triage.ignore import apply_ignores


class NoPlanError(InputError):
    """The audit had no code, or left the check out."""


class Study:
    def __init__(self, out: Path, config_file: Path | None = None, overrides: Mapping[str, Any] | None = None) -> None:
        """The configuration is the audit's, under the file, under the overrides."""
        self.out = (out.parent if out.is_file() else out).resolve()
        bundle = load(self.out)
        if bundle.repo is None or not any(check.name == CHECK for check in bundle.audit.checks):
            raise NoPlanError(f"{out} holds no plan. Run `paperaudit audit` with --code and the {CHECK} check.")
        self.repo, self.paper_id, self.ledger = bundle.repo, bundle.audit.paper_id, Ledger(self.out)
        self._anchors, self._proposal = PaperAnchors(bundle.paper), load_proposal(self.out)
        config = load_config(overrides=self._proposal.config)
        self.config = override(under_file(config, config_file) if config_file else config, overrides or {})

    def plan(self) -> tuple[PlanEntry, ...]:
        """As it stands at this moment."""
        return self._result().plan

    def entry(self, entry_id: str) -> PlanEntry:
        plan = {entry.id: entry for entry in self.plan()}
        if (entry := plan.get(entry_id.strip().lower())) is None:
            raise InputError(f"The plan has no entry `{entry_id}`. It has: {', '.join(plan) or 'none'}.")
        return entry

    def require_code(self) -> Path:
        if not (root := Path(self.repo.root)).is_dir():
            raise InputError(f"The code is no longer at {root}. Run `paperaudit audit` again with its new place.")
        return root

    def publish(self, calls: Sequence[Call] = ()) -> tuple[PlanEntry, ...]:
        """Brings the tables and reports up to date with the plan, and returns that."""
        with FileLock(self.out / "runs" / "publish.lock"):
            bundle, result = load(self.out), self._result()
            audit = bundle.audit
            if result.plan != audit.plan or calls:
                findings = apply_ignores(merge_findings(result.findings), self.config.ignore)
                changes = {
                    "plan": result.plan,
                    "checks": tuple(self._status(old, result) if old.name == CHECK else old for old in audit.checks),
                    "calls": (*audit.calls, *calls),
                    "usage": usage_of((*audit.calls, *calls)),
                }
                audit = replace_findings(audit, CHECK, findings).model_copy(update=changes)
                publish(bundle.model_copy(update={"audit": audit}), self.out)
        return result.plan

    def _result(self) -> Result:
        return current_result(
            self.out, self._proposal.entries, self.repo, self._anchors, self.config.of(ReproductionConfig)
        )

    def _status(self, old: CheckStatus, result: Result) -> CheckStatus:
        """A plan from the rules goes on saying why the planner role did not run."""
        role = None if self._proposal.by_model else re.search(r"(the rest |roles: ).*", old.reason or "")
        if role is None:
            return old.model_copy(update={"status": result.status, "reason": result.reason})
        return old.model_copy(update={"reason": "; ".join(filter(None, (result.reason, role[0])))})
