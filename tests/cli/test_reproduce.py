import json
import os
import signal
import subprocess

import pandas as pd
import psutil
import pytest
from builders import DATA
from commands import command_line
from serving import until
from studies import audit_into, cli, edit_plan, make_study, require_sandbox

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.rerun.running import executor
from paperaudit.modules.results.store.folder import load_audit


def living():
    return {item.pid for item in psutil.process_iter(["status"]) if item.info["status"] != "zombie"}


def plan_of(out):
    return {entry["title"].split()[0]: entry for entry in json.loads(cli("plan", out, "--format", "json").stdout)}


@pytest.mark.parametrize(("sample", "verdict"), [("sample", "error"), ("sample-corrected", "pass")])
def test_the_sample_from_plan_to_verdict(tmp_path, sample, verdict):
    require_sandbox()
    out = audit_into(tmp_path / "out", DATA / sample / "paper.pdf", DATA / sample / "code")
    plan = plan_of(out)
    assert cli("reproduce", out).exit_code == 3
    assert cli("approve", out, plan["train.py"]["id"], plan["detect.py"]["id"], "--by", "tester").exit_code == 0
    result = cli("reproduce", out, "--fail-on", "error")
    assert result.exit_code == (verdict == "error")
    assert "3 planned, 2 ready, 2 ran" in result.stdout
    plan = plan_of(out)
    assert [plan[name]["outcome"]["verdict"] for name in ("train.py", "detect.py")] == ["pass", verdict]
    assert plan["evaluate.py"]["blocker"]["kind"] == "missing_weights"
    assert sorted(pd.read_parquet(out / "plan.parquet")["state"]) == ["blocked", "ran", "ran"]
    findings = load_audit(out).findings
    assert ["90.8" in finding.observation for finding in findings] == [True] * (verdict == "error")
    assert cli("reproduce", out).exit_code == 0
    assert load_audit(audit_into(out, DATA / sample / "paper.pdf", DATA / sample / "code")).findings == findings


def test_the_yaml_form_can_be_saved_as_the_edits(tmp_path):
    study = make_study(tmp_path)
    before = study.plan()
    (study.out / "plan.yaml").write_text(cli("plan", study.out, "--format", "yaml").stdout)
    assert [(entry.commands, entry.targets) for entry in study.plan()] == [(e.commands, e.targets) for e in before]


def test_a_rejection_reaches_the_report(tmp_path):
    study = make_study(tmp_path)
    cli("reject", study.out, "RUN", "--by", "tester", "--note", "too costly")
    assert "too costly" in (study.out / "report.md").read_text()


def test_a_run_that_fails_exits_4(tmp_path):
    require_sandbox()
    study = make_study(tmp_path, "raise SystemExit(1)")
    cli("approve", study.out, "run")
    assert cli("reproduce", study.out).exit_code == 4


def test_an_edit_during_the_run_is_no_success(tmp_path, monkeypatch):
    require_sandbox()
    study, attempt = make_study(tmp_path), executor.attempt

    def edited_meanwhile(*arguments):
        edit_plan(study.out, commands="python run.py --other")
        return attempt(*arguments)

    monkeypatch.setattr(executor, "attempt", edited_meanwhile)
    cli("approve", study.out, "run")
    result = cli("reproduce", study.out)
    assert result.exit_code == 3
    assert "changed during its run" in result.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_run_dies_with_the_command(tmp_path, number):
    require_sandbox()
    study = make_study(tmp_path, entry={"commands": "echo started; sleep 600"})
    cli("approve", study.out, "run")
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(command_line("reproduce", study.out), env=os.environ | {"TMPDIR": str(scratch)}) as process:
        until(lambda: any(log.read_text() for log in study.out.glob("runs/*/run.log")))
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
    until(lambda: not living() & {item.pid for item in started})
    assert "interrupted" in study.entry("run").reason
    assert bool(list(scratch.iterdir())) == (number == signal.SIGKILL)


def test_approve_shows_hidden_characters_and_missing_grants(tmp_path):
    study = make_study(tmp_path, entry={"setup": "true", "commands": "echo one\recho \x1b[2Ktwo"})
    result = cli("approve", study.out, "run")
    assert "echo one\n  run           echo \\x1b[2Ktwo" in result.stdout
    assert "--setup-network" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["other"], "no entry `other`"),
        (["--minutes", "0"], "--minutes"),
        (["--minutes", "nan"], "--minutes"),
        (["--start", "tonight"], "--start"),
        (["--start", "9999-12-31"], "too far"),
        (["--by", " "], "--by"),
    ],
)
def test_bad_input_approves_nothing(tmp_path, arguments, message):
    study = make_study(tmp_path)
    with pytest.raises(InputError, match=message):
        cli("approve", study.out, "run", *arguments)
    assert study.entry("run").state == "waiting"
