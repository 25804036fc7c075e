"""The flow in this process, so that the tests share one temporary Prefect server."""

import json
import os
import re
import signal
import subprocess
import threading

import pandas as pd
import pytest
from chat import HANG, ChatServer, Fault, answer_batch, empty_answer, prompt_of
from commands import SAMPLE, command_line
from typer.testing import CliRunner

import paperaudit
from paperaudit.cli.main import app

PAPER, _, CODE = SAMPLE


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def fields_of(body):
    return set(body["response_format"]["json_schema"]["schema"]["properties"])


@pytest.fixture
def model(request):
    """A name of its own keeps each test out of the others' cached tasks."""
    return f"openai/{request.node.name}"


def test_an_audit_without_a_model(tmp_path):
    done = command("audit", *SAMPLE, "--out", tmp_path)
    audit = paperaudit.load(tmp_path)
    assert done.exit_code == 0
    assert "learning rate" in done.stdout
    assert audit.findings == paperaudit.check(PAPER, CODE).findings
    assert {check.name: check.status for check in audit.checks}["theory"] == "skipped"
    tables = {name: pd.read_parquet(tmp_path / f"{name}.parquet") for name in ("claims", "findings", "plan", "calls")}
    assert list(tables["findings"].id) == [finding.id for finding in audit.findings]
    assert all({"paper_id", "schema_version"} <= set(table.columns) for table in tables.values())
    assert all("needs a model" in (tmp_path / name).read_text() for name in ("report.html", "report.md"))


def test_a_withdrawn_finding_no_longer_fails_a_rerun(tmp_path, model):
    audit = ("audit", *SAMPLE, "--checks", "statistics", "--fail-on", "error", "--out", tmp_path)
    assert command(*audit).exit_code == 1
    (finding,) = paperaudit.load(tmp_path).findings
    with ChatServer(lambda body: {"explanation": "It is one-sided.", "stands": False}) as server:
        done = command("contest", tmp_path, finding.id, "See the appendix.", "--model", model, "--api-base", server.url)
    (body,) = server.bodies
    assert "See the appendix." in prompt_of(body)
    assert done.stdout == "Withdrawn. It is one-sided.\n"
    assert command(*audit).exit_code == 0


def test_a_rerun_repeats_no_call(model):
    with ChatServer() as server:
        config = {"model": {"name": model, "api_base": server.url}}
        first = paperaudit.audit(PAPER, CODE, config=config)
        asked = len(server.bodies)
        second = paperaudit.audit(PAPER, CODE, config=config)
    assert [check.name for check in first.checks if check.status in ("failed", "pending")] == []
    assert len(server.bodies) == asked == first.usage.calls > 3
    assert second.findings == first.findings
    assert all(call.stored for call in second.calls)


def test_a_failed_check_leaves_the_others_saved(tmp_path, model):
    (tmp_path / "c.yaml").write_text("model: {retries: 0}")
    with ChatServer(lambda body: Fault(500) if "agreements" in fields_of(body) else empty_answer(body)) as server:
        options = "--model", model, "--api-base", server.url, "--config", tmp_path / "c.yaml"
        done = command("audit", *SAMPLE, *options, "--out", tmp_path)
    audit = paperaudit.load(tmp_path)
    statuses = {check.name: check.status for check in audit.checks}
    assert (done.exit_code, statuses["code"], statuses["writing"]) == (4, "failed", "ran")
    assert {"code", "writing"} <= {finding.check for finding in audit.findings}


def test_batch_files_carry_an_audit_to_its_end(tmp_path, model):
    arguments = "audit", *SAMPLE, "--checks", "code", "--model", model, "--batch", tmp_path / "b", "--out", tmp_path
    stages = []
    while command(*arguments).exit_code == 3 and len(stages) < 5:
        stages.append(answer_batch(tmp_path / "b"))
    assert stages == [["code_verifier"], ["code_claimer"], ["defender"], ["adjudicator"]]
    assert paperaudit.load(tmp_path).usage.calls == 4


def test_a_dry_run_sends_and_writes_nothing(tmp_path, model):
    with ChatServer() as server:
        done = command("audit", *SAMPLE, "--model", model, "--api-base", server.url, "--dry-run", "--out", tmp_path)
    assert (done.exit_code, server.bodies, list(tmp_path.iterdir())) == (0, [], [])
    assert "code.roles" in done.stdout


def test_a_run_killed_midway_repeats_no_finished_call(tmp_path, model):
    reached = threading.Event()

    def script(body):
        if "rulings" in fields_of(body) and not reached.is_set():
            reached.set()
            return HANG
        return empty_answer(body)

    with ChatServer(script) as server:
        arguments = "audit", *SAMPLE, "--checks", "code", "--model", model, "--api-base", server.url, "--out", tmp_path
        with subprocess.Popen(command_line(*arguments), start_new_session=True) as process:
            try:
                assert reached.wait(240)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
        before = len(server.bodies)
        assert command(*arguments).exit_code == 0
    assert (before, [fields_of(body) for body in server.bodies[before:]]) == (4, [{"someone_elses", "rulings"}])


def test_an_evaluation_in_batch_mode(tmp_path, model):
    row = {"slug": "sample", "discrepancy_id": "1", "discrepancy_description": "The learning rate differs."}
    (tmp_path / "rows.jsonl").write_text(json.dumps(row))

    def script(body):
        names = re.findall(r"^\[(f\d+)\]", prompt_of(body), re.MULTILINE)
        if fields_of(body) == {"grades", "matches"}:
            grades = [{"finding": name, "reason": "", "grade": "valid", "affects_results": True} for name in names]
            return {"grades": grades, "matches": [{"reference": "r1", "reason": "The same.", "findings": names}]}
        return empty_answer(body)

    methods = "--method", "pipeline", "--method", "single_lm"
    options = "--pairs", PAPER.parents[1], "--model", model, "--batch", tmp_path / "b", "--out", tmp_path / "out"
    for _ in range(8):
        if (done := command("evaluate", tmp_path / "rows.jsonl", *methods, *options)).exit_code != 3:
            break
        answer_batch(tmp_path / "b", script)
    recall = next(line for line in done.stdout.splitlines() if line.startswith("| Recall"))
    assert (done.exit_code, re.findall(r"\d/\d", recall)) == (0, ["1/1", "0/1"])
    assert set(pd.read_parquet(tmp_path / "out" / "metrics.parquet").method) == {"pipeline", "single_lm"}
