"""Single-LM, Prompt-LM and debate, over the same readers as the pipeline."""

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code import RULES
from paperaudit.modules.checks.code.logic.case import anchored_code
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.logic.hearing import Hearing
from paperaudit.modules.checks.code.logic.view import paper_queries, viewer_of
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles.citing import Difference
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.evaluation.roles.baselines import DEBATER, MODERATOR, PROMPT_LM, SINGLE_LM, Discrepancy
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_SPEAKERS = ("A", "B", "A")
_DEBATE_CHARS = 40_000


def run_baseline(context: Context) -> Result:
    method, models = context.config.of(CodeConfig).baseline, context.models
    paper = paper_text(context.paper)
    room = min(
        context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN,
        models.room(SINGLE_LM) - len(paper) - _DEBATE_CHARS * (method == "debate"),
    )
    if room <= 0:
        return Result(status="failed", reason="a baseline needs a model that can hold the whole paper")
    view = viewer_of(context.code).view(room, paper_queries(context.paper))
    code = view.text
    if method == "debate":
        listed = _debate(context, code, paper)
    else:
        listed = models.ask(PROMPT_LM if method == "prompt_lm" else SINGLE_LM, code=code, paper=paper).discrepancies
    if method == "single_lm_hearing":
        return _heard(context, listed, view.whole)
    findings = [_finding(context, item, rank) for rank, item in enumerate(listed)]
    anchored = tuple(finding for finding in findings if finding.evidence)
    return Result(findings=anchored, dropped=len(findings) - len(anchored))


def _heard(context: Context, listed: list[Discrepancy], whole: bool) -> Result:
    """The one request's list in place of the finders'. It names nothing to search for, so its words are."""
    docket = Docket(context)
    for item in listed:
        fields = {"observation": item.description, "category": "algorithm", "impact": "reimplementation", "names": []}
        if case := docket.add_difference(Difference.model_validate(item.model_dump() | fields), "single request"):
            case.search = "All first-party files were read." if whole else "The repository was searched for its words."
    result: Result = Hearing()(docket=docket, rules=context.results[RULES]).result
    return result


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
        impact="reimplementation",
        weight=1 / (rank + 1),
    )
