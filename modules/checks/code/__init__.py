"""The paper against its code: stated settings by rule, everything else by Dude's roles."""

from paperaudit.modules.checks.base import CLAIMS, Check, Context, Step
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.settings.options import SettingsConfig
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

RULES = "code.rules"
_WANTED = (
    "what the authors' own implementation does. Be dense here, typically 35 to 60 claims. Give each equation that "
    "defines the method, each step of an algorithm and their order, each architectural choice (layers, activations, "
    "normalisation, output range, initialisation), each loss term with its norm, reduction and weight, sampling and "
    "decoding rules, preprocessing, augmentation, splits, how each metric is computed, how models are selected, and "
    "the optimiser, schedule and other settings. Give its category: algorithm, model, loss, evaluation, data or "
    "training. Reported scores, and descriptions of other people's methods that the authors did not run, are not code"
    " claims."
)


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.code.settings.verdict import check_settings

    return check_settings(context.paper, context.code, context.anchors, context.config)


def find_by_roles(context: Context) -> Result:
    from paperaudit.modules.checks.code.logic.detection import detect

    return detect(context, context.results[RULES])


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
            after=(CLAIMS,),
            prefers=(RULES,),
            supersedes=(RULES,),
            tokens=tokens,
        ),
    ),
    claims=_WANTED,
    options=(CodeConfig, SettingsConfig),
    roles=("code_verifier", "code_negotiator", "paper_negotiator", "code_claimer", "paper_verifier", "sceptic"),
)
