"""Novelty claims, cited facts and baseline results against the sources that a search returns."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2


def roles(context: Context) -> Result:
    from paperaudit.modules.literature.verify import verify_literature

    return verify_literature(context)


STEPS = (Step("literature.roles", roles, needs=("model", "lookups"), after=(CLAIMS,)),)
