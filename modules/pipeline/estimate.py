"""A dry run: what the roles would use, with nothing sent."""

from collections.abc import Collection

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.audit import Usage
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.step import unmet_needs
from paperaudit.modules.services.lm.choice import choose
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_TASK_TOKENS = 1_500
_ANSWER_TOKENS = 2_500


def estimate_steps(request: Request, paper: Paper, repo: Repo | None) -> dict[str, Usage]:
    """Stored answers are not subtracted, and all steps are priced at the main model's rate."""
    config = request.config
    context = Context(paper, config, PaperAnchors(paper), repo, out=request.out)
    one_request = len(paper_text(paper)) // CHARS_PER_TOKEN + _TASK_TOKENS, _ANSWER_TOKENS
    usage = {}
    for step in steps_for(config.checks):
        if unmet_needs(step, context) == ["model"]:
            tokens = step.tokens(paper, repo, config) if step.tokens else one_request
            cost = choose(config.model).cost(*tokens) if config.model.name else None
            usage[step.name] = Usage(input_tokens=tokens[0], output_tokens=tokens[1], cost=cost)
    return usage


def estimate(request: Request, paper: Paper, repo: Repo | None) -> Usage:
    return total_of(estimate_steps(request, paper, repo).values())


def total_of(steps: Collection[Usage]) -> Usage:
    costs = [step.cost for step in steps if step.cost is not None]
    return Usage(
        input_tokens=sum(step.input_tokens for step in steps),
        output_tokens=sum(step.output_tokens for step in steps),
        cost=sum(costs) if costs else None,
    )
