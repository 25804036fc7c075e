"""The two sides work through a checklist until the paper's side accepts every verdict, or the rounds run out."""

from collections.abc import Sequence

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import Case
from paperaudit.modules.checks.code.logic.excerpts import Excerpts
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles import code_negotiator, paper_negotiator
from paperaudit.modules.checks.shared.passages import cited_sections
from paperaudit.modules.core.records.claim import Negotiation
from paperaudit.modules.core.records.finding import Turn
from paperaudit.modules.services.lm.fitting import ask_in_groups

_CODE_A_CLAIM = 6_000
_HITS_A_CLAIM = 2


def negotiate(context: Context, viewer: Viewer, cases: Sequence[Case]) -> Negotiation:
    """A round is an objection and the code side's answer. The paper's side hears the last answer too."""
    most = context.config.of(CodeConfig).rounds
    if most == 0:
        return Negotiation(rounds=0, stop_reason="switched_off")
    invalid = _hear_paper(context, [case for case in cases if case.match != "unchecked"])
    rounds = 1
    while invalid:
        _hear_code(context, viewer, invalid)
        invalid = _hear_paper(context, [case for case in invalid if case.match != "unchecked"])
        if not invalid or rounds == most:
            break
        rounds += 1
    for case in invalid:
        case.disputed = True
    stop = "round_limit" if invalid else "all_valid"
    return Negotiation(rounds=rounds, stop_reason=stop, disputed=tuple(case.claim.id for case in invalid))


def _hear_paper(context: Context, cases: Sequence[Case]) -> list[Case]:
    """The cases that stay invalid: those objected to, and differences that were not expressly accepted."""

    def inputs(group: Sequence[Case], room: int) -> dict[str, str]:
        paper = cited_sections(context, [item for case in group for item in case.paper], room)
        return {"paper": paper, "verdicts": _listed(group)}

    answers = ask_in_groups(context.models, paper_negotiator.ROLE, cases, Case.text, inputs)
    accepted = {name for answer in answers for name in answer.accepted}
    objections = {item.claim: item for answer in answers for item in answer.objections}
    invalid = []
    for case in cases:
        if objection := objections.get(case.claim.id):
            case.trace.append(Turn(speaker="paper negotiator", text=objection.reason))
            if quote := context.anchors.find(objection.quote):
                case.claim = case.claim.model_copy(update={"text": objection.sharpened})
                case.paper = list(dict.fromkeys([*case.paper, quote]))
            else:
                case.dropped += 1
            invalid.append(case)
        elif case.type and case.claim.id not in accepted:
            invalid.append(case)
    return invalid


def _hear_code(context: Context, viewer: Viewer, cases: Sequence[Case]) -> None:
    def inputs(group: Sequence[Case], room: int) -> dict[str, str]:
        excerpts = Excerpts(viewer.repo, min(room, _CODE_A_CLAIM * (len(group) + 1)))
        viewer.add_cited(excerpts, [item for case in group for item in case.code])
        viewer.add_hits(excerpts, viewer.hits([case.claim.text for case in group], _HITS_A_CLAIM), room)
        return {"code": excerpts.text(), "verdicts": _listed(group)}

    answers = ask_in_groups(context.models, code_negotiator.ROLE, cases, Case.text, inputs)
    checks = {check.claim: check.assessment for answer in answers for check in answer.checks}
    for case in cases:
        if assessment := checks.get(case.claim.id):
            searched = case.match == "unfound"
            case.assess("code negotiator", assessment, context.code)
            if case.match == "unfound" and not searched:
                case.give_up("as restated, it is not in the excerpts, and the rest was not searched for it")


def _listed(cases: Sequence[Case]) -> str:
    return "\n\n".join(case.text() for case in cases)
