"""Reported tests and intervals, recomputed."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1


def rules(context: Context) -> Result:
    from paperaudit.modules.screening.intervals import estimates_outside
    from paperaudit.modules.screening.p_values import check_p_values

    result = check_p_values(context.paper, context.anchors)
    return result.model_copy(
        update={"findings": (*result.findings, *estimates_outside(context.paper, context.anchors))}
    )


STEPS = (Step("statistics.rules", rules),)
