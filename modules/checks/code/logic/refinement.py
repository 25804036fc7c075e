"""Claims that defer to outside work, completed from the web."""

from contextlib import suppress
from functools import partial

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.roles.claim_refiner import ROLE
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.evidence import UrlEvidence
from paperaudit.modules.services.lookup.web import Web

_MOST_CLAIMS = 5
_MOST_PAGES = 2
_PIECE_CHARS = 1_000
_PIECES_A_PAGE = 8


def refine_claims(context: Context, claims: list[Claim]) -> list[Claim]:
    """A claim whose source cannot be had stays marked as needing it."""
    web = Web(context.config, context.shared)
    chosen = [claim for claim in claims if claim.outside_source][:_MOST_CLAIMS]
    refined = {claim.id: claim for claim in gather(partial(_refine, context, web, claim) for claim in chosen)}
    return [refined.get(claim.id, claim) for claim in claims]


def _refine(context: Context, web: Web, claim: Claim) -> Claim:
    pages = _pages(web, claim.outside_source or "")
    if not pages:
        return claim
    about = f"{claim.text}\nIt defers to: {claim.outside_source}"
    sources = "\n\n".join(f"[{number}] {_relevant(text, about)}" for number, (_, text) in enumerate(pages))
    answer = context.models.ask(ROLE, sources=sources, claim=about)
    if answer.source is None or answer.source not in range(len(pages)):
        return claim
    url, text = pages[answer.source]
    if not squash(answer.quote) or squash(answer.quote) not in squash(text):
        return claim
    evidence = (*claim.evidence, UrlEvidence(url=url, quote=answer.quote))
    return claim.model_copy(update={"text": answer.text, "evidence": evidence, "outside_source": None})


def _pages(web: Web, query: str) -> list[tuple[str, str]]:
    pages = []
    with suppress(UnavailableError):
        for hit in web.search(query)[:_MOST_PAGES]:
            with suppress(UnavailableError):
                pages.append((hit.url, web.fetch(hit.url)))
    return pages


def _relevant(text: str, claim: str) -> str:
    """The page's opening, which names the work, and the pieces that share most words with the claim."""
    words = set(claim.lower().split())
    pieces = [text[start : start + _PIECE_CHARS] for start in range(0, len(text), _PIECE_CHARS)]
    ranked = sorted(range(len(pieces)), key=lambda n: (n > 0, -len(words.intersection(pieces[n].lower().split()))))
    return " … ".join(pieces[n] for n in sorted(ranked[:_PIECES_A_PAGE]))
