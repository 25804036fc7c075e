"""The two steps of the check."""

from collections.abc import Sequence

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.order import named, ranked
from paperaudit.modules.checks.reproduction.planning.rule_planner import plan_entries
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.core.records.result import Result


def plan_by_rule(context: Context) -> Result:
    return _propose(context, plan_entries(context.paper, context.code, context.anchors))


def plan_by_model(context: Context) -> Result:
    from paperaudit.modules.checks.reproduction.planning.model_planner import ask_planner

    entries, dropped = ask_planner(context)
    entries = entries or plan_entries(context.paper, context.code, context.anchors)
    return _propose(context, entries).model_copy(update={"dropped": dropped})


def _propose(context: Context, entries: Sequence[PlanEntry]) -> Result:
    """Edits, decisions and runs are laid over the proposal whenever the audit is shown."""
    most = context.config.of(ReproductionConfig).entries
    kept = named(ranked(entries)[:most])
    cut = [f"{len(entries) - most} entries past reproduction.entries were left out."] if len(entries) > most else []
    return Result(plan=tuple(kept), notes=tuple(cut))
