"""Where each entry stands now. It is worked out afresh from the plan, the code and the ledger, and never stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.findings import findings_of
from paperaudit.modules.checks.reproduction.comparing.outcome import Judge
from paperaudit.modules.checks.reproduction.deciding.edits import edited, with_other_commands
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger, is_sealed, is_spent
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.order import arranged
from paperaudit.modules.checks.reproduction.planning.tree import code_hash
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.plan import Approval, Grant, PlanEntry, Recipe, State, Target
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result


@dataclass(frozen=True)
class Audited:
    """A run counts for an audit if it was approved after it, or was of the same code."""

    at: datetime
    code: str | None


def current_result(
    out: Path,
    proposed: Sequence[PlanEntry],
    repo: Repo,
    paper: Paper,
    config: ReproductionConfig,
    audited: Audited,
) -> Result:
    standing, anchors = _Standing(out, Path(repo.root), paper, config, audited), PaperAnchors(paper)
    entries = arranged(edited(out, standing.with_approved(proposed, anchors), repo, anchors), config)
    finished = [standing.last_finished(entry) for entry in entries]
    plan = tuple(map(standing.of, entries, finished))
    findings = tuple(finding for entry in finished if entry for finding in findings_of(entry))
    if not plan:
        return Result(status="partial", reason="no command that runs an experiment was found; add one in plan.yaml")
    states = Counter(entry.state.replace("_", " ") for entry in plan if entry.state != "ran")
    reason = f"not rerun: {', '.join(f'{count} {state}' for state, count in states.items())}" if states else None
    return Result(status="partial" if states else "ran", reason=reason, plan=plan, findings=findings)


def _joined(now: Sequence[Target], then: Sequence[Target], anchors: PaperAnchors) -> tuple[Target, ...]:
    """Of two targets for one number, the one that was approved says where the run printed it, unless it was a guess."""
    targets = list(now)
    for target in then:
        if target in targets or not (evidence := anchors.find(target.evidence.quote)):
            continue
        twins = [item for item in targets if item.value == target.value and _overlap(item.evidence, evidence)]
        if target.certain or not any(item.certain for item in twins):
            targets = [
                *(item for item in targets if item not in twins),
                target.model_copy(update={"evidence": evidence}),
            ]
    return tuple(targets)


def _overlap(one: PaperEvidence, other: PaperEvidence) -> bool:
    return one.quote in other.quote or other.quote in one.quote


def recipe_of(entry: PlanEntry) -> Recipe:
    """What a person would approve, which is never the explorer's own."""
    if entry.outcome and entry.outcome.explored and entry.approval and entry.state in ("ran", "could_not_run"):
        return entry.approval.offer.recipe
    return Recipe(setup=entry.setup, commands=entry.commands, patch=entry.patch)


def configured_limits(config: ReproductionConfig) -> Grant:
    return Grant(**config.model_dump(include=set(Grant.model_fields) - {"tokens"}))


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


class _Standing:
    def __init__(self, out: Path, root: Path, paper: Paper, config: ReproductionConfig, audited: Audited) -> None:
        self._out, self._root, self._config, self._audited, self._ledger = out, root, config, audited, Ledger(out)
        self._judge = Judge(out, paper, config.tolerance)

    def with_approved(self, proposed: Sequence[PlanEntry], anchors: PaperAnchors) -> list[PlanEntry]:
        """No later plan drops an approved entry, a number that it aimed at, or the set-up of a run that counts."""
        by_id = {entry.id: entry for entry in proposed}
        for key in self._ledger.entries():
            planned = [item.offer.planned for item in self._ledger.decisions(key) if item.approved]
            ran = [item.offer.planned for item in self._good_runs(key)][:1]
            kept = self._ledger.kept_entries(key) if planned else []
            for then in sorted(kept, key=lambda entry: recipe_of(entry) != planned[0]):
                now = by_id.get(key)
                if now is None or (recipe_of(then) in ran and recipe_of(now) not in (*ran, planned[0])):
                    now = then.model_copy(update={"targets": now.targets if now else (), "claims": ()})
                by_id[key] = now.model_copy(update={"targets": _joined(now.targets, then.targets, anchors)})
        return list(by_id.values())

    def last_finished(self, entry: PlanEntry) -> PlanEntry | None:
        """The entry as its last good run left it. Only another good run takes that one's place."""
        approval = next((item for item in self._good_runs(entry.id) if item.offer.planned == recipe_of(entry)), None)
        return self._after_start(_as_approved(entry, approval.offer.recipe), approval) if approval else None

    def _good_runs(self, entry: str) -> Iterator[Approval]:
        """Those that finished and count for this audit, the latest first."""
        for approval in self._ledger.decisions(entry):
            if (run := self._ledger.run_of(approval)) and not run.failure:
                codes = {self._audited.code, self._code} - {None}
                if approval.at >= self._audited.at or approval.offer.code in codes or not codes:
                    yield approval

    def of(self, entry: PlanEntry, finished: PlanEntry | None) -> PlanEntry:
        now = self._by_latest_decision(entry)
        if finished is None or now.outcome:
            return now
        if now.state == "rejected":
            return finished
        reason = f"{now.reason} The verdicts are of the run before."
        return now.model_copy(update={"reason": reason, "outcome": finished.outcome, "targets": finished.targets})

    def _by_latest_decision(self, entry: PlanEntry) -> PlanEntry:
        approval = self._ledger.latest(entry.id)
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
        if is_spent(approval):
            return "it was used in another copy of this folder"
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
        entry = self._judge.judged(entry, run)
        assert entry.outcome is not None
        verdicts = Counter(comparison.verdict or "not compared" for comparison in entry.outcome.comparisons)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items())
        reason = run.failure or f"Ran: {tally or 'no number to compare'}."
        if run.failure and tally:
            reason = f"{reason.rstrip('.')}. What it gave in spite of that: {tally}."
        reason += "" if run.sandboxed else " No sandbox was used."
        return _with(entry, "could_not_run" if run.failure else "ran", reason, approval)


def _as_approved(entry: PlanEntry, recipe: Recipe) -> PlanEntry:
    repaired = entry.model_copy(update=dict(recipe))
    return repaired if recipe.commands == entry.commands else with_other_commands(repaired, entry, keep=set())


def _with(entry: PlanEntry, state: State, reason: str, approval: Approval | None = None) -> PlanEntry:
    return entry.model_copy(update={"state": state, "reason": reason, "approval": approval})
