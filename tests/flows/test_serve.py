import httpx
import pandas as pd
import pytest
import yaml
from builders import DATA
from chat import answer_batch
from conferences import CLEAN, MISSPELT, write_paper
from serving import serving

from paperaudit.modules.results.store.folder import load_audit


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    sample = DATA / "sample"
    (folder / "papers.csv").write_text(f"id,paper,code\nmoons,{sample / 'paper.pdf'},{sample / 'code'}\n")
    served = {"name": "spring", "source": "papers.csv", "out": "out", "cron": "0 2 29 2 *", "timezone": "Asia/Tokyo"}
    config = {"conference": {"gate_priority": "low", "max_gates": 1, "served": [served]}}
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
    assert deployments["spring"]["global_concurrency_limit"]["limit"] == 1


def test_a_declared_conference_opens_gates_up_to_the_cap_and_approves_none(server, folder):
    assert server.reached(server.start("conference/spring"))["message"] == "1 paper: 1 audited."
    (paper,) = server.runs("paper", name={"any_": ["moons"]})
    assert sorted(server.artifacts(paper)) == ["Findings", "Reproduction plan", "Summary"]
    (gate,) = server.runs("reproduce")
    assert server.reached(gate, "PAUSED")["name"] == "Suspended"
    assert sorted(entry.state for entry in load_audit(folder / "out/papers/moons").plan) == [
        "blocked",
        "waiting",
        "waiting",
    ]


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
