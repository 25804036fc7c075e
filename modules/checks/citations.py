"""The reference list: against the text by rule, and against the catalogues with `--online`."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1


def rules(context: Context) -> Result:
    return Result(status="skipped", reason="not built yet")


STEPS = (Step("citations.rules", rules),)
