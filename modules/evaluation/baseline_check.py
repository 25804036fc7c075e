"""A simpler method in place of the code check, for comparisons. It is not in the default pipeline."""

from paperaudit.modules.checks.base import Check, Context, Step
from paperaudit.modules.checks.code import RULES
from paperaudit.modules.core.records.result import Result


def roles(context: Context) -> Result:
    from paperaudit.modules.evaluation.baselines import run_baseline

    return run_baseline(context)


CHECK = Check(
    name="baseline",
    level=2,
    steps=(Step("baseline.roles", roles, needs=("code", "model"), after=(RULES,)),),
    roles=("single_lm", "prompt_lm", "debater", "moderator", "grader"),
    retired={f"model.overrides.{name}": "Name the role `grader`." for name in ("match_judge", "validity_judge")},
)
