import os
import subprocess
import sys
import time

import pytest

from paperaudit.modules.core.pacing import wait_turn

DAY = 86_400


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def test_a_turn_taken_by_another_process_is_waited_for(tmp_path, waits):
    script = "import sys, pathlib, paperaudit.modules.core.pacing as p; "
    script += "p.wait_turn(pathlib.Path(sys.argv[1]), 'dblp', 1)"
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    wait_turn(tmp_path, "dblp", DAY)
    assert waits == [pytest.approx(DAY, rel=0.1)]


def test_each_name_has_a_limit_of_its_own(tmp_path, waits):
    wait_turn(tmp_path, "dblp", DAY)
    wait_turn(tmp_path, "arxiv", DAY)
    assert waits == []


def test_a_clock_that_was_set_back_costs_one_interval(tmp_path, waits):
    wait_turn(tmp_path, "dblp", 2)
    os.utime(tmp_path / "dblp.turn", (time.time() + DAY,) * 2)
    wait_turn(tmp_path, "dblp", 2)
    assert waits == [2]
