"""A step that gives no result this time keeps its last one, for as long as what it read is the same."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from paperaudit.modules.checks.base import CLAIMS, Step
from paperaudit.modules.checks.registry import all_checks
from paperaudit.modules.core.records.bundle import Kept
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.step import DONE

_NOT_SELECTED = Result(status="skipped", reason="was not selected")


@dataclass(frozen=True)
class Carried:
    checks: tuple[str, ...]
    """Those selected, and those of which only earlier results are left."""
    results: dict[str, Result]
    earlier: dict[str, datetime]
    """When each of the results that are not this audit's was made."""
    kept: dict[str, Kept]
    """For the next audit."""


def carried(
    selected: tuple[str, ...], results: Mapping[str, Result], paper: Paper, repo: Repo | None, kept: Mapping[str, Kept]
) -> Carried:
    code, now = repo.digest if repo else None, datetime.now(UTC)
    valid = {name: last for name, last in kept.items() if last.paper == paper.digest and last.code in (None, code)}
    checks = tuple(dict.fromkeys((*selected, *filter(_is_known, (name.partition(".")[0] for name in valid)))))
    steps = {step.name: step for step in steps_for(checks)}
    found = Carried(checks, {}, {}, dict(kept))
    for name, step in steps.items():
        result = results.get(name, _NOT_SELECTED)
        if result.status in DONE:
            found.kept[name] = Kept(
                at=now, paper=paper.digest, code=code if _reads_code(step, steps) else None, result=result
            )
        elif last := valid.get(name):
            if CLAIMS in step.after and _claims(found.kept) != _claims(kept):
                last = found.kept[name] = last.model_copy(update={"result": _without_claims(last.result)})
            stored = (call.model_copy(update={"stored": True}) for call in last.result.calls)
            result = last.result.model_copy(update={"calls": (*stored, *result.calls)})
            found.earlier[name] = last.at
        found.results[name] = result
    return found


def _is_known(check: str) -> bool:
    return check in all_checks()


def _reads_code(step: Step, steps: Mapping[str, Step]) -> bool:
    return "code" in step.needs or any(_reads_code(steps[name], steps) for name in (*step.after, *step.prefers))


def _claims(kept: Mapping[str, Kept]) -> list[tuple[str, str]]:
    return [(claim.id, claim.text) for claim in kept[CLAIMS].result.claims] if CLAIMS in kept else []


def _without_claims(result: Result) -> Result:
    """Once the claims have been extracted anew, its ids would point at other ones."""
    findings = tuple(finding.model_copy(update={"claims": ()}) for finding in result.findings)
    return result.model_copy(update={"findings": findings, "claims": (), "verdicts": ()})
