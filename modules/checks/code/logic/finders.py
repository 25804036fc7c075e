"""The two readings, from the paper to the code and back. Both requests begin with the same paper and code."""

from collections.abc import Sequence

import dspy

from paperaudit.modules.checks.code.logic.case import Case
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.logic.refinement import refine_claims
from paperaudit.modules.checks.code.logic.view import View, paper_queries
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.code.roles import code_claimer, code_verifier
from paperaudit.modules.checks.code.roles.citing import Lookup
from paperaudit.modules.checks.code.showing.excerpts import Excerpts
from paperaudit.modules.checks.code.showing.requests import serve, show_uses
from paperaudit.modules.checks.shared.text import paper_parts, paper_text
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.services.lm.fitting import shrinking
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

MORE_SHARE = 0.5
"""Of `code_tokens`: the further code that the second reader gets."""
_FOR_CLAIMS = 0.1
_FOR_LOOKUPS, _FOR_NAMES = 0.7, 0.1
_MOST_NAMED = 15


class Finders(dspy.Module):
    def __init__(self) -> None:
        super().__init__()
        self.verifier, self.claimer = code_verifier.ROLE, code_claimer.ROLE

    def forward(self, docket: Docket) -> dspy.Prediction:
        context, viewer = docket.context, docket.viewer
        most = context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN
        text, code = len(paper_text(context.paper)), viewer.listing.size(viewer.first_party)

        def attempt(room: int) -> None:
            docket.cases, docket.notes, docket.dropped = [], [], 0
            room = int(room * (1 - _FOR_CLAIMS))
            parts = paper_parts(context.paper, max(room - min(code, most), room * 2 // 3))
            left = room - max(map(len, parts))
            first = min(most, left if code < left else int(left / (1 + MORE_SHARE)))
            view, more = viewer.view(first, paper_queries(context.paper)), min(int(most * MORE_SHARE), left - first)
            seen = [excerpts for part in parts for excerpts in self._read(docket, part, view, more)]
            docket.notes.append(_coverage(docket, seen))
            if len(parts) > 1:
                docket.notes.append("The paper was read in parts, so nothing is reported as missing from it.")
                for case in docket.candidates:
                    if case.type == "paper_omission":
                        case.close("unchecked", "the model cannot hold the whole paper")

        room = min(context.models.room(self.verifier), context.models.room(self.claimer))
        shrinking(room, text + min(code, most), attempt)
        return dspy.Prediction(cases=docket.cases)

    def _read(self, docket: Docket, paper: str, view: View, room: int) -> list[Excerpts]:
        """Returns all the code that was shown."""
        start, code = len(docket.cases), view.text
        lookups = self._verify(docket, paper, code)
        more = Excerpts(docket.viewer.listing, room, view.excerpts)
        text = _further(docket, docket.cases[start:], lookups, more, fill=not view.whole)
        lookups = self._claim(docket, start, paper=paper, code=code, more=text)
        seen = [more]
        for _ in range(docket.context.config.of(CodeConfig).follow_ups):
            # Only new lines are worth a request. It repeats old ones too, as it lacks the first code.
            probe = Excerpts(docket.viewer.listing, room, more)
            serve(docket.viewer.index, lookups, probe, room)
            if not probe.used:
                break
            seen.append(Excerpts(docket.viewer.listing, room))
            text = _further(docket, docket.cases[start:], lookups, seen[-1], fill=False)
            lookups = self._claim(docket, start, paper=paper, code="You asked for the code in <more>.", more=text)
        if view.whole:
            for case in docket.cases[start:]:
                case.search = f"All {len(docket.viewer.first_party)} first-party files were read."
        return seen

    def _verify(self, docket: Docket, paper: str, code: str) -> list[Lookup]:
        answer = docket.ask(self.verifier, paper=paper, code=code)
        for difference in answer.differences:
            docket.add_difference(difference, "code verifier")
        for agreement in answer.agreements:
            if case := docket.add_statement(agreement, "the model's quote is not in the code"):
                docket.agree(case, "code verifier", agreement.code)
        waiting: list[Case] = []
        for item in answer.open:
            reason = f"needs the outside source: {item.outside_source}" if item.outside_source else item.reason
            waiting += filter(None, [docket.add_statement(item, reason, item.outside_source)])
        if docket.context.config.online:
            for case, claim in zip(waiting, refine_claims(docket.context, [c.claim for c in waiting]), strict=True):
                if claim != case.claim:
                    case.claim, case.explanation = claim, "completed from its source, and not yet found in the code"
        return answer.lookups

    def _claim(self, docket: Docket, start: int, **inputs: str) -> list[Lookup]:
        filtering = docket.context.config.of(CodeConfig).salience_filter
        claims = "\n".join(map(_claim_line, docket.cases[start:]))
        answer = docket.ask(self.claimer, None, **inputs, claims=claims, anchors=_anchors(docket) if filtering else "")
        for settled in answer.settled:
            if (case := docket.named(settled.claim)) and _is_open(case):
                docket.agree(case, "code claimer", settled.code)
        for item in answer.differences:
            old = docket.named(item.claim)
            case = docket.add_difference(item, "code claimer", old if old and _can_change(old) else None)
            # What the paper saw fit to state matters to it, so only its silences are filtered.
            if case and filtering and (case.type, case.impact) == ("paper_omission", "presentation"):
                case.close("unfound", f"{case.explanation} Not reported: it does not matter to this paper.")
        return answer.lookups


def _is_open(case: Case) -> bool:
    return case.match == "unchecked" or case.type == "code_omission"


def _can_change(case: Case) -> bool:
    return case.match == "matched" or _is_open(case)


def _further(docket: Docket, cases: Sequence[Case], lookups: Sequence[Lookup], more: Excerpts, fill: bool) -> str:
    """What was asked for, what the open claims point to, and then the best of the rest."""
    viewer, waiting = docket.viewer, [case for case in cases if _is_open(case)]
    outcomes = serve(viewer.index, lookups, more, more.room * _FOR_LOOKUPS)
    if fill:
        outcomes += show_uses(viewer.index, docket.searched_for(waiting), more, more.room * _FOR_NAMES)
        for unit in (unit for case in waiting for unit in viewer.index.search(case.claim.text, 2)):
            if viewer.repo.by_path[unit.path].role not in ("docs", "test"):
                more.add(unit.path, unit.line, unit.end_line)
        viewer.fill(more, paper_queries(docket.context.paper))
    return "\n".join([*outcomes, more.text()]).strip()


def _claim_line(case: Case) -> str:
    place = f" at {case.code[0].path}:{case.code[0].line}" if case.code else ""
    if case.match == "unchecked":
        return f"[{case.claim.id}] open: {case.claim.text} ({case.explanation})"
    return f"[{case.claim.id}] {case.match}{place}: {case.explanation if case.type else case.claim.text}"


def _anchors(docket: Docket) -> str:
    path = docket.context.config.of(CodeConfig).anchors or CONFIGS / "anchors.yaml"
    anchors = read_mapping(path)
    if not all(isinstance(items, list) for items in anchors.values()):
        raise InputError(f"{path}: each category needs a list of anchors, one `- item` a line.")
    return "\n".join(f"{category}: {'; '.join(map(str, items))}" for category, items in anchors.items())


def _coverage(docket: Docket, seen: Sequence[Excerpts]) -> str:
    paths = [file.path for file in docket.viewer.first_party]
    unread = [path for path in paths if not any(excerpts.has(path) for excerpts in seen)]
    if not unread:
        return f"All {len(paths)} first-party files were within the code budget."
    untouched = [path for path in unread if not any(excerpts.touches(path) for excerpts in seen)]
    named = ", ".join(untouched[:_MOST_NAMED]) + (", …" if len(untouched) > _MOST_NAMED else "")
    return (
        f"Of {len(paths)} first-party files, {len(paths) - len(unread)} were shown whole and "
        f"{len(unread) - len(untouched)} in part. {len(untouched)} were only searched{named and ': '}{named}. "
        "Raise code.code_tokens to show more."
    )
