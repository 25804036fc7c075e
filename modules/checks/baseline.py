"""A simpler method in place of the code check, for comparisons. It is not in the default pipeline."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2


def roles(context: Context) -> Result:
    from paperaudit.modules.evaluation.baselines import run_baseline

    return run_baseline(context)


STEPS = (Step("baseline.roles", roles, needs=("code", "model")),)
