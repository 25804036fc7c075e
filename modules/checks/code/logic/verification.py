"""The paper's claims against the code, with follow-ups where only part of the code could be shown."""

from collections.abc import Sequence
from functools import partial

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import Case
from paperaudit.modules.checks.code.logic.excerpts import Excerpts
from paperaudit.modules.checks.code.logic.requests import MOST_REQUESTS, serve
from paperaudit.modules.checks.code.logic.view import View, Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles.code_verifier import ROLE, CodeRequest, Verification
from paperaudit.modules.checks.shared.passages import cited_sections, whole_or_cited
from paperaudit.modules.checks.shared.text import claims_text, paper_text
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.records.claim import Claim, SettingRow
from paperaudit.modules.services.lm.fitting import packed, shrinking
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

# Shares of a request's room.
_CLAIMS, _SETTINGS, _LEAST_PAPER = 1 / 12, 1 / 20, 1 / 4
FOLLOW_UP_SHARE = 0.3
_HITS_FOR_UNFOUND = 3


def verify(
    context: Context, viewer: Viewer, view: View, claims: Sequence[Claim], settings: Sequence[SettingRow]
) -> list[Case]:
    def attempt(room: int) -> list[Case]:
        groups = packed(claims, lambda claim: len(claim.text), int(room * _CLAIMS))
        done = gather(partial(_verify_group, context, viewer, view, group, settings, room) for group in groups)
        return [case for cases in done for case in cases]

    size = len(view.text) + len(paper_text(context.paper)) + len(claims_text(claims))
    cases = shrinking(context.models.room(ROLE), size, attempt)
    for case in cases:
        if case.match == "unfound" and not case.search:
            case.give_up("not in the code that was shown, and the rest was not searched for it")
        elif case.claim.outside_source and case.match in ("partial", "unfound", "unchecked"):
            case.give_up(f"needs the outside source: {case.claim.outside_source}")
    return cases


def _verify_group(
    context: Context, viewer: Viewer, view: View, claims: Sequence[Claim], rows: Sequence[SettingRow], room: int
) -> list[Case]:
    listed, table = claims_text(claims), _settings_text(rows, int(room * _SETTINGS))
    left = room - len(listed) - len(table)
    cited = [item for claim in claims for item in claim.evidence]
    paper = whole_or_cited(context, cited, max(left - len(view.text), int(room * _LEAST_PAPER)))
    if len(view.text) > left - len(paper):
        view = viewer.view(left - len(paper), [claim.text for claim in claims])
    cases = {claim.id: Case.of(claim) for claim in claims}
    answer = context.models.ask(ROLE, code=view.text, paper=paper, settings=table, claims=listed)
    _take(context, cases, answer)
    if not view.unread:
        for case in cases.values():
            case.search = f"All {len(viewer.first_party)} first-party files were read."
        return list(cases.values())
    for _ in range(context.config.of(CodeConfig).follow_ups):
        requests = [request for request in answer.requests if cases.keys() & request.claims][:MOST_REQUESTS]
        if not requests:
            break
        answer = _follow_up(context, viewer, cases, requests, room)
    return list(cases.values())


def _follow_up(
    context: Context, viewer: Viewer, cases: dict[str, Case], requests: Sequence[CodeRequest], room: int
) -> Verification:
    named = {name for request in requests for name in request.claims}
    waiting = [case for name, case in cases.items() if name in named]
    size = int(min(context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN * FOLLOW_UP_SHARE, room / 2))
    excerpts = Excerpts(viewer.repo, size)
    outcomes = serve(viewer, requests, excerpts, size * 0.75)
    viewer.add_cited(excerpts, [item for case in waiting for item in case.code])
    unfound = [case.claim.text for case in waiting if case.match == "unfound"]
    viewer.add_hits(excerpts, viewer.hits(unfound, _HITS_FOR_UNFOUND), size)
    preface = "You asked for more code. Each claim has your first verdict; keep it unless this changes it."
    answer = context.models.ask(
        ROLE,
        code="\n".join([preface, *outcomes, "", excerpts.text()]),
        paper=cited_sections(context, [item for case in waiting for item in case.paper], size // 3),
        settings="",
        claims="\n\n".join(case.text() for case in waiting),
    )
    _take(context, cases, answer)
    for case in waiting:
        terms = [f"`{item.argument}`" for item in requests if item.tool == "grep" and case.claim.id in item.claims]
        if terms:
            case.search = f"All {len(viewer.first_party)} first-party files were searched for {', '.join(terms)}."
    return answer


def _take(context: Context, cases: dict[str, Case], answer: Verification) -> None:
    first = next(iter(cases))
    for check in answer.checks:
        if case := cases.get(check.claim):
            case.assess("code verifier", check.assessment, context.code)
    for missed in answer.missed:
        if quote := context.anchors.find(missed.quote):
            name = f"{first}m{len(cases)}"
            claim = Claim(
                id=name, origin="paper", text=missed.text, category=missed.category, tags=("code",), evidence=(quote,)
            )
            cases[name] = Case.of(claim)
            cases[name].assess("code verifier", missed.assessment, context.code)
        else:
            cases[first].dropped += 1


def _settings_text(rows: Sequence[SettingRow], room: int) -> str:
    """Conflicts first. The table is a hint, so what does not fit is left out."""
    lines = []
    for row in sorted((row for row in rows if row.code), key=lambda row: row.match != "mismatch"):
        scope = f" ({row.scope})" if row.scope else ""
        place = f"{row.code[0].path}:{row.code[0].line}"
        lines.append(f"{row.name}{scope}: stated {row.stated}, used {row.used} at {place}: {row.match}")
    return "\n".join(next(iter(packed(dict.fromkeys(lines), len, min(room, 6_000))), []))
