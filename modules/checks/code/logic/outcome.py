"""What the rulings make of the cases: findings, an appendix, and a recorded state for every claim."""

from collections.abc import Sequence
from dataclasses import dataclass

from paperaudit.modules.checks.code.logic.case import Case
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.logic.drafting import WEIGHTS, draft, joined, without_repeats
from paperaudit.modules.checks.code.roles.adjudicator import Ruling
from paperaudit.modules.core.records.claim import Negotiation, SettingRow
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result

_LIKELY = 0.85


@dataclass(frozen=True, eq=False)
class Ruled:
    cases: list[Case]
    ruling: Ruling
    someone_elses: str | None
    """What shows that the code is not the authors'."""

    @property
    def defended(self) -> bool:
        return any(case.defence for case in self.cases)

    @property
    def dismissed(self) -> bool:
        """A pair of values that no rule or role has called a conflict needs no refuting."""
        accused = any(case.match != "unchecked" for case in self.cases)
        return self.ruling.verdict == "unproven" or (
            self.ruling.verdict == "refuted" and (self.defended or not accused)
        )

    @property
    def disputed(self) -> bool:
        return not self.dismissed and (self.defended or self.ruling.verdict == "refuted" or bool(self.ruling.lookups))


def conclude(docket: Docket, rulings: Sequence[Ruled], negotiation: Negotiation) -> Result:
    for case in docket.candidates:
        if case.type == "code_omission" and not case.search:
            case.close("unchecked", "not in the code that was shown, and the rest was not searched for it")
    foreign = next((item.someone_elses for item in rulings if item.someone_elses), None)
    heard = {case for item in rulings for case in item.cases}
    found = [finding for item in rulings if (finding := _apply(docket, item, bool(foreign)))]
    unheard = [case for case in docket.candidates if case not in heard and case.match != "unchecked"]
    for case in unheard:
        case.impact = "presentation" if case.defence else case.impact
    found += without_repeats([draft(case, rank) for rank, case in enumerate(unheard)])
    if foreign:
        docket.notes.append(f"This seems not to be the authors' code, so nothing is an error. {foreign}")
    records = [case.record() for case in docket.cases]
    return Result(
        findings=tuple(finding for finding in found if finding.impact != "presentation"),
        appendix=tuple(finding for finding in found if finding.impact == "presentation"),
        claims=tuple(claim for claim, _ in records),
        verdicts=tuple(verdict for _, verdict in records),
        settings=tuple(_as_heard(row, docket.cases) for row in docket.settings),
        negotiation=negotiation,
        notes=tuple(docket.notes),
        dropped=docket.dropped,
    )


def _as_heard(row: SettingRow, cases: Sequence[Case]) -> SettingRow:
    """A refuted row no longer sets a value against the paper's."""
    about = (case for case in cases if case.setting == row.name and row.paper in case.paper)
    if row.match == "matched" or (case := next(about, None)) is None:
        return row
    if case.match == "mismatch":
        return row.model_copy(update={"match": "mismatch", "reason": ""})
    used = "" if case.match == "matched" else row.used
    return row.model_copy(update={"match": "unchecked", "used": used, "reason": case.explanation})


def _apply(docket: Docket, ruled: Ruled, foreign: bool) -> Finding | None:
    ruling, cases = ruled.ruling, [case for case in ruled.cases if case.type]
    if ruled.dismissed or not cases:
        why = f"{ruling.verdict}. {ruling.reason}"
        for case in cases:
            if case.by_rule:
                docket.notes.append(f"The rule finding on {case.by_rule.subject} was set aside as {why}")
            cleared = ruling.verdict == "refuted" and case.match != "unchecked"
            case.close("matched" if cleared else "unchecked", f"{case.explanation} Not reported: {why}")
        return None
    for case in cases:
        case.match = "mismatch" if case.match == "unchecked" else case.match
    finding = joined([draft(case) for case in cases])
    # A refutation without a quote does not clear a candidate, but nobody is accused over it.
    impact = "presentation" if ruling.verdict == "refuted" else ruling.impact
    impact = "reimplementation" if foreign and impact == "results" else impact
    certain = ruling.verdict == "certain"
    sure = certain and not (ruled.disputed or ruling.default_only or foreign) and impact != "presentation"
    low, high = WEIGHTS[impact]
    share = min(max(ruling.priority, 0), 100) / 100 * (1 if certain else _LIKELY)
    return finding.model_copy(
        update={
            "severity": "error" if sure and _provable(docket, cases[0], impact == "results") else "warning",
            "impact": impact,
            "weight": round(low + (high - low) * share, 3),
            "observation": ruling.observation or cases[0].explanation,
            "suggestion": ruling.fix or cases[0].fix or finding.suggestion,
        }
    )


def _provable(docket: Docket, case: Case, central: bool) -> bool:
    """A conflict in code that experiments run, or a main part that is absent. A silence is never an error."""
    if case.type == "code_omission":
        return central
    roles = (docket.context.code.by_path[item.path].role for item in case.code if item.role is None)
    return case.type == "conflict" and any(role in ("experiment", "config") for role in roles)
