"""One request that holds the paper, or one for each part of a paper that is too long."""

from collections.abc import Iterable

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.lm.fitting import shrinking
from paperaudit.modules.lm.role import A, Role
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles.text import paper_parts, paper_text
from paperaudit.modules.screening.capping import capped
from paperaudit.modules.screening.repeats import repeats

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


def result_of(context: Context, check: str, anchored: Iterable[Finding | None]) -> Result:
    """A role's findings, less what the rules or an earlier item said. None stands for a quote that was not found."""
    candidates = list(anchored)
    known = [finding for result in context.results.values() for finding in result.findings]
    known = [finding for finding in known if finding.check in context.config.checks]
    fresh: list[Finding] = []
    for finding in filter(None, candidates):
        if not any(repeats(finding, other) for other in (*known, *fresh)):
            fresh.append(finding)
    caps = context.config.screening
    result = capped(fresh, getattr(caps.errors, check), caps.warnings)
    return result.model_copy(update={"dropped": candidates.count(None)})
