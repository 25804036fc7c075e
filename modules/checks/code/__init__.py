"""The paper against its code: stated settings by rule, everything else by Dude's roles."""

from paperaudit.modules.checks.base import Check, Context, Step
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.settings.options import SettingsConfig
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

RULES = "code.rules"


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.code.settings.verdict import check_settings

    return check_settings(context.paper, context.code, context.anchors, context.config)


def find_by_roles(context: Context) -> Result:
    from paperaudit.modules.checks.code.logic.detection import CodeCheck

    result: Result = CodeCheck()(context=context, rules=context.results[RULES]).result
    return result


def tokens(paper: Paper, repo: Repo | None, config: Config) -> tuple[int, int]:
    from paperaudit.modules.checks.code.logic.cost import expected_tokens

    return expected_tokens(paper, repo, config) if repo else (0, 0)


CHECK = Check(
    name="code",
    level=2,
    steps=(
        Step(RULES, rules, needs=("code",)),
        Step(
            "code.roles",
            find_by_roles,
            ("code", "model"),
            prefers=(RULES,),
            supersedes=(RULES,),
            tokens=tokens,
        ),
    ),
    options=(CodeConfig, SettingsConfig),
    roles=("code_verifier", "claim_refiner", "code_claimer", "defender", "adjudicator"),
    retired={
        "code.sceptic": "The hearing does its work. Remove the key, or set `code.rounds: 0` to go without.",
        "model.overrides.sceptic": "Name the role `adjudicator`.",
        "model.overrides.code_negotiator": "Name the role `adjudicator`.",
        "model.overrides.paper_negotiator": "Name the role `defender`.",
        "model.overrides.paper_verifier": "Remove it: `code_claimer` reads the paper itself.",
    },
)
