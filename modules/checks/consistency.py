"""The paper against itself: cross-references, tables and the numbers that the text takes from them."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1
RULES = "consistency.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.screening.cross_references import cross_references
    from paperaudit.modules.screening.gains import wrong_gains
    from paperaudit.modules.screening.table_sums import wrong_summaries
    from paperaudit.modules.screening.table_values import miscopied_numbers, misplaced_bold

    every = (cross_references, wrong_gains, wrong_summaries, miscopied_numbers, misplaced_bold)
    return Result(findings=tuple(finding for rule in every for finding in rule(context.paper, context.anchors)))


def roles(context: Context) -> Result:
    from paperaudit.modules.screening.reviewing import review_consistency

    return review_consistency(context)


STEPS = (Step(RULES, rules), Step("consistency.roles", roles, needs=("model",), prefers=(RULES, "statistics.rules")))
