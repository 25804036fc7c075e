"""A finished audit's folder, opened to decide on its plan and to run it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.checks.reproduction.comparing.findings import CHECK
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.pipeline.config import load_config, override, under_file
from paperaudit.modules.pipeline.record.folder import draw, last_stored
from paperaudit.modules.pipeline.record.runs import has_plan, plan_result
from paperaudit.modules.results.store import facts


class NoPlanError(InputError):
    """The audit had no code, or left the check out."""


class Study:
    def __init__(self, out: Path, config_file: Path | None = None, overrides: Mapping[str, Any] | None = None) -> None:
        """The configuration is the audit's, under the file, under the overrides."""
        self.out = (out.parent if out.is_file() else out).resolve()
        self._stored = last_stored(self.out)
        self.bundle = bundle = facts.bundle_of(self.out, self._stored)
        if not (has_plan(bundle) and bundle.repo and bundle.basis):
            raise NoPlanError(f"{out} holds no plan. Run `paperaudit audit` with --code and the {CHECK} check.")
        self.repo, self.paper_id, self.ledger = bundle.repo, bundle.audit.paper_id, Ledger(self.out)
        config = load_config(overrides=bundle.basis.config)
        self.config = override(under_file(config, config_file) if config_file else config, overrides or {})

    def plan(self) -> tuple[PlanEntry, ...]:
        """As it stands at this moment."""
        return plan_result(self.out, self._stored, self.bundle, self.config.of(ReproductionConfig)).plan

    def planned(self, entry_id: str) -> PlanEntry | None:
        """As a planner proposed it, without the user's edits."""
        return next((entry for entry in self._stored.audit.plan if entry.id == entry_id), None)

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
        if calls:
            facts.add_remark(self.out, facts.Remark(audit=self._stored.number, calls=tuple(calls)))
        return draw(self.out, self.config.of(ReproductionConfig)).audit.plan
