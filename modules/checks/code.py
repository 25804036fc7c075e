"""The paper against its code: stated settings by rule, everything else by Dude's roles."""

from paperaudit.modules.checks.interface import Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 2
RULES = "code.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.settings.verdict import check_settings

    return check_settings(context.paper, context.code, context.anchors, context.config)


STEPS = (Step(RULES, rules, needs=("code",)),)
