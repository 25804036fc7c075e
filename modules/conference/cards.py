"""What the conference shows of one paper, taken from its audit."""

import re
from collections import Counter, defaultdict
from textwrap import dedent
from typing import Any, get_args

from paperaudit.modules.conference.gates import experiment_of
from paperaudit.modules.conference.records import Listed, Outcome, Row
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.finding import Decision, Finding, Impact
from paperaudit.modules.results.report import wording

IMPACTS: tuple[Impact, ...] = get_args(Impact)
_LONGEST_LINE = 200


def rank_of(finding: Finding) -> float:
    """The lowest comes first: by impact, and within it by weight."""
    return IMPACTS.index(finding.impact) + 1 / (2 + max(finding.weight, 0))


def verdict_of(finding: Finding) -> str:
    return finding.decision.verdict if finding.decision else "undecided"


def bare_row(paper: Listed, outcome: Outcome | None) -> Row:
    if outcome is None:
        return Row(paper_id=paper.id, title=paper.title, state="pending", reason="No run has reached it yet.")
    return Row(paper_id=paper.id, title=paper.title, state=outcome.state, reason=outcome.reason, run=outcome.run)


def row_of(paper: Listed, outcome: Outcome, audit: Audit, judged: list[tuple[str, str, str]]) -> Row:
    standing = sorted((finding for finding in audit.findings if not wording.rejected(finding)), key=rank_of)
    changes, experiments = audit.changes, tuple(map(experiment_of, audit.plan))
    new = [finding for finding in standing if changes and finding.id in changes.new]
    first = next(iter(new or standing), None)
    counts = Counter(name for item in standing for name in (item.severity, item.impact, verdict_of(item)))
    tokens: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for call in audit.calls:
        tokens[call.step.partition(".")[0]].update(input=call.input_tokens, output=call.output_tokens)
    return Row(
        paper_id=paper.id,
        title=paper.title or audit.paper.title,
        state=outcome.state,
        reason=outcome.reason,
        run=outcome.run,
        errors=counts["error"],
        warnings=counts["warning"],
        results=counts["results"],
        reimplementation=counts["reimplementation"],
        presentation=counts["presentation"],
        undecided=counts["undecided"],
        accepted=counts["accept"],
        new=len(new),
        resolved=tuple(item.observation for item in changes.fixed) if changes else (),
        unchecked=tuple(item.observation for item in changes.unchecked) if changes else (),
        waiting=sum(item.waits for item in experiments),
        verdicts=tuple(item.standing for item in experiments if item.ran),
        has_code=audit.code is not None,
        code_url=audit.code and audit.code.url,
        commit=audit.code and audit.code.commit,
        input_tokens=audit.usage.input_tokens,
        output_tokens=audit.usage.output_tokens,
        cost=audit.usage.cost,
        seconds=outcome.seconds,
        report=f"papers/{paper.id}/report.html",
        first=first and (first.id, first.observation[:_LONGEST_LINE]),
        experiments=experiments,
        checks={check.name: check.status for check in audit.checks},
        tokens={name: dict(used) for name, used in tokens.items()},
        found=tuple(
            (item.check, item.rule, re.sub("[-_]", " ", item.type or item.rule), item.impact) for item in standing
        ),
        judged=tuple(judged),
    )


def card_of(finding: Finding) -> dict[str, Any]:
    """All that it takes to decide on it, as text for the desk."""
    evidence = [
        {
            "kind": item.kind,
            "place": wording.one_line(wording.place(item)) + " (context)" * bool(getattr(item, "role", None)),
            "quote": wording.visible(dedent(wording.quote(item))),
            "region": (item.page, item.bbox) if item.kind == "region" else None,
        }
        for item in finding.evidence
    ]
    return finding.model_dump(include={"id", "check", "rule", "severity", "impact", "source"}) | {
        "observation": wording.one_line(finding.observation),
        "suggestion": wording.one_line(finding.suggestion),
        "evidence": evidence,
        "trace": [wording.visible(f"{turn.speaker}: {turn.text}") for turn in finding.trace],
        "shown": shown_of(finding),
        "state": state_of(finding.decision),
    }


def shown_of(finding: Finding) -> str:
    """A finding keeps its id when its values change. A decision is for the values that were shown."""
    return digest(finding.observation, *map(wording.quote, finding.evidence))[:16]


def state_of(decision: Decision | None) -> dict[str, str]:
    if decision is None:
        return {"verdict": "undecided", "note": "", "by": ""}
    return {"verdict": decision.verdict, "note": decision.note, "by": decision.by}
