"""What the roles of the hearing are shown about some candidates."""

from collections.abc import Sequence

from paperaudit.modules.checks.code.logic.case import Case, evidence_text
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.roles.citing import Lookup
from paperaudit.modules.checks.code.showing.excerpts import Excerpts
from paperaudit.modules.checks.code.showing.requests import serve, show_uses
from paperaudit.modules.checks.shared.passages import cited_sections
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence

_OPENING = 1_500
_MOST_PASSAGES = 6
# Shares of the room.
_CITED, _LOOKUPS, _USES, _MAP = 0.55, 0.6, 0.55, 0.03


def cited_by(cases: Sequence[Case]) -> list[Evidence]:
    return [item for case in cases for item in (*case.evidence, *case.defence)]


def case_text(case: Case) -> str:
    turns = (f"{turn.speaker}: {turn.text}" for turn in case.trace if turn.speaker in ("settings rule", "defence"))
    parts = [
        f"[{case.claim.id}] {case.type}: {case.explanation}",
        evidence_text(case.evidence, code_quotes=False),
        case.search if case.type == "code_omission" else "",
        *turns,
    ]
    return "\n".join(filter(None, parts))


def code_for(docket: Docket, cases: Sequence[Case], lookups: Sequence[Lookup], room: int) -> str:
    """The disputed functions, what was asked for, the callers and flags of those functions, and the README."""
    viewer, cited = docket.viewer, cited_by(cases)
    excerpts = Excerpts(viewer.listing, int(room * (1 - _MAP)))
    viewer.add_cited(excerpts, cited, room * _CITED)
    outcomes = serve(viewer.index, lookups, excerpts, (excerpts.room - excerpts.used) * _LOOKUPS)
    units = (viewer.index.unit_at(item.path, item.line) for item in cited if isinstance(item, CodeEvidence))
    callers = [f"{unit.name.partition('.')[0]}(" for unit in units if unit and unit.name]
    left = (excerpts.room - excerpts.used) * _USES
    outcomes += show_uses(viewer.index, docket.searched_for(cases), excerpts, left * 2 / 3)
    show_uses(viewer.index, callers, excerpts, left / 3)
    view = viewer.completed(excerpts, [case.explanation for case in cases], int(room * _MAP))
    return "\n".join([view.text, "", *outcomes]).strip()


def paper_for(docket: Docket, cases: Sequence[Case], lookups: Sequence[Lookup], room: int) -> str:
    """The whole paper if it fits; otherwise its opening, and the places that were cited or searched for."""
    context, whole = docket.context, paper_text(docket.context.paper)
    if len(whole) <= room:
        return whole
    cited = cited_by(cases)
    for phrase in (item.argument.casefold().strip() for item in lookups if item.tool == "paper"):
        found = [index for index, passage in enumerate(context.paper.passages) if phrase in passage.text.casefold()]
        cited += map(context.anchors.cite, found[:_MOST_PASSAGES])
    return f"{whole[:_OPENING]} …\n\nExcerpts from the rest:\n{cited_sections(context, cited, room - _OPENING)}"
