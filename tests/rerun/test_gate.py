import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from studies import approve_and_run, decide, edit_plan, make_study, require_sandbox

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.rerun.deciding import gate
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running import executor
from paperaudit.modules.rerun.running.executor import execute
from paperaudit.modules.results.store.folder import load_audit


def runs(study):
    return list(study.out.glob("runs/*/setup.log"))


def test_nothing_runs_unapproved_or_rejected(tmp_path):
    study = make_study(tmp_path)
    assert execute(study, "run").state == "waiting"
    decide(study)
    decide(study, approved=False, note="too costly")
    entry = execute(study, "run")
    assert (entry.state, runs(study)) == ("rejected", [])
    assert entry.reason.startswith("Rejected by tester")
    assert entry.reason.endswith("too costly.")


def widen_grant(study):
    (file,) = study.out.glob("approvals/run/*.json")
    record = json.loads(file.read_text())
    record["grant"]["network"] = True
    file.write_text(json.dumps(record))


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda study: edit_plan(study.out, commands=["python run.py --more"]), "commands have changed"),
        (lambda study: edit_plan(study.out, setup=["true"]), "commands have changed"),
        (lambda study: edit_plan(study.out, patch="a diff"), "commands have changed"),
        (lambda study: (study.require_code() / "run.py").write_text("pass"), "code has changed"),
        (lambda study: (study.require_code() / "model.pkl").write_bytes(b"\0"), "code has changed"),
        (lambda study: (study.out / "c.yaml").write_text("reproduction: {minutes: 99}"), "limits have changed"),
        (widen_grant, "file was edited"),
    ],
)
def test_a_change_voids_the_approval(tmp_path, change, why):
    study = make_study(tmp_path)
    (config := study.out / "c.yaml").touch()
    decide(study)
    assert Study(study.out, config).entry("run").state == "approved"
    change(study)
    entry = execute(Study(study.out, config), "run")
    assert (entry.state, runs(study)) == ("waiting", [])
    assert why in entry.reason


def test_an_approval_made_elsewhere_allows_nothing(tmp_path, monkeypatch):
    decide(study := make_study(tmp_path))
    monkeypatch.setenv("PAPERAUDIT_HOME", str(tmp_path / "another"))
    assert (execute(study, "run").state, runs(study)) == ("waiting", [])


def test_code_that_changes_just_before_the_copy_is_not_run(tmp_path, monkeypatch):
    decide(study := make_study(tmp_path))
    monkeypatch.setattr(executor, "why_no_sandbox", lambda: (tmp_path / "code/late.py").touch())
    execute(study, "run")
    assert not list(study.out.glob("runs/*/run.log"))
    (tmp_path / "code/late.py").unlink()
    assert study.entry("run").reason == "The code changed after it was approved."


def test_one_approval_gives_one_run(tmp_path):
    require_sandbox()
    decide(study := make_study(tmp_path))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: execute(Study(study.out), "run"), range(2)))
    first = runs(study)[0].with_name("run.log").read_text()
    assert execute(study, "run").state == "ran"
    assert (len(runs(study)), first) == (1, "test accuracy: 91.5\n")
    assert approve_and_run(study).state == "ran"
    assert len(runs(study)) == 2


def test_an_interrupted_run_has_used_its_approval(tmp_path):
    approval = decide(study := make_study(tmp_path))
    with study.ledger.using(approval):
        assert study.entry("run").state == "running"
    entry = execute(study, "run")
    assert (entry.state, runs(study)) == ("could_not_run", [])
    assert "interrupted" in entry.reason


def test_an_unused_approval_and_an_unanswered_form_expire(tmp_path):
    study = make_study(tmp_path, approval_days=1e-12)
    study.ledger.note_form("run", datetime.now(UTC) - timedelta(seconds=1))
    assert study.entry("run").reason.startswith("Nobody answered")
    assert (approve_and_run(study).state, runs(study)) == ("expired", [])
    assert {entry.id: entry.state for entry in load_audit(study.out).plan}.get("run") != "approved"


def test_a_start_time_is_waited_for(tmp_path):
    study = make_study(tmp_path)
    entry = approve_and_run(study, start=datetime.now() + timedelta(days=30))
    assert (entry.state, runs(study)) == ("approved", [])
    assert entry.approval.expires > entry.approval.start


def test_a_blocked_entry_is_neither_approved_nor_run(tmp_path):
    decide(study := make_study(tmp_path))
    edit_plan(study.out, blocker={"kind": "restricted_data", "reason": "needs a licence"})
    assert (execute(study, "run").state, runs(study)) == ("blocked", [])
    with pytest.raises(InputError, match="Restricted data: needs a licence"):
        gate.require_decidable(study.entry("run"))
