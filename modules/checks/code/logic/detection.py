"""The model roles of the code check, in order."""

from collections.abc import Sequence

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import Case
from paperaudit.modules.checks.code.logic.drafting import draft, without_repeats
from paperaudit.modules.checks.code.logic.negotiation import negotiate
from paperaudit.modules.checks.code.logic.review import review
from paperaudit.modules.checks.code.logic.salience import code_side
from paperaudit.modules.checks.code.logic.verification import verify
from paperaudit.modules.checks.code.logic.view import View, Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.core.concurrency import both
from paperaudit.modules.core.records.claim import Negotiation
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_MOST_NAMED = 15


def detect(context: Context, rules: Result) -> Result:
    """`rules` is the settings check's result. Its table is evidence here, and its findings are reviewed too."""
    viewer, claims = Viewer(context.code), context.claims("code")
    queries = [claim.text for claim in claims] or [context.paper.title]
    view = viewer.view(context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN, queries)

    def paper_side() -> tuple[list[Case], Negotiation]:
        cases = verify(context, viewer, view, claims, rules.settings)
        return cases, negotiate(context, viewer, cases)

    (paper_cases, negotiation), (code_cases, dropped) = both(paper_side, lambda: code_side(context, view, claims))
    cases = [*paper_cases, *code_cases]
    findings, notes = _findings(context, viewer, cases, rules.findings)
    records = [case.record() for case in cases]
    return Result(
        findings=tuple(findings),
        claims=tuple(claim for claim, _ in records),
        verdicts=tuple(verdict for _, verdict in records),
        negotiation=negotiation,
        notes=(_coverage(viewer, view), *notes),
        dropped=dropped + sum(case.dropped for case in cases),
    )


def _findings(
    context: Context, viewer: Viewer, cases: Sequence[Case], by_rule: Sequence[Finding]
) -> tuple[list[Finding], list[str]]:
    drafts = {case.claim.id: draft(case, context.code) for case in cases if case.type and not case.dismissed}
    if not context.config.of(CodeConfig).sceptic:
        return without_repeats([*by_rule, *drafts.values()]), []
    reviewed = review(context, viewer, [*by_rule, *drafts.values()])
    dismissed = reviewed.dismissed
    for case in cases:
        if case.claim.id in drafts:
            case.dismissed = dismissed.get(drafts[case.claim.id], "")
    set_aside = (finding for finding in by_rule if finding in dismissed)
    notes = [f"The rule finding on {item.subject} was set aside as {dismissed[item]}" for item in set_aside]
    if reviewed.someone_elses:
        notes.append(f"This seems not to be the authors' code, so nothing is an error. {reviewed.someone_elses}")
    return reviewed.findings, notes


def _coverage(viewer: Viewer, view: View) -> str:
    total = len(viewer.first_party)
    if not view.unread:
        return f"All {total} first-party files were within the code budget."
    untouched = [path for path in view.unread if not view.excerpts.touches(path)]
    named = ", ".join(untouched[:_MOST_NAMED]) + (", …" if len(untouched) > _MOST_NAMED else "")
    return (
        f"Of {total} first-party files, {total - len(view.unread)} were shown whole and "
        f"{len(view.unread) - len(untouched)} in part. {len(untouched)} were only searched{named and ': '}{named}. "
        "Raise code.code_tokens to show more."
    )
