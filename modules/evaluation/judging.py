"""Findings judged against the known discrepancies, the paper and the code, in one request where they fit.

All methods' findings go to the judge together, in an order set by their content, with no type, severity or impact.
"""

from collections.abc import Mapping, Sequence

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.case import evidence_text
from paperaudit.modules.checks.code.logic.view import viewer_of
from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.checks.shared.passages import whole_or_cited
from paperaudit.modules.core.errors import ModelError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.evaluation.records import Graded, Known, Reported, Sought
from paperaudit.modules.evaluation.roles.grader import ROLE, Grade, Grades
from paperaudit.modules.services.lm.fitting import ask_in_groups
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN

Entry = tuple[str, Finding]
"""A finding under the name that the judge knows it by."""


def judge(
    context: Context, known: Sequence[Known], reported: Mapping[str, Reported]
) -> dict[str, tuple[list[Graded], list[Sought]]]:
    """By method: its findings with their grades, and what became of each known discrepancy."""
    pooled = {_text(item): item for said in reported.values() for item in (*said.findings, *said.appendix)}
    names = {text: f"f{number}" for number, text in enumerate(sorted(pooled, key=digest), 1)}
    answers = _ask(context, known, [(name, pooled[text]) for text, name in names.items()])
    grades = {item.finding: item for answer in answers for item in answer.grades}
    if not grades.keys() >= set(names.values()):
        raise ModelError("the judge left out a finding")
    matches = [_match(answers, f"r{number}") for number in range(1, len(known) + 1)]
    matched = {name for found, _ in matches for name in found}
    judged = {}
    for method, said in reported.items():
        ranked = {rank: names[_text(finding)] for rank, finding in enumerate(said.findings, 1)}
        graded = [
            _graded(said.findings[rank - 1], rank, grades[name], name in matched) for rank, name in ranked.items()
        ]
        sought = [
            Sought(
                id=item.id,
                type=item.type,
                rank=next((rank for rank, name in ranked.items() if name in found), None),
                in_appendix=any(names[_text(finding)] in found for finding in said.appendix),
                reason=why,
            )
            for item, (found, why) in zip(known, matches, strict=True)
        ]
        judged[method] = graded, sought
    return judged


def _ask(context: Context, known: Sequence[Known], entries: Sequence[Entry]) -> list[Grades]:
    references = "\n\n".join(f"[r{number}] {item.description}" for number, item in enumerate(known, 1))
    most = context.config.of(CodeConfig).code_tokens * CHARS_PER_TOKEN

    def inputs(group: Sequence[Entry], room: int) -> dict[str, str]:
        cited = [item for _, finding in group for item in finding.evidence]
        queries = [finding.observation for _, finding in group]
        code = viewer_of(context.code).view(min(most, room * 2 // 3), queries, cited).text
        paper = whole_or_cited(context, cited, room - len(code) - len(references))
        listed = "\n\n".join(map(_entry_text, group))
        return {"paper": paper, "code": code, "findings": listed, "references": references}

    return ask_in_groups(context.models, ROLE, entries, _entry_text, inputs)


def _match(answers: Sequence[Grades], reference: str) -> tuple[set[str], str]:
    given = [match for answer in answers for match in answer.matches if match.reference == reference]
    if answers and not given:
        raise ModelError("the judge left out a reference")
    return {name for match in given for name in match.findings}, " ".join(match.reason for match in given)


def _graded(finding: Finding, rank: int, grade: Grade, matched: bool) -> Graded:
    """That a dataset lists it does not make it worth acting on."""
    return Graded(
        id=finding.id,
        rank=rank,
        severity=finding.severity,
        impact=finding.impact,
        observation=finding.observation,
        grade="matched" if matched and grade.grade == "valid" else grade.grade,
        affects_results=grade.affects_results and grade.grade == "valid",
        reason=grade.reason,
    )


def _text(finding: Finding) -> str:
    return f"{finding.observation}\n{evidence_text(finding.evidence)}"


def _entry_text(entry: Entry) -> str:
    return f"[{entry[0]}] {_text(entry[1])}"
