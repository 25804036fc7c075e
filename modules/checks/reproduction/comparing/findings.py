"""Findings from the runs. Only a number that was measured and differs gives one."""

from collections.abc import Iterator

from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.plan import PlanEntry

CHECK = "reproduction"
_ADVICE = {
    "error": "Correct the number, or document the command, seed and versions that give it.",
    "warning": "Check that this run is the paper's experiment, and document the seed and versions behind the number.",
}
_WEIGHTS = {"high": 0.9, "medium": 0.7, "low": 0.5}


def findings_of(entry: PlanEntry) -> Iterator[Finding]:
    if entry.state != "ran" or entry.outcome is None:
        return
    origin = [entry.origin.model_copy(update={"role": "context"})] if entry.origin else []
    for target, comparison in zip(entry.targets, entry.outcome.comparisons, strict=True):
        if comparison.evidence and comparison.verdict in _ADVICE and comparison.verdict:
            yield Finding(
                check=CHECK,
                rule="differs",
                subject=target.name,
                severity=comparison.verdict,
                source="model" if entry.source == "model" else "rule",
                observation=f"The paper gives {target.value} for {target.name}, but `{entry.commands[-1]}` "
                f"gave {comparison.measured:g}. {comparison.reason}",
                suggestion=_ADVICE[comparison.verdict],
                evidence=(target.evidence, comparison.evidence, *origin),
                weight=_WEIGHTS[entry.priority] * (1 if comparison.verdict == "error" else 0.6),
                impact="results",
                claims=entry.claims,
            )
