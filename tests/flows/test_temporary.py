import os
import subprocess
from contextlib import suppress

import psutil
from commands import command_line
from conferences import CLEAN, write_paper
from serving import until


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_killed_command_leaves_no_server_behind(tmp_path):
    for name in "abcdef":
        write_paper(tmp_path / "papers", name, CLEAN)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment["PAPERAUDIT_HOME"] = str(tmp_path / "home")
    command = command_line("conference", tmp_path / "papers", "--out", tmp_path / "out", "--checks", "writing")
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("[1/6]")
        children = psutil.Process(process.pid).children(recursive=True)
        assert any("uvicorn" in child.cmdline() for child in children)
        process.kill()
    try:
        until(lambda: not any(map(alive, children)), 120)
    finally:
        for child in filter(alive, children):
            child.kill()
