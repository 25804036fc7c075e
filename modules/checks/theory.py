"""The paper's mathematics, derived again."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2


def roles(context: Context) -> Result:
    from paperaudit.modules.screening.reviewing import review_theory

    return review_theory(context)


STEPS = (Step("theory.roles", roles, needs=("model",), after=(CLAIMS,)),)
