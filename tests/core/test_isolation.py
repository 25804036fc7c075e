import os
import re
import subprocess
import sys
from contextlib import closing

import pytest

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.isolation import Child, StoppedError, isolated


def test_errors_cross_over_and_printing_does_no_harm():
    with closing(Child(500, 60, "key")) as child:
        assert child.call(os.write, 1, b"noise\n") == 6
        with pytest.raises(ValueError, match="invalid literal"):
            child.call(int, "x")
        assert child.call(eval, "'prefect' in __import__('sys').modules") is False


def test_a_hang_in_c_code_is_stopped():
    with pytest.raises(StoppedError, match=r"a\.pdf: took more than 1 s.*limits\.read_seconds"):
        isolated(re.match, "(a+)+b", "a" * 80, limits=Limits(read_seconds=1), name="a.pdf")


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux enforces the cap")
def test_memory_is_capped():
    with pytest.raises(StoppedError, match=r"limits\.memory_mb"):
        isolated(bytearray, 400 << 20, limits=Limits(memory_mb=200))


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux enforces the cap")
def test_a_command_can_cap_its_own_memory_for_a_while():
    script = """
from paperaudit.modules.core.isolation import StoppedError, memory_limit
try:
    with memory_limit(200, "a.pdf"):
        bytearray(400 << 20)
except StoppedError as error:
    print(error, len(bytearray(400 << 20)) >> 20)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert re.fullmatch(r"a\.pdf: needs more than 200 MB.* 400\n", printed)


def test_a_crash_costs_one_call():
    with closing(Child(500, 60, "key")) as child:
        first = child.call(os.getpid)
        assert child.call(os.getpid) == first
        with pytest.raises(StoppedError, match="crashed"):
            child.call(os._exit, 7)
        assert child.call(os.getpid) not in (first, os.getpid())


def test_nothing_is_imported_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    assert isolated(abs, -1, limits=Limits()) == 1
