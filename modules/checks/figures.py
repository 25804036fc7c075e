"""Figures and page layout."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1
RULES = "figures.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.figures.legibility import low_resolution, tiny_text

    return Result(findings=(*tiny_text(context.paper), *low_resolution(context.paper)))


STEPS = (Step(RULES, rules, needs=("pdf",)),)
