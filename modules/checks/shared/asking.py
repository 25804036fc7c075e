"""One request that holds the paper, or one for each part of a paper that is too long."""

from collections.abc import Iterable

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.shared.text import paper_parts, paper_text
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.fitting import shrinking
from paperaudit.modules.services.lm.role import A, Role

_LEAST_ROOM = 1_000


def ask_about_paper(context: Context, role: Role[A], **inputs: str) -> list[A]:
    def ask(room: int) -> list[A]:
        parts = paper_parts(context.paper, room)
        scopes = [f"Part {number} of {len(parts)}." for number in range(1, len(parts) + 1)]
        scopes = scopes if len(parts) > 1 else ["The whole paper."]
        questions = [{"paper": part, "scope": scope, **inputs} for part, scope in zip(parts, scopes, strict=True)]
        return context.models.ask_all(role, questions)

    room = max(context.models.room(role) - sum(map(len, inputs.values())), _LEAST_ROOM)
    return shrinking(room, len(paper_text(context.paper)), ask)


def result_of(anchored: Iterable[Finding | None]) -> Result:
    """A role's findings. None stands for a quote that was not found."""
    candidates = list(anchored)
    return Result(findings=tuple(filter(None, candidates)), dropped=candidates.count(None))
