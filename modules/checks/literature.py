"""Novelty claims, cited facts and baseline results against the sources that a search returns."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2


def roles(context: Context) -> Result:
    return Result(status="skipped", reason="not built yet")


STEPS = (Step("literature.roles", roles, needs=("model", "lookups"), after=(CLAIMS,)),)
