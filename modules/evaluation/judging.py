"""Findings judged against the known discrepancies, and the rest against the paper and the code.

All methods' findings go to the judge together, in an order set by their content, with no type or severity.
"""

from collections.abc import Mapping, Sequence

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import evidence_text
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.shared.passages import whole_or_cited
from paperaudit.modules.core.errors import ModelError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.evaluation.records import Grade, Graded, Known, Sought
from paperaudit.modules.evaluation.roles import match_judge, validity_judge
from paperaudit.modules.services.lm.fitting import ask_in_groups
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

_CODE_BUDGETS = 2
Entry = tuple[str, Finding]
"""A finding under the name that the judge knows it by."""


def judge(
    context: Context, known: Sequence[Known], reported: Mapping[str, Sequence[Finding]]
) -> dict[str, tuple[list[Graded], list[Sought]]]:
    """By method: its findings with their grades, and what became of each known discrepancy."""
    pooled = {_text(finding): finding for findings in reported.values() for finding in findings}
    names = {text: f"f{number}" for number, text in enumerate(sorted(pooled, key=digest), 1)}
    entries = [(name, pooled[text]) for text, name in names.items()]
    matches = _matches(context, known, entries)
    grades: dict[str, tuple[Grade, str]] = {
        name: ("matched", reason) for found, reason in matches for name in sorted(found)
    }
    grades |= _validity(context, [entry for entry in entries if entry[0] not in grades])
    judged = {}
    for method, findings in reported.items():
        ranked = {rank: names[_text(finding)] for rank, finding in enumerate(findings, 1)}
        graded = [_graded(findings[rank - 1], rank, *grades[name]) for rank, name in ranked.items()]
        sought = [
            Sought(id=item.id, type=item.type, rank=next((r for r in ranked if ranked[r] in found), None), reason=why)
            for item, (found, why) in zip(known, matches, strict=True)
        ]
        judged[method] = graded, sought
    return judged


def _matches(context: Context, known: Sequence[Known], entries: Sequence[Entry]) -> list[tuple[set[str], str]]:
    references = {f"r{number}": item.description for number, item in enumerate(known, 1)}
    listed = "\n\n".join(f"[{name}] {description}" for name, description in references.items())
    answers = ask_in_groups(
        context.models,
        match_judge.ROLE,
        entries,
        _entry_text,
        lambda group, room: {"references": listed, "findings": _listed(group)},
    )
    results = []
    for reference in references:
        given = [match for answer in answers for match in answer.matches if match.reference == reference]
        if entries and not given:
            raise ModelError("the judge left out a reference")
        results.append(({name for match in given for name in match.findings}, " ".join(m.reason for m in given)))
    return results


def _validity(context: Context, entries: Sequence[Entry]) -> dict[str, tuple[Grade, str]]:
    most = context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN * _CODE_BUDGETS

    def inputs(group: Sequence[Entry], room: int) -> dict[str, str]:
        cited = [item for _, finding in group for item in finding.evidence]
        queries = [finding.observation for _, finding in group]
        code = Viewer(context.code).view(min(most, room * 2 // 3), queries, cited).text
        return {"code": code, "paper": whole_or_cited(context, cited, room - len(code)), "findings": _listed(group)}

    answers = ask_in_groups(context.models, validity_judge.ROLE, entries, _entry_text, inputs)
    given = {item.finding: item for answer in answers for item in answer.grades}
    if any(name not in given for name, _ in entries):
        raise ModelError("the judge left out a finding")
    return {name: (given[name].grade, given[name].reason) for name, _ in entries}


def _graded(finding: Finding, rank: int, grade: Grade, reason: str) -> Graded:
    return Graded(
        id=finding.id, rank=rank, severity=finding.severity, observation=finding.observation, grade=grade, reason=reason
    )


def _text(finding: Finding) -> str:
    return f"{finding.observation}\n{evidence_text(finding.evidence)}"


def _entry_text(entry: Entry) -> str:
    return f"[{entry[0]}] {_text(entry[1])}"


def _listed(entries: Sequence[Entry]) -> str:
    return "\n\n".join(map(_entry_text, entries))
