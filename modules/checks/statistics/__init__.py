"""Reported tests and intervals, recomputed."""

from paperaudit.modules.checks.base import Check, Context, Step
from paperaudit.modules.core.records.result import Result


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.statistics.intervals import estimates_outside
    from paperaudit.modules.checks.statistics.p_values import check_p_values

    result = check_p_values(context.paper, context.anchors)
    return result.model_copy(
        update={"findings": (*result.findings, *estimates_outside(context.paper, context.anchors))}
    )


CHECK = Check(
    name="statistics",
    level=1,
    steps=(Step("statistics.rules", rules),),
)
