"""Single-LM, Prompt-LM and debate, over the same readers as the pipeline."""

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import anchored_code
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.evaluation.roles.baselines import DEBATER, MODERATOR, PROMPT_LM, SINGLE_LM, Discrepancy
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

# The pipeline sends its code twice, so a baseline may see twice as much of it.
_CODE_BUDGETS = 2
_SPEAKERS = ("A", "B", "A")
_DEBATE_CHARS = 40_000


def run_baseline(context: Context) -> Result:
    method, models = context.config.of(CodeConfig).baseline, context.models
    paper = paper_text(context.paper)
    room = min(
        context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN * _CODE_BUDGETS,
        models.room(SINGLE_LM) - len(paper) - _DEBATE_CHARS * (method == "debate"),
    )
    if room <= 0:
        return Result(status="failed", reason="a baseline needs a model that can hold the whole paper")
    body = (passage.text for passage in context.paper.passages if context.paper.part_of(passage) != "back")
    code = Viewer(context.code).view(room, [context.paper.title, *body]).text
    if method == "debate":
        listed = _debate(context, code, paper)
    else:
        listed = models.ask(SINGLE_LM if method == "single_lm" else PROMPT_LM, code=code, paper=paper).discrepancies
    findings = [_finding(context, item, rank) for rank, item in enumerate(listed)]
    anchored = tuple(finding for finding in findings if finding.evidence)
    return Result(findings=anchored, dropped=len(findings) - len(anchored))


def _debate(context: Context, code: str, paper: str) -> list[Discrepancy]:
    turns: list[str] = []
    for speaker in _SPEAKERS:
        debate = "\n\n".join([*turns, f"You are debater {speaker}."])
        argument = context.models.ask(DEBATER, code=code, paper=paper, debate=debate)
        turns.append(f"Debater {speaker}: {argument.model_dump_json()}")
    return context.models.ask(MODERATOR, paper=paper, debate="\n\n".join(turns)).discrepancies


def _finding(context: Context, item: Discrepancy, rank: int) -> Finding:
    quote = context.anchors.find(item.quote)
    return Finding(
        check="baseline",
        rule=item.type.replace("_", "-"),
        type=item.type,
        severity="warning",
        source="model",
        observation=item.description,
        suggestion=item.fix,
        evidence=(*filter(None, [quote]), *anchored_code(context.code, item.code)),
        weight=1 / (rank + 1),
    )
