"""The two steps of the check."""

from collections.abc import Sequence

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.records.plan import PlanEntry
from paperaudit.modules.records.result import Result
from paperaudit.modules.reproduction.order import named, ranked
from paperaudit.modules.reproduction.proposal import save_proposal
from paperaudit.modules.reproduction.rule_planner import plan_entries
from paperaudit.modules.reproduction.standing import current_result


def plan_by_rule(context: Context) -> Result:
    return _propose(context, plan_entries(context.paper, context.code, context.anchors), by_model=False)


def plan_by_model(context: Context) -> Result:
    from paperaudit.modules.reproduction.model_planner import ask_planner

    entries, dropped = ask_planner(context)
    entries = entries or plan_entries(context.paper, context.code, context.anchors)
    return _propose(context, entries, by_model=True).model_copy(update={"dropped": dropped})


def _propose(context: Context, entries: Sequence[PlanEntry], by_model: bool) -> Result:
    assert context.out is not None
    most = context.config.reproduction.entries
    kept = named(ranked(entries)[:most])
    save_proposal(context.out, kept, context.config, by_model)
    result = current_result(context.out, kept, context.code, context.anchors, context.config.reproduction)
    cut = [f"{len(entries) - most} entries past reproduction.entries were left out."] if len(entries) > most else []
    return result.model_copy(update={"notes": (*result.notes, *cut)})
