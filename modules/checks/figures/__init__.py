"""Figures and page layout."""

from paperaudit.modules.checks.base import Cap, Check, Context, Step
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

_TASK_TOKENS = 800
_ANSWER_TOKENS = 1_000


def rules(context: Context) -> Result:
    from paperaudit.modules.checks.figures.legibility import low_resolution, tiny_text
    from paperaudit.modules.checks.figures.placement import overflows, overlaps

    paper = context.paper
    return Result(findings=(*overlaps(paper), *overflows(paper), *tiny_text(paper), *low_resolution(paper)))


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.figures.viewing import view_figures

    return view_figures(context)


def _tokens(paper: Paper, _repo: Repo | None, config: Config) -> tuple[int, int]:
    from paperaudit.modules.checks.figures.selection import figure_pages, listing
    from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN, IMAGE_TOKENS

    pages = figure_pages(paper, config.screening.figure_pages)
    if not pages:
        return 0, 0
    return _TASK_TOKENS + len(listing(paper, pages)) // CHARS_PER_TOKEN + IMAGE_TOKENS * len(pages), _ANSWER_TOKENS


CHECK = Check(
    name="figures",
    level=1,
    steps=(
        Step("figures.rules", rules, needs=("pdf",)),
        Step("figures.roles", roles, needs=("pdf", "model"), tokens=_tokens),
    ),
    cap=lambda config: Cap(config.screening.errors.figures, config.screening.warnings),
    roles=("figure_reader",),
)
