"""Where each entry stands now. It is worked out afresh from the plan, the code and the ledger, and never stored."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from paperaudit.modules.checks.reproduction.comparing.compare import compare
from paperaudit.modules.checks.reproduction.comparing.findings import findings_of
from paperaudit.modules.checks.reproduction.comparing.readings import Reading, lines_of, read_target
from paperaudit.modules.checks.reproduction.deciding.edits import edited, with_other_commands
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger, Run, is_sealed
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.order import arranged
from paperaudit.modules.checks.reproduction.planning.tree import code_hash
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.plan import Approval, Grade, Grant, Outcome, PlanEntry, Recipe, State, Target
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

_WORST_FIRST: tuple[Grade, ...] = ("error", "warning", "pass")


def current_result(
    out: Path, proposed: Sequence[PlanEntry], repo: Repo, anchors: PaperAnchors, config: ReproductionConfig
) -> Result:
    standing = _Standing(out, Path(repo.root), config)
    plan = tuple(standing.of(entry) for entry in arranged(edited(out, proposed, repo, anchors), config))
    findings = tuple(finding for entry in plan for finding in findings_of(entry))
    if not plan:
        return Result(status="partial", reason="no command that runs an experiment was found; add one in plan.yaml")
    states = Counter(entry.state.replace("_", " ") for entry in plan if entry.state != "ran")
    reason = f"not rerun: {', '.join(f'{count} {state}' for state, count in states.items())}" if states else None
    return Result(status="partial" if states else "ran", reason=reason, plan=plan, findings=findings)


def recipe_of(entry: PlanEntry) -> Recipe:
    return Recipe(setup=entry.setup, commands=entry.commands, patch=entry.patch)


def configured_limits(config: ReproductionConfig) -> Grant:
    return Grant(**config.model_dump(include=set(Grant.model_fields)))


def readings_of(target: Target, run: Run, out: Path) -> list[Reading]:
    path = run.files.get(target.file.removeprefix("./")) if target.file else run.log
    return read_target(target, path, lines_of(out, path)) if path else []


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


class _Standing:
    def __init__(self, out: Path, root: Path, config: ReproductionConfig) -> None:
        self._out, self._root, self._config, self._ledger = out, root, config, Ledger(out)

    def of(self, entry: PlanEntry) -> PlanEntry:
        approval = next(iter(self._ledger.decisions(entry.id)), None)
        if approval is None:
            return self._unanswered(entry)
        if not approval.approved:
            why = f": {approval.note.rstrip('.')}" if approval.note else ""
            return _with(entry, "rejected", f"Rejected by {approval.by} at {moment(approval.at)}{why}.", approval)
        if change := self._change(entry, approval):
            reason = f"The approval is void: {change}." if entry.state == "waiting" else entry.reason
            return self._unanswered(_with(entry, entry.state, reason))
        if self._ledger.is_used(approval):
            return self._after_start(_as_approved(entry, approval.offer.recipe), approval)
        if entry.state != "waiting":
            return entry
        entry = _as_approved(entry, approval.offer.recipe)
        if approval.expires < datetime.now(UTC):
            return _with(entry, "expired", f"The approval expired unused at {moment(approval.expires)}.", approval)
        start = f", to start at {moment(approval.start)}" if approval.start else ""
        return _with(entry, "approved", f"Approved by {approval.by} at {moment(approval.at)}{start}.", approval)

    def _unanswered(self, entry: PlanEntry) -> PlanEntry:
        expiry = self._ledger.form_expiry(entry.id) if entry.state == "waiting" else None
        if expiry and expiry < datetime.now(UTC):
            return _with(entry, "expired", f"Nobody answered the form by {moment(expiry)}.")
        return entry

    def _change(self, entry: PlanEntry, approval: Approval) -> str | None:
        """A finished run stays valid for its commands and code, even where the folder has moved to another machine."""
        if approval.offer.planned != recipe_of(entry):
            return "the commands have changed"
        if self._code not in (None, approval.offer.code):
            return "the code has changed"
        if self._ledger.is_used(approval):
            return None
        if approval.offer.configured != configured_limits(self._config):
            return "the limits have changed"
        return None if is_sealed(approval) else "its file was edited, or made under another PAPERAUDIT_HOME"

    @cached_property
    def _code(self) -> str | None:
        return code_hash(self._root) if self._root.is_dir() else None

    def _after_start(self, entry: PlanEntry, approval: Approval) -> PlanEntry:
        run = self._ledger.run_of(approval)
        if run is None and self._ledger.is_running(approval):
            return _with(entry, "running", f"Running, as approved by {approval.by}.", approval)
        if run is None:
            return _with(entry, "could_not_run", "The run was interrupted. Approve it again to repeat it.", approval)
        outcome = self._outcome(entry, run)
        verdicts = Counter(comparison.verdict or "not compared" for comparison in outcome.comparisons)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()) or "no number to compare"
        reason = (run.failure or f"Ran: {tally}.") + ("" if run.sandboxed else " No sandbox was used.")
        return _with(entry, "could_not_run" if run.failure else "ran", reason, approval, outcome=outcome)

    def _outcome(self, entry: PlanEntry, run: Run) -> Outcome:
        comparisons = []
        for target in () if run.failure else entry.targets:
            readings = readings_of(target, run, self._out)
            located = [run.located[target.name]] if target.name in run.located else []
            comparisons.append(compare(target, readings or located, entry, self._config.tolerance))
        verdicts = {comparison.verdict for comparison in comparisons}
        return Outcome(
            verdict=next((grade for grade in _WORST_FIRST if grade in verdicts), None),
            comparisons=tuple(comparisons),
            log=run.log,
            seconds=run.seconds,
            sandboxed=run.sandboxed,
            repairs=run.pins,
            proposal=run.proposal,
        )


def _as_approved(entry: PlanEntry, recipe: Recipe) -> PlanEntry:
    repaired = entry.model_copy(update=dict(recipe))
    return repaired if recipe.commands == entry.commands else with_other_commands(repaired, entry, keep=set())


def _with(entry: PlanEntry, state: State, reason: str, approval: Approval | None = None, **more: Any) -> PlanEntry:
    return entry.model_copy(update={"state": state, "reason": reason, "approval": approval, **more})
