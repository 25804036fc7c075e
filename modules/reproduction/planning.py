"""The two steps of the check."""

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.records.result import Result


def plan_by_rule(context: Context) -> Result:
    return Result(status="skipped", reason="no planner yet")


def plan_by_model(context: Context) -> Result:
    return Result(status="skipped", reason="no planner yet")
