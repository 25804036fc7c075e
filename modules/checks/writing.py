"""Spelling, grammar and what was left over from drafting."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1
RULES = "writing.rules"


def roles(context: Context) -> Result:
    from paperaudit.modules.screening.proofreading import proofread

    return proofread(context)


def rules(context: Context) -> Result:
    from paperaudit.modules.screening.leftovers import hidden_instructions, leftovers
    from paperaudit.modules.screening.spelling import slips

    paper, anchors = context.paper, context.anchors
    return Result(findings=(*hidden_instructions(paper), *leftovers(paper, anchors), *slips(paper, anchors)))


STEPS = (Step(RULES, rules), Step("writing.roles", roles, needs=("model",), prefers=(RULES,)))
