"""Search for each claim, have the sources read, and keep only what they really say."""

import re
from functools import partial

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.literature.roles import literature_searcher, literature_verifier
from paperaudit.modules.checks.literature.roles.literature_verifier import Judgement
from paperaudit.modules.checks.literature.sources import Library, Source
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.anchors.squash import origins, squash
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.records.claim import Claim, Verdict
from paperaudit.modules.core.records.evidence import UrlEvidence
from paperaudit.modules.core.records.finding import Finding, Turn
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.fitting import packed, shrinking

_OPENING = 2_000
_LONGEST_ENTRY = 160
_SHORTEST_QUOTE = 20
_WEIGHTS = {"contradicted": 0.55, "prior_art_exists": 0.5}
_ADDRESS = re.compile(r"(?:\w+://|\bwww\.)\S+")


def verify_literature(context: Context) -> Result:
    claims = context.claims("literature")
    if not claims:
        return Result(notes=("No claim about other work was found.",))
    sources = _sources(context, claims)
    judgements = _judgements(context, [_case(claim, sources[claim.id]) for claim in claims if sources[claim.id]])
    verdicts, findings, dropped = [], [], 0
    for claim in claims:
        judgement = judgements.get(claim.id)
        if not sources[claim.id] or judgement is None:
            reason = "the model gave no verdict" if sources[claim.id] else "no source could be fetched"
            verdicts.append(_verdict(claim, "unchecked", reason))
            continue
        evidence = _evidence(judgement, sources[claim.id])
        if evidence is None and judgement.outcome not in ("novel", "unchecked"):
            verdicts.append(_verdict(claim, "unchecked", "the model's quote is not in the source"))
            dropped += 1
            continue
        verdicts.append(_verdict(claim, judgement.outcome, judgement.explanation, evidence))
        if evidence and judgement.outcome in _WEIGHTS:
            findings.append(_finding(claim, judgement, evidence))
    lacking = sum(not found for found in sources.values())
    return Result(
        status="partial" if lacking else "ran",
        reason=f"no source could be fetched for {lacking} of {len(claims)} claims" if lacking else None,
        findings=tuple(findings),
        verdicts=tuple(verdicts),
        dropped=dropped,
    )


def _sources(context: Context, claims: list[Claim]) -> dict[str, list[Source]]:
    role, references = literature_searcher.ROLE, dict(enumerate(context.paper.references, 1))
    entries = [f"R{n} ({one.label or one.year}) {one.text[:_LONGEST_ENTRY]}" for n, one in references.items()]
    listed = "\n".join(_stated(claim) for claim in claims)
    # The list only helps to name a cited work, so a model with little room is shown its first part.
    shown = next(iter(packed(entries, len, context.models.room(role) - len(listed))), [])
    answer = context.models.ask(role, title=context.paper.title, references="\n".join(shown), claims=listed)
    searches, library = {search.claim: search for search in answer.searches}, Library(context)

    def find(claim: Claim) -> list[Source]:
        search = searches.get(claim.id)
        query = _ADDRESS.sub("", search.query if search else claim.text)
        return library.sources(query, claim.text, references.get(search.reference or 0) if search else None)

    return dict(zip((claim.id for claim in claims), gather(partial(find, claim) for claim in claims), strict=True))


def _judgements(context: Context, cases: list[str]) -> dict[str, Judgement]:
    role, paper = literature_verifier.ROLE, _introduction(context.paper)

    def ask(room: int) -> dict[str, Judgement]:
        questions = [{"paper": paper, "claims": "\n\n".join(group)} for group in packed(cases, len, room - len(paper))]
        return {one.claim: one for answer in context.models.ask_all(role, questions) for one in answer.judgements}

    return shrinking(context.models.room(role), sum(map(len, cases)), ask)


def _introduction(paper: Paper) -> str:
    newest = max((reference.year for reference in paper.references if reference.year), default=None)
    dated = f"Its newest reference is from {newest}." if newest else "Its date is unknown."
    return f"{paper.title}\n{dated}\n{paper_text(paper)[:_OPENING]}"


def _stated(claim: Claim) -> str:
    quotes = " ".join(item.quote for item in claim.evidence if item.kind == "paper")
    return f"[{claim.id}] {claim.text} (The paper: “{quotes}”)"


def _case(claim: Claim, sources: list[Source]) -> str:
    listed = [f"source {n}: {one.title} ({one.year or 'undated'})\n{one.text}" for n, one in enumerate(sources, 1)]
    return "\n".join([_stated(claim), *listed])


def _evidence(judgement: Judgement, sources: list[Source]) -> UrlEvidence | None:
    """The source's own words, under the address that they were fetched from."""
    source, quote = dict(enumerate(sources, 1)).get(judgement.source or 0), judgement.quote or ""
    wanted = squash(quote)
    if source is None or len(wanted) < _SHORTEST_QUOTE or (at := squash(source.text).find(wanted)) < 0:
        return None
    offsets = origins(source.text)
    start, end = offsets[at], offsets[at + len(wanted) - 1] + 1
    # Whole words, so that "7.1" cannot pass for "71" or for the start of "7.15".
    found = source.text[source.text.rfind(" ", 0, start) + 1 : f"{source.text} ".find(" ", end)]
    return UrlEvidence(url=source.url, quote=" ".join(found.split())) if _numbers(found) == _numbers(quote) else None


def _numbers(text: str) -> list[str]:
    return re.findall(r"\d+(?:\.\d+)?", text)


def _verdict(claim: Claim, outcome: str, reason: str, evidence: UrlEvidence | None = None) -> Verdict:
    trace = (Turn(speaker="source", text=f"{evidence.url}: “{evidence.quote}”"),) if evidence else ()
    return Verdict(claim=claim.id, check="literature", outcome=outcome, reason=_ADDRESS.sub("", reason), trace=trace)


def _finding(claim: Claim, judgement: Judgement, evidence: UrlEvidence) -> Finding:
    return Finding(
        check="literature",
        rule=judgement.outcome,
        severity="warning",
        source="model",
        observation=_ADDRESS.sub("", judgement.explanation),
        suggestion=_ADDRESS.sub("", judgement.fix or "Compare the claim with the linked source, and reword it."),
        evidence=(*claim.evidence, evidence),
        weight=_WEIGHTS[judgement.outcome],
        claims=(claim.id,),
    )
