import re
from datetime import UTC, datetime, timedelta

import httpx
import pandas as pd
import pytest
import yaml
from builders import DATA
from chat import answer_batch
from conferences import CLEAN, MISSPELT, write_paper
from serving import serving, until

from paperaudit.modules.results.store.folder import load_audit


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    sample = DATA / "sample"
    (folder / "papers.csv").write_text(f"id,paper,code\nmoons,{sample / 'paper.pdf'},{sample / 'code'}\n")
    served = {"name": "spring", "source": "papers.csv", "out": "out", "cron": "0 2 29 2 *", "timezone": "Asia/Tokyo"}
    config = {"checks": ["reproduction"], "conference": {"max_gates": 1, "served": [served]}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    with serving(folder / "home", "--config", folder / "config.yaml") as running:
        yield running
        assert running.stop() == 0
    with pytest.raises(httpx.ConnectError):
        httpx.get(running.address, trust_env=False)


def test_the_api_refuses_a_caller_without_the_secret(server):
    for auth in (None, ("paperaudit", "wrong")):
        assert httpx.post(f"{server.address}/api/flow_runs/filter", auth=auth, trust_env=False).status_code == 401
    assert server.secret not in "".join(server.printed)


def test_it_serves_three_flows_and_the_declared_schedule(server):
    deployments = {item["name"]: item for item in server.api("deployments/filter")}
    assert sorted(deployments) == ["audit", "conference", "reproduce", "spring"]
    (stored,) = deployments["spring"]["schedules"]
    assert (stored["schedule"]["cron"], stored["schedule"]["timezone"]) == ("0 2 29 2 *", "Asia/Tokyo")
    assert deployments["spring"]["global_concurrency_limit"] is None


def test_a_gate_that_is_cancelled_or_out_of_date_gives_up_its_place(server, folder):
    seen = []

    def next_gate():
        (gate,) = until(lambda: server.runs("reproduce", **({"id": {"not_any_": seen}} if seen else {})))
        assert server.reached(gate, "PAUSED")["name"] == "Suspended"
        seen.append(gate["id"])
        return gate

    night, paper = server.start("conference/spring"), folder / "out/papers/moons"
    assert server.reached(night)["message"] == "1 paper: 1 audited."
    assert "No gate for 1: all places are taken" in server.artifacts(night)["Summary"]
    first = next_gate()
    assert f"/v2/runs/flow-run/{first['id']}" in server.artifacts(night)["Gates"]
    server.api(f"flow_runs/{first['id']}/set_state", state={"type": "CANCELLED"}, force=True)
    second = next_gate()
    entry = second["parameters"]["entry"]
    assert entry != first["parameters"]["entry"]

    (paper / "plan.yaml").write_text(yaml.safe_dump({"entries": [{"id": entry, "setup": ["echo ready"]}]}))
    assert "have changed" in server.reached(second)["message"]
    third, start = next_gate(), (datetime.now(UTC) + timedelta(days=1)).replace(microsecond=0)
    server.api(f"flow_runs/{third['id']}/resume", run_input={"decision": "approve", "name": "Bo", "start": str(start)})
    assert server.reached(third)["name"] == "Approved"
    (later,) = server.runs("reproduce", state={"type": {"any_": ["SCHEDULED"]}})
    assert datetime.fromisoformat(later["expected_start_time"]) == start
    (approval,) = (item.approval for item in load_audit(paper).plan if item.approval)
    assert (approval.offer.recipe.setup, approval.grant.setup_network) == (("echo ready",), True)


def test_a_served_audit_links_to_its_report(server, tmp_path):
    audit = server.start("audit/audit", paper=str(write_paper(tmp_path, "moons", CLEAN)), out=str(tmp_path / "out"))
    assert server.reached(audit)["type"] == "COMPLETED"
    (log,) = server.api("logs/filter", logs={"flow_run_id": {"any_": [audit["id"]]}})
    report = re.search(r"Report: (\S+)", log["message"])[1]
    assert f"({report})" in server.artifacts(audit)["Summary"]
    assert not report.startswith(server.address)
    assert "A study of moons" in httpx.get(report, trust_env=False, timeout=120).text


def test_the_command_lists_a_broken_paper_and_a_rerun_audits_only_that(server, tmp_path):
    write_paper(tmp_path / "papers", "sound", MISSPELT)
    (tmp_path / "papers/broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    command = "conference", tmp_path / "papers", "--out", tmp_path / "out", "--checks", "writing"
    first = server.command(*command)
    assert (first.returncode, first.stdout.splitlines()[0]) == (4, "2 papers: 1 audited, 1 failed.")
    runs = server.runs("paper", name={"any_": ["sound", "broken"]})
    assert {run["name"]: run["state_name"] for run in runs} == {"sound": "Completed", "broken": "Failed"}
    (tmp_path / "papers/broken.pdf").unlink()
    again = server.command(*command, "--fail-on", "error")
    assert (again.returncode, again.stdout.splitlines()[0]) == (1, "1 paper: 1 unchanged.")
    assert len(server.runs("paper", name={"any_": ["sound"]})) == 1


def test_a_batch_gathers_the_requests_of_all_papers(server, tmp_path):
    for name in ("first", "second"):
        write_paper(tmp_path / "papers", name, CLEAN)
    command = "conference", tmp_path / "papers", "--out", tmp_path / "out", "--checks", "writing"
    command += "--model", "openai/any", "--batch", tmp_path / "batch"
    assert server.command(*command).returncode == 3
    assert answer_batch(tmp_path / "batch") == ["proofreader", "proofreader"]
    assert server.command(*command).returncode == 0
    assert pd.read_parquet(tmp_path / "out/papers.parquet").input_tokens.tolist() == [100, 100]
