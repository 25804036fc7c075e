"""The paper's claims, each tied to its quote."""

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.lm.fitting import shrinking
from paperaudit.modules.records.claim import Claim
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles.paper_claimer import ROLE, PaperClaims
from paperaudit.modules.roles.text import paper_parts, paper_text


def extract_claims(context: Context) -> Result:
    def ask(room: int) -> list[PaperClaims]:
        return context.models.ask_all(ROLE, [{"paper": part} for part in paper_parts(context.paper, room)])

    answers = shrinking(context.models.room(ROLE), len(paper_text(context.paper)), ask)
    stated = [item for answer in answers for item in answer.claims if item.tags]
    anchored = [(item, quote) for item in stated if (quote := context.anchors.find(item.quote))]
    claims = [
        Claim(
            id=f"p{number}",
            origin="paper",
            text=item.text,
            category=item.category,
            tags=tuple(dict.fromkeys(item.tags)),
            central=item.central,
            outside_source=item.outside_source or None,
            evidence=(quote,),
        )
        for number, (item, quote) in enumerate(anchored, 1)
    ]
    if context.config.online:
        from paperaudit.modules.dude.refinement import refine_claims

        claims = refine_claims(context, claims)
    return Result(claims=tuple(claims), dropped=len(stated) - len(anchored))
