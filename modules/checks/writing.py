"""Spelling, grammar and what was left over from drafting."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1
RULES = "writing.rules"
_MOST_SLIPS = 5


def roles(context: Context) -> Result:
    from paperaudit.modules.screening.proofreading import proofread

    return proofread(context)


def rules(context: Context) -> Result:
    from paperaudit.modules.screening.capping import capped
    from paperaudit.modules.screening.grammar import ungrammatical
    from paperaudit.modules.screening.hidden_text import hidden_instructions
    from paperaudit.modules.screening.leftovers import leftovers
    from paperaudit.modules.screening.spelling import misspellings

    paper, anchors = context.paper, context.anchors
    slips = capped([*misspellings(paper, anchors), *ungrammatical(paper, anchors)], _MOST_SLIPS, _MOST_SLIPS)
    findings = (*hidden_instructions(paper), *leftovers(paper, anchors), *slips.findings)
    return Result(findings=findings, notes=slips.notes)


STEPS = (Step(RULES, rules), Step("writing.roles", roles, needs=("model",), prefers=(RULES,)))
