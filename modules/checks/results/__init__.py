"""The paper's numbers, traced to the results that its repository holds. Nothing is run."""

from paperaudit.modules.checks.base import Check, Context, Step
from paperaudit.modules.core.records.result import Result


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.results.tracing import trace_results

    return trace_results(context.paper, context.code, context.anchors)


CHECK = Check(
    name="results",
    level=2,
    steps=(Step("results.rules", rules, needs=("code",), cached=False),),
    topics=lambda rule: ("runs",),
)
