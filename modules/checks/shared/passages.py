"""As much of the paper as a request has room for."""

from collections.abc import Iterable

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.records.evidence import Evidence, PaperEvidence

_NEIGHBOURS = (6, 2)


def whole_or_cited(context: Context, evidence: Iterable[Evidence], room: int) -> str:
    whole = paper_text(context.paper)
    return whole if len(whole) <= room else cited_sections(context, evidence, room)


def cited_sections(context: Context, evidence: Iterable[Evidence], room: int) -> str:
    """The sections that hold these quotes; failing that their neighbourhoods, or just their own passages."""
    passages = context.paper.passages
    found = (context.anchors.passage_of(item) for item in evidence if isinstance(item, PaperEvidence))
    cited = {index for index in found if index is not None}
    text = paper_text(context.paper, sections={passages[index].section for index in cited})
    for reach in (*_NEIGHBOURS, 0):
        if len(text) > room:
            near = {index + step for index in cited for step in range(-reach, reach + 1)}
            sections = {passages[index].section for index in cited}
            near |= {n for n, item in enumerate(passages) if item.kind == "heading" and item.section in sections}
            text = "\n".join(
                passage.text if index - 1 in near else f"… {passage.text}"
                for index, passage in enumerate(passages)
                if index in near
            )
    return text
