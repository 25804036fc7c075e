from datetime import UTC, datetime

import pytest

from paperaudit.modules.conference.gates import Gates, experiment_of, queued, waits, without_gates
from paperaudit.modules.conference.records import Row
from paperaudit.modules.core.config.conference import ConferenceConfig
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.plan import Approval, Grant, Offer, Outcome, PlanEntry, Recipe, Target

TARGETS = (Target(name="accuracy", value="91.2", evidence=PaperEvidence(quote="91.2")),)
DEFAULT = Gates(most=ConferenceConfig().max_gates, priority=ConferenceConfig().gate_priority)


def row(paper, *entries):
    plan = [PlanEntry(**{"id": f"e{n}", "title": "run.py", "targets": TARGETS} | e) for n, e in enumerate(entries)]
    return Row(paper_id=paper, title="", state="audited", reason=None, experiments=tuple(map(experiment_of, plan)))


ROWS = [
    row("a", {"priority": "high", "targets": ()}, {"priority": "low"}, {"mode": "training"}),
    row("b", {"state": "blocked", "priority": "high"}, {"mode": "analysis"}),
]


def test_by_default_all_that_wait_are_in_line_and_those_that_test_a_claim_cheaply_come_first():
    assert queued(ROWS, DEFAULT) == [("b", "e1"), ("a", "e2"), ("a", "e1"), ("a", "e0")]


def test_each_entry_without_a_gate_has_a_reason():
    gates = Gates(most=1, priority="medium", open={"b/e1": "run"}, tried=("a/e2",))
    assert queued(ROWS, gates) == [("a", "e0")]
    full, low, _ = without_gates(ROWS, gates)
    assert "max_gates is 1" in full and "gate_priority (medium)" in low
    assert without_gates(ROWS, gates.model_copy(update={"most": 5}))[2].startswith("its gate was closed")
    assert without_gates(ROWS, None) == ["only a run of `paperaudit serve` opens gates"] * 4


@pytest.mark.parametrize(
    ("granted", "outcome", "again"),
    [(False, Outcome(log="log", seconds=1), True), (True, Outcome(log="log", seconds=1), False), (True, None, True)],
)
def test_a_failed_run_waits_again_if_it_was_cut_off_or_denied_what_it_needs(granted, outcome, again):
    grant = Grant(minutes=1, memory_mb=1, disk_mb=1, output_mb=1, processes=1, setup_network=granted)
    offer, now = Offer(entry="e", recipe=Recipe(), planned=Recipe(), code="", configured=grant), datetime.now(UTC)
    approval = Approval(id="1", approved=True, by="Ada", at=now, via="dashboard", offer=offer, grant=grant, expires=now)
    entry = PlanEntry(id="e", title="", setup=("make",), state="could_not_run", approval=approval, outcome=outcome)
    assert waits(entry) == again
