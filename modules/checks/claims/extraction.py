"""The paper's claims, each tied to its quote."""

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.claims.roles.paper_claimer import ROLE, PaperClaims
from paperaudit.modules.checks.registry import check_named, shipped_checks
from paperaudit.modules.checks.shared.text import paper_parts, paper_text
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.fitting import shrinking


def extract_claims(context: Context) -> Result:
    # Every shipped check has its say, selected or not, so that one stored answer serves any selection.
    checks = {**shipped_checks(), **{name: check_named(name) for name in context.config.checks}}
    wanted = {name: check.claims for name, check in checks.items() if check.claims}
    tags = "\n".join(f"- {name}: {brief}" for name, brief in wanted.items())

    def ask(room: int) -> list[PaperClaims]:
        parts = paper_parts(context.paper, room)
        return context.models.ask_all(ROLE, [{"paper": part, "tags": tags} for part in parts])

    answers = shrinking(context.models.room(ROLE) - len(tags), len(paper_text(context.paper)), ask)
    stated = [item for answer in answers for item in answer.claims if wanted.keys() & item.tags]
    anchored = [(item, quote) for item in stated if (quote := context.anchors.find(item.quote))]
    claims = [
        Claim(
            id=f"p{number}",
            origin="paper",
            text=item.text,
            tags=tuple(dict.fromkeys(tag for tag in item.tags if tag in wanted)),
            central=item.central,
            evidence=(quote,),
        )
        for number, (item, quote) in enumerate(anchored, 1)
    ]
    return Result(claims=tuple(claims), dropped=len(stated) - len(anchored))
