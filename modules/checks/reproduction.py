"""The plan for rerunning the experiments, with the verdicts of the runs made so far. Nothing is run here."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 3
RULES = "reproduction.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.reproduction.planning import plan_by_rule

    return plan_by_rule(context)


def roles(context: Context) -> Result:
    from paperaudit.modules.reproduction.planning import plan_by_model

    return plan_by_model(context)


STEPS = (
    Step(RULES, rules, needs=("code", "folder")),
    Step("reproduction.roles", roles, needs=("code", "folder", "model"), after=(CLAIMS, RULES), supersedes=(RULES,)),
)
