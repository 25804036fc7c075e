import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from uuid import uuid4

import pandas as pd
import psutil
from chat import HANG, ChatServer, empty_answer
from commands import command_line
from conferences import CLEAN, write_paper
from postgres import postgres
from serving import serving, until

from paperaudit.flows import shards


@contextmanager
def started(command, environment):
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            kill(process)


def kill(process):
    """With all that it started, as when its machine is lost."""
    if process.poll() is None:
        for each in [(root := psutil.Process(process.pid)), *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


def worker(server, name):
    variables = {
        "DO_NOT_TRACK": "1",
        "PREFECT_API_URL": f"{server.address}/api",
        "PREFECT_API_AUTH_STRING": server.secret,
        "PREFECT_HOME": f"{server.environment['PAPERAUDIT_HOME']}/{name}",
        "PREFECT_WORKER_QUERY_SECONDS": "1",
    }
    options = "--pool", "papers", "--type", "process", "--limit", "1", "--name", name
    return started([sys.executable, "-P", "-m", "prefect", "worker", "start", *options], server.environment | variables)


def test_a_killed_workers_shard_is_sent_again_with_its_unfinished_papers(tmp_path):
    for name in "ab":
        write_paper(tmp_path / "papers", name, CLEAN)
    (tmp_path / "config.yaml").write_text("checks: [writing]\nconference: {workers: 1}\n")
    with ExitStack() as stack:
        enter = stack.enter_context
        model = enter(ChatServer(lambda body: HANG if len(model.bodies) == 2 else empty_answer(body)))
        server = enter(serving(tmp_path / "home", PREFECT_SERVER_DATABASE_CONNECTION_URL=enter(postgres())))
        first = enter(worker(server, "first"))
        until(lambda: server.api("work_pools/filter"))
        options = "--out", tmp_path / "out", "--config", tmp_path / "config.yaml", "--work-pool", "papers"
        options += "--model", "openai/any", "--api-base", model.url
        chair = enter(started(command_line("conference", tmp_path / "papers", *options), server.environment))
        until(lambda: len(model.bodies) == 2 or chair.poll() is not None)
        kill(first)
        (shard,) = server.runs("shard")  # reported as crashed, to spare the wait for its silence
        server.api(f"flow_runs/{shard['id']}/set_state", state={"type": "CRASHED"}, force=True)
        enter(worker(server, "second"))
        assert chair.communicate(timeout=300)[0].startswith("2 papers: 2 audited.")
        papers = sorted((run["name"], run["state_name"]) for run in server.runs("paper"))
        assert papers == [("a", "Completed"), ("b", "Completed"), ("b", "Crashed")]
    assert len(model.bodies) == 3
    assert pd.read_parquet(tmp_path / "out/papers.parquet").paper_id.tolist() == ["a", "b"]


def test_a_shard_is_silent_since_its_last_beat_and_not_while_it_is_queued(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(shards, "time", clock)
    shard = shards._Shard(1, 1, [], tmp_path / "shard.json", uuid4(), heard=0)
    now = 500
    assert shard.silence(queued=True) == 0
    now = 520
    assert shard.silence(queued=False) == 20
    (tmp_path / "shard.beat").write_text("alive")
    assert shard.silence(queued=False) == 0
    now = 900
    assert shard.silence(queued=False) == 380
