"""The paper's conclusions against the experiments that it reports."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2


def roles(context: Context) -> Result:
    from paperaudit.modules.screening.reviewing import review_experiments

    return review_experiments(context)


STEPS = (Step("experiments.roles", roles, needs=("model",), after=(CLAIMS,)),)
