"""The paper against its code: stated settings by rule, everything else by Dude's roles."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.config.root import Config
from paperaudit.modules.records.paper import Paper
from paperaudit.modules.records.repo import Repo
from paperaudit.modules.records.result import Result

LEVEL = 2
RULES = "code.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.settings.verdict import check_settings

    return check_settings(context.paper, context.code, context.anchors, context.config)


def roles(context: Context) -> Result:
    from paperaudit.modules.dude.detection import detect

    return detect(context, context.results[RULES])


def tokens(paper: Paper, repo: Repo | None, config: Config) -> tuple[int, int]:
    from paperaudit.modules.dude.cost import expected_tokens

    return expected_tokens(paper, repo, config) if repo else (0, 0)


STEPS = (
    Step(RULES, rules, needs=("code",)),
    Step("code.roles", roles, ("code", "model"), after=(CLAIMS,), prefers=(RULES,), supersedes=(RULES,), tokens=tokens),
)
