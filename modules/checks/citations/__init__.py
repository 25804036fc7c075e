"""The reference list: against the text by rule, and against the catalogues with `--online`."""

from paperaudit.modules.checks.base import Check, Context, Step
from paperaudit.modules.core.records.result import Result

LOOKUPS = "citations.lookups"


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.citations.entries import entry_faults
    from paperaudit.modules.checks.citations.legibility import ILLEGIBLE, is_legible
    from paperaudit.modules.checks.citations.linking import link_citations

    if not context.paper.references:
        return Result(status="skipped", reason="no reference list was found")
    if not is_legible(context.paper):
        return Result(status="skipped", reason=ILLEGIBLE)
    linked = link_citations(context.paper, context.anchors)
    return linked.model_copy(update={"findings": (*linked.findings, *entry_faults(context.paper, context.anchors))})


def lookups(context: Context) -> Result:
    from paperaudit.modules.checks.citations.online import look_up_all, result_of

    return result_of(context, look_up_all(context))


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.citations.settle import settle_lookups

    return settle_lookups(context)


CHECK = Check(
    name="citations",
    level=1,
    steps=(
        Step("citations.rules", rules),
        Step(LOOKUPS, lookups, needs=("lookups",)),
        Step(
            "citations.roles",
            roles,
            needs=("model", "lookups"),
            after=(LOOKUPS,),
            supersedes=(LOOKUPS,),
            tokens=lambda paper, repo, config: (600 + 40 * len(paper.references), 300),
        ),
    ),
    topics=lambda rule: ("references",),
    roles=("reference_judge",),
)
