"""The paper against itself: cross-references, tables and the numbers that the text takes from them."""

from paperaudit.modules.checks.base import Cap, Check, Context, Step
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.consistency.bold import misplaced_bold
    from paperaudit.modules.checks.consistency.cross_references import cross_references
    from paperaudit.modules.checks.consistency.gains import wrong_gains, wrong_shares
    from paperaudit.modules.checks.consistency.restated import restated_numbers
    from paperaudit.modules.checks.consistency.sentences import Results
    from paperaudit.modules.checks.consistency.table_gains import wrong_table_gains
    from paperaudit.modules.checks.consistency.table_sums import wrong_summaries
    from paperaudit.modules.checks.consistency.table_values import miscopied_numbers

    paper, anchors, results = context.paper, context.anchors, Results(context.paper)
    numbers: dict[object, Finding] = {}
    for rule in (miscopied_numbers, wrong_gains, wrong_table_gains, restated_numbers):
        for finding in rule(results, anchors):
            numbers.setdefault((finding.subject, finding.evidence[0]), finding)
    grids = results.tables.grids
    tables = (*wrong_summaries(paper, anchors), *misplaced_bold(grids, anchors))
    return Result(
        findings=(*cross_references(paper, anchors), *numbers.values(), *wrong_shares(paper, anchors), *tables)
    )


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
