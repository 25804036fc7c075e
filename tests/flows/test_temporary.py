import os
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
from chat import HANG, ChatServer
from commands import clean_environment, command_line
from conferences import CLEAN, write_paper
from serving import until


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def environment(tmp_path):
    return clean_environment(tmp_path / "home")


def test_a_signal_to_the_whole_group_ends_the_command_without_a_traceback(tmp_path, environment):
    paper = write_paper(tmp_path, "a", CLEAN)
    with ChatServer(lambda body: HANG) as model:
        options = ("--out", tmp_path / "out", "--checks", "writing", "--model", "openai/x", "--api-base", model.url)
        command = command_line("audit", paper, *options)
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True, process_group=0) as process:
            until(lambda: model.bodies)
            children = psutil.Process(process.pid).children(recursive=True)
            os.killpg(process.pid, signal.SIGTERM)
            assert "Traceback" not in process.communicate()[1]
    assert process.returncode == -signal.SIGTERM
    until(lambda: not any(map(alive, children)), 120)


def test_a_killed_command_leaves_no_server_behind(tmp_path, environment):
    for name in "abcdef":
        write_paper(tmp_path / "papers", name, CLEAN)
    command = command_line("conference", tmp_path / "papers", "--out", tmp_path / "out", "--checks", "writing")
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("[1/6]")
        children = psutil.Process(process.pid).children(recursive=True)
        assert any("paperaudit.flows.temporary_server" in child.cmdline() for child in children)
        process.kill()
    try:
        until(lambda: not any(map(alive, children)), 120)
    finally:
        for child in filter(alive, children):
            child.kill()
