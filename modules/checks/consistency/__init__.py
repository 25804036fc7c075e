"""The paper against itself: cross-references, tables and the numbers that the text takes from them."""

from paperaudit.modules.checks.base import Cap, Check, Context, Step
from paperaudit.modules.core.records.result import Result


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.consistency.cross_references import cross_references
    from paperaudit.modules.checks.consistency.gains import wrong_gains
    from paperaudit.modules.checks.consistency.table_sums import wrong_summaries
    from paperaudit.modules.checks.consistency.table_values import miscopied_numbers, misplaced_bold

    every = (cross_references, wrong_gains, wrong_summaries, miscopied_numbers, misplaced_bold)
    return Result(findings=tuple(finding for rule in every for finding in rule(context.paper, context.anchors)))


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.consistency.consistency_reader import ROLE
    from paperaudit.modules.checks.shared.reviewing import Kinds, review

    kinds = Kinds(two_sided={"text-against-table", "two-values", "contradiction"})
    return review(context, "consistency", ROLE, kinds)


def _topics(rule: str) -> tuple[str, ...]:
    if rule.startswith("unmentioned"):
        return ("mention",)
    return ("content", "pointer") if rule == "wrong-pointer" else ("content",)


CHECK = Check(
    name="consistency",
    level=1,
    steps=(Step("consistency.rules", rules), Step("consistency.roles", roles, needs=("model",))),
    cap=lambda config: Cap(config.screening.errors.consistency, config.screening.warnings),
    topics=_topics,
    roles=("consistency_reader",),
)
