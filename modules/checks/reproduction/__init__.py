"""The plan for rerunning the experiments, with the verdicts of the runs made so far. Nothing is run here."""

from paperaudit.modules.checks.base import CLAIMS, Check, Context, Step
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.records.result import Result

RULES = "reproduction.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.reproduction.steps import plan_by_rule

    return plan_by_rule(context)


def plan_by_roles(context: Context) -> Result:
    from paperaudit.modules.checks.reproduction.steps import plan_by_model

    return plan_by_model(context)


CHECK = Check(
    name="reproduction",
    level=3,
    steps=(
        Step(RULES, rules, needs=("code", "folder")),
        Step(
            "reproduction.roles",
            plan_by_roles,
            needs=("code", "folder", "model"),
            after=(CLAIMS, RULES),
            supersedes=(RULES,),
        ),
    ),
    options=(ReproductionConfig,),
    topics=lambda rule: ("runs",),
    roles=("planner", "explorer", "repairer", "result_reader"),
)
