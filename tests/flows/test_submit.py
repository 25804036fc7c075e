"""`--submit` as a user runs it, through the providers' SDKs."""

import os
import signal
import subprocess

import pandas as pd
from batch_services import EXPIRED, AnthropicBatches, OpenAIBatches
from chat import HANG, Fault
from commands import clean_environment, command_line
from conferences import CLEAN, write_paper, writing_config
from typer.testing import CliRunner

import paperaudit
from paperaudit.cli.main import app
from paperaudit.modules.conference.paper import audit_paper
from paperaudit.modules.conference.run import run_to_the_end


def troubled(service):
    """Its first row expires, and its second fails."""
    troubles = [EXPIRED, Fault(500)]
    return service(lambda body: troubles.pop(0) if troubles else service.least(body))


def repeats(server):
    rows = [name for batch in server.sent for name in batch]
    return len(rows) - len(set(rows))


def test_an_audit_that_is_killed_as_it_submits_goes_on_to_the_end(tmp_path, fresh_home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    paper = write_paper(tmp_path, "paper", CLEAN)
    (tmp_path / "config.yaml").write_text("{checks: [writing, consistency], model: {max_wait_seconds: 0.01}}")
    with troubled(OpenAIBatches) as server:
        model = "--model", server.name, "--api-base", server.url, "--batch", "batch", "--submit"
        words = ["audit", str(paper), *model, "--config", "config.yaml", "--out", "out"]
        server.on_create = lambda: os.killpg(first.pid, signal.SIGKILL) or HANG
        with subprocess.Popen(command_line(*words), env=clean_environment(fresh_home), start_new_session=True) as first:
            assert first.wait(200) == -signal.SIGKILL
        server.on_create = lambda: None
        assert CliRunner().invoke(app, words, catch_exceptions=False).exit_code == 0
    assert (repeats(server), server.held) == (2, {})
    assert {check.status for check in paperaudit.load(tmp_path / "out").checks} <= {"ran", "skipped"}


def test_the_papers_of_a_conference_share_their_batches(tmp_path):
    def conduct(run):
        for entry in run.arrivals():
            audit_paper(run.job, entry.usable())
        return run.finish()

    for name in "abc":
        write_paper(tmp_path / "papers", name, CLEAN)
    with troubled(AnthropicBatches) as server:
        model = {"name": server.name, "api_base": server.url, "max_wait_seconds": 0.01}
        config = writing_config(model=model | {"batch": tmp_path / "batch", "submit": True})
        run_to_the_end(str(tmp_path / "papers"), tmp_path / "out", config, conduct)
    assert ([len(batch) for batch in server.sent], server.held) == ([3, 2], {})
    papers = pd.read_parquet(tmp_path / "out/papers.parquet")
    assert list(zip(papers.state, papers.unchanged, strict=True)) == [("audited", False)] * 3
