"""The negotiation: a defence answers each candidate, and an adjudicator rules, again if it needs to see more."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import dspy

from paperaudit.modules.checks.code.logic.case import Case, anchored_code, evidence_text
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.logic.exhibits import case_text, cited_by, code_for, paper_for
from paperaudit.modules.checks.code.logic.outcome import Ruled, conclude
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles import adjudicator, defender
from paperaudit.modules.checks.code.roles.citing import Lookup
from paperaudit.modules.checks.code.roles.defender import Defence
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.records.claim import Negotiation
from paperaudit.modules.core.records.evidence import Evidence
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.fitting import packed, shrinking
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN
from paperaudit.modules.services.lm.role import A, Role

CODE_SHARE, LEAST_CODE = 0.3, 28_000
"""A request of the hearing shows this share of the code that a finder saw, and at least so many characters."""
CITED_PAPER = 16_000
_NEEDS_CODE, _NEEDS_PAPER = ("overridden", "not_run", "implemented"), ("stated_elsewhere", "harmless")
_MOST_A_REQUEST = 50


class Hearing(dspy.Module):
    def __init__(self) -> None:
        super().__init__()
        self.defender, self.adjudicator = defender.ROLE, adjudicator.ROLE

    def forward(self, docket: Docket, rules: Result) -> dspy.Prediction:
        """`rules` is the settings check's result. Returns the `result` of the whole docket."""
        most = docket.context.config.of(CodeConfig).rounds
        docket.add_settings(rules, unconfirmed=most > 0)
        if most == 0:
            return dspy.Prediction(result=conclude(docket, [], Negotiation(rounds=0, stop_reason="switched_off")))
        heard = docket.candidates
        objections, lookups = self._defend(docket, heard)
        final, rounds = self._rule(docket, heard, lookups, whole_paper=False), int(bool(heard))
        while rounds < most and (again := [item for item in final if item.ruling.lookups]):
            lookups = [lookup for item in again for lookup in item.ruling.lookups]
            newer = self._rule(docket, [case for item in again for case in item.cases], lookups, whole_paper=True)
            ruled = {case for item in newer for case in item.cases}
            older = (replace(item, cases=[case for case in item.cases if case not in ruled]) for item in final)
            final, rounds = [*(item for item in older if item.cases), *newer], rounds + 1
        disputed = [case.claim.id for item in final if item.disputed for case in item.cases]
        negotiation = Negotiation(
            rounds=rounds,
            stop_reason="round_limit" if any(item.ruling.lookups for item in final) else "all_valid",
            disputed=tuple(disputed),
            candidates=len(heard),
            objections=len({*objections, *(case for case in heard if case.defence)}),
            anchored=sum(bool(case.defence) for case in heard),
            changed=sum(len(item.cases) for item in final if item.dismissed),
        )
        return dspy.Prediction(result=conclude(docket, final, negotiation))

    def _defend(self, docket: Docket, cases: Sequence[Case]) -> tuple[list[Case], list[Lookup]]:
        """Returns the cases that were objected to, and what the defence wants looked up."""
        objected, lookups = [], []
        for group, answer in _ask(docket, self.defender, cases, [], lambda room: room):
            pleas = {plea.candidate: plea for plea in answer.pleas}
            for case in group:
                if (plea := pleas.get(case.claim.id)) and plea.ground != "none":
                    objected.append(case)
                    _enter(docket, case, plea)
            lookups += answer.lookups
        return objected, lookups

    def _rule(self, docket: Docket, cases: Sequence[Case], lookups: Sequence[Lookup], whole_paper: bool) -> list[Ruled]:
        ruled = []
        answers = _ask(docket, self.adjudicator, cases, lookups, lambda n: n if whole_paper else min(n, CITED_PAPER))
        for group, answer in answers:
            waiting = {case.claim.id: case for case in group}
            for ruling in answer.rulings:
                if joined := [waiting.pop(name) for name in dict.fromkeys(ruling.ids) if name in waiting]:
                    if ruling.defence and ruling.defence.ground != "none":
                        _enter(docket, joined[0], ruling.defence)
                    for case in joined:
                        case.say("adjudicator", f"{ruling.verdict}: {ruling.reason}")
                    ruled.append(Ruled(joined, ruling, answer.someone_elses))
        return ruled


def _ask(
    docket: Docket, role: Role[A], cases: Sequence[Case], lookups: Sequence[Lookup], for_paper: Callable[[int], int]
) -> list[tuple[list[Case], A]]:
    """As few requests as fit. When one overflows even so, all are asked again with half the room."""
    viewer, settings = docket.viewer, docket.context.config.of(CodeConfig)
    read = min(viewer.listing.size(viewer.first_party), settings.code_tokens * CHARS_PER_TOKEN)
    wanted, whole = max(int(read * CODE_SHARE), LEAST_CODE), docket.context.models.room(role)

    def ask(group: list[Case], room: int) -> A:
        code = code_for(docket, group, lookups, min(wanted, room // 3))
        listed = "\n\n".join(map(case_text, group))
        paper = paper_for(docket, group, lookups, for_paper(room - len(code) - len(listed)))
        return docket.ask(role, cited_by(group), paper=paper, code=code, candidates=listed)

    def attempt(room: int) -> list[tuple[list[Case], A]]:
        groups = packed(cases, lambda case: max(len(case_text(case)), room // 3 // _MOST_A_REQUEST), room // 3)
        return list(zip(groups, gather(partial(ask, group, room) for group in groups), strict=True))

    return shrinking(whole, wanted * 3, attempt)


def _enter(docket: Docket, case: Case, defence: Defence) -> None:
    """A defence counts only with a quote of the kind that its ground needs."""
    quote = docket.context.anchors.find(defence.quote) if defence.quote else None
    code = anchored_code(docket.context.code, defence.code)
    quotes: list[Evidence] = [*filter(None, [quote]), *code]
    text = f"{defence.ground.replace('_', ' ')}: {defence.argument}"
    if code if defence.ground in _NEEDS_CODE else quote if defence.ground in _NEEDS_PAPER else quotes:
        case.defence += quotes
        case.say("defence", f"{text}\n{evidence_text(quotes)}")
    else:
        case.say("defence, without a checked quote", text)
