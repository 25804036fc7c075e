"""Spelling, grammar and what was left over from drafting."""

from paperaudit.modules.checks.base import Cap, Check, Context, Step
from paperaudit.modules.core.records.result import Result

_MOST_DOUBTS = 5


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.writing.proofreading import proofread

    return proofread(context)


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.shared.capping import capped
    from paperaudit.modules.checks.writing.grammar import ungrammatical
    from paperaudit.modules.checks.writing.hidden_text import hidden_instructions
    from paperaudit.modules.checks.writing.leftovers import leftovers
    from paperaudit.modules.checks.writing.spelling import misspellings

    paper, anchors = context.paper, context.anchors
    slips = capped(
        [*misspellings(paper, anchors), *ungrammatical(paper, anchors)], context.config.screening.slips, _MOST_DOUBTS
    )
    findings = (*hidden_instructions(paper), *leftovers(paper, anchors), *slips.findings)
    return Result(findings=findings, notes=slips.notes)


CHECK = Check(
    name="writing",
    level=1,
    steps=(Step("writing.rules", rules), Step("writing.roles", roles, needs=("model",))),
    cap=lambda config: Cap(config.screening.errors.writing, config.screening.warnings),
    topics=lambda rule: ("wording", "pointer") if rule == "unresolved-reference" else ("wording",),
    roles=("proofreader",),
)
