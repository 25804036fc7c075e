"""Audits, decisions, approvals, runs and edits in any order, any of them killed at any write."""

import csv
import json
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from drafts import PLANNED, Project, of_check
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.pipeline.record.folder import current, draw, last_stored
from paperaudit.modules.results.report.wording import headline
from paperaudit.modules.results.triage.decisions import record_note, record_verdict

KILLS = st.none() | st.integers(0, 40)
FACTS = ("record/audits/*.gz", "approvals/*/*.json", "approvals/*/*.entry", "runs/*/run.json")


class Killed(BaseException):
    pass


def survives(action, writes):
    """Once killed, a process writes nothing more, so no clean-up takes place either."""
    left = [writes]

    def mortal(write):
        def attempt(target, *arguments, **options):
            if not str(target).endswith(".lock"):
                left[0] -= 1
                if left[0] < 0:
                    raise Killed
            return write(target, *arguments, **options)

        return attempt

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(os, "fsync", lambda descriptor: None)
        for name in () if writes is None else ("touch", "replace", "unlink", "write_text"):
            patch.setattr(Path, name, mortal(getattr(Path, name)))
        action()
        return True
    return False


class Folder(RuleBasedStateMachine):
    @initialize()
    def first_audit(self):
        self.root = Path(tempfile.mkdtemp())
        self.project = Project(self.root)
        self.out, self.audited = self.project.out, self.inputs()
        survives(lambda: self.project.audit("finds"), None)
        self.paid_for, self.drawn = self.audited[0], True
        self.facts, self.notes, self.verdicts, self.runs, self.run_code = {}, [], {}, 0, None

    def teardown(self):
        if hasattr(self, "root"):
            shutil.rmtree(self.root)

    def inputs(self):
        return self.project.paper.read_text(), (self.project.code / "train.py").read_text()

    @rule(model=st.sampled_from([None, "finds", "pending", "failed"]), kill=KILLS)
    def audit(self, model, kill):
        before = last_stored(self.out).number
        self.drawn = survives(lambda: self.project.audit(model), kill)
        added = last_stored(self.out).number - before
        assert added == 1 or (added == 0 and not self.drawn)
        if added:
            self.audited = self.inputs()
            self.paid_for = self.audited[0] if model == "finds" else self.paid_for
            self.run_code = self.run_code if self.run_code == self.audited[1] else None

    @rule(verdict=st.sampled_from(["accept", "reject"]), kill=KILLS)
    def decide(self, verdict, kill):
        audit = current(self.out).audit
        finding, note = of_check(audit, "writing")[0], f"Note {len(self.notes)}."
        self.verdicts.pop(finding.check, None)

        def save():
            record_note(audit, self.out, finding.id, note, "Ada")
            self.notes.append(note)
            self.verdicts[finding.check] = record_verdict(audit, self.out, finding.id, verdict, "Ada").verdict
            draw(self.out)

        self.drawn = survives(save, kill)

    @precondition(lambda self: any(entry.id == PLANNED for entry in current(self.out).audit.plan))
    @rule(approved=st.booleans(), then_run=st.booleans(), kill=KILLS)
    def approve(self, approved, then_run, kill):
        self.drawn = survives(lambda: self.project.decide(approved), None if then_run else kill)
        if then_run:
            self.reproduce(kill)

    @precondition(lambda self: any(entry.state == "approved" for entry in current(self.out).audit.plan))
    @rule(kill=KILLS)
    def reproduce(self, kill):
        self.drawn = survives(self.project.run, kill) and self.drawn
        if (runs := len(list(self.out.glob("runs/*/run.json")))) > self.runs:
            self.runs, self.run_code = runs, self.inputs()[1]

    @rule(rate=st.sampled_from(["0.1", "0.01"]), place=st.sampled_from(["harbour", "bay"]))
    def edit(self, rate, place):
        self.project.set_rate(rate)
        self.project.edit("bay" if "bay" in self.inputs()[0] else "harbour", place)
        self.drawn = False

    @rule()
    def redraw(self):
        self.drawn = survives(lambda: draw(self.out), None)
        assert not list(self.out.rglob("*.draft"))

    @invariant()
    def no_fact_is_lost(self):
        now = {file: file.read_bytes() for pattern in FACTS for file in self.out.glob(pattern)}
        assert self.facts.items() <= now.items()
        self.facts, audit = now, current(self.out).audit
        decision = of_check(audit, "writing")[0].decision
        assert all(note in decision.note for note in self.notes)
        assert all(decision.verdict == verdict for verdict in self.verdicts.values())
        assert bool(of_check(audit, "theory")) == (self.paid_for == self.audited[0])
        assert self.run_code is None or of_check(audit, "reproduction")
        assert self.runs <= sum(item.approved for item in Ledger(self.out).decisions(PLANNED))

    @invariant()
    def every_view_is_whole_and_agrees_with_the_facts(self):
        shown = Audit.model_validate(json.loads((self.out / "audit.json").read_bytes()))
        table = pq.read_table(self.out / "findings.parquet", columns=["id", "note"], use_threads=False).to_pylist()
        html = (self.out / "report.html").read_text()
        assert html.rstrip().endswith("</html>")
        if not self.drawn:
            return
        assert shown == current(self.out).audit
        assert table == [{"id": item.id, "note": item.decision and item.decision.note} for item in shown.findings]
        rows = csv.DictReader((self.out / "findings.csv").read_text(encoding="utf-8-sig").splitlines())
        assert [(row["id"], row["decision"]) for row in rows] == [
            (item.id, item.decision.verdict if item.decision else "") for item in shown.findings
        ]
        assert headline(shown) in (self.out / "report.md").read_text()
        assert html.count("<article") == len(shown.findings)


TestFolder = Folder.TestCase
TestFolder.settings = settings(max_examples=12, stateful_step_count=14, suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("action", ["audit", "reproduce"])
def test_a_kill_at_each_write_in_turn(action):
    machine = Folder()
    machine.first_audit()
    for writes in range(100):
        if action == "audit":
            machine.audit(None, writes)
        else:
            machine.approve(approved=True, then_run=True, kill=writes)
        machine.no_fact_is_lost()
        machine.every_view_is_whole_and_agrees_with_the_facts()
        if machine.drawn:
            break
    machine.teardown()
    assert 10 < writes < 99
