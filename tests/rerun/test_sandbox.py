"""The walls and caps, tried on files and a loopback server that each test makes for itself."""

import secrets
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest
from studies import SCRIPT, approve_and_run, log_of, make_study, require_sandbox

from paperaudit.modules.rerun.running import sandbox
from paperaudit.modules.rerun.running.workspace import workspace


@pytest.fixture(autouse=True)
def sandbox_works():
    require_sandbox()


@pytest.fixture
def server(tmp_path):
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            http.asked.append(self.path)

    http = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    http.asked = []
    threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
    yield http
    http.shutdown()
    http.server_close()


def trying(*statements):
    """A script that prints, for each statement, whether it worked."""
    lines = "".join(
        f"try:\n    {line}\n    print('done')\nexcept OSError:\n    print('refused')\n" for line in statements
    )
    return f"import os\n{lines}"


def test_files_outside_can_be_neither_read_nor_written(tmp_path, fresh_home):
    (private := tmp_path / "private.txt").write_text("private")
    (fresh_home / "private.txt").write_text("private")
    outside = [
        private,
        fresh_home / "private.txt",
        tmp_path / "code/run.py",
        tmp_path / "out/audit.json",
        "link",
        ".env",
    ]
    script = trying(*(f"open('{path}').read()" for path in outside), f"open('{private}', 'w')", "open('run.py').read()")
    study = make_study(tmp_path, script, files={".env": "KEY=private"})
    (tmp_path / "code/link").symlink_to(private)
    assert log_of(study, approve_and_run(study)).split() == ["refused"] * 7 + ["done"]
    assert private.read_text() == "private"


def test_only_the_work_folders_are_writable(tmp_path):
    paths = "'/', '/usr', '/etc', '/dev', '/tools', os.__file__, sys.executable, '.', '/tmp'"
    script = f"import os, sys\nfor path in ({paths}):\n"
    study = make_study(tmp_path, f"{script}    print(os.access(path, os.W_OK))\nopen('run.py', 'w')\n")
    assert log_of(study, approve_and_run(study)).split() == ["False"] * 7 + ["True"] * 2
    assert (tmp_path / "code/run.py").read_text().startswith("import os")


def test_a_private_folder_inside_a_shown_one_is_covered(tmp_path, monkeypatch):
    (home := tmp_path / "shown/home").mkdir(parents=True)
    monkeypatch.setenv("PAPERAUDIT_HOME", str(home))
    monkeypatch.setenv("PIP_FIND_LINKS", str(home.parent))
    study = make_study(tmp_path, entry={"setup": [f"ls {home.parent}; ls -A {home}; false"]})
    assert log_of(study, approve_and_run(study, setup_network=True)).split() == ["home"]
    assert list(home.iterdir())


def test_keys_stay_out_and_index_settings_reach_only_the_set_up(tmp_path, monkeypatch, server):
    monkeypatch.setenv("SOME_API_KEY", "key-of-the-test")
    monkeypatch.setenv("PIP_INDEX_URL", f"http://name:word@127.0.0.1:{server.server_port}/index")
    monkeypatch.delenv("UV_INDEX_URL", raising=False)
    study = make_study(tmp_path, entry={"setup": ["env"], "commands": ["env"]})
    entry = approve_and_run(study, setup_network=True)
    setup, run = (study.out / entry.outcome.log).with_name("setup.log").read_text(), log_of(study, entry)
    assert f"UV_INDEX_URL=http://127.0.0.1:{server.server_port}/index" in setup
    assert "VIRTUAL_ENV=" in run
    assert "INDEX_URL" not in run
    assert "key-of-the-test" not in setup + run


def test_calls_that_reach_into_the_kernel_are_refused(tmp_path):
    script = "import socket\nprint(open('/proc/self/status').read().split('Seccomp:')[1].split()[0])\n"
    study = make_study(tmp_path, script + trying("socket.socket(socket.AF_VSOCK)", "socket.socket()"))
    assert log_of(study, approve_and_run(study)).split() == ["2", "refused", "done"]


@pytest.mark.parametrize("ending", ["sleep 600", "true"])
def test_no_process_outlives_the_run(tmp_path, ending):
    mark = f"600.{secrets.randbelow(10**9)}"
    line = f"(setsid sleep {mark} >/dev/null 2>&1 &); sleep 0.2; echo started; {ending}"
    study = make_study(tmp_path, entry={"commands": [line]})
    entry = approve_and_run(study, minutes=5 if ending == "true" else 0.05)
    assert ("time limit of 0.05 minutes" in entry.reason) == (ending != "true")
    assert not [item for item in psutil.process_iter(["cmdline"]) if mark in (item.info["cmdline"] or ())]


WAIT = "\nimport time; time.sleep(60)"
BLOCKS = "for n in range(40): (f := {}).write(bytes(2**21)); f.flush(); kept.append(f)"


@pytest.mark.parametrize(
    ("script", "limits", "reason"),
    [
        ("x = b'x' * 300 * 2**20" + WAIT, {"memory_mb": 100}, "memory limit of 100 MB"),
        ("kept = []\n" + BLOCKS.format("open(f'{n}', 'wb')"), {"disk_mb": 20}, "disk limit of 20 MB"),
        ("kept = []\n" + BLOCKS.format("open(f'/dev/shm/{n}', 'wb')") + WAIT, {"disk_mb": 20}, "disk limit"),
        (
            "import tempfile\nkept = []\n" + BLOCKS.format("tempfile.TemporaryFile()") + WAIT,
            {"disk_mb": 20},
            "disk limit",
        ),
        ("open('/tmp/one', 'wb').write(bytes(50 * 2**20))", {"disk_mb": 20}, "disk limit"),
        ("for n in range(5000): print('x' * 1000)", {"output_mb": 1}, "output limit of 1 MB"),
        (
            "import subprocess\nfor n in range(30): subprocess.Popen(['sleep', '60'])" + WAIT,
            {"processes": 15},
            "15 pro",
        ),
    ],
    ids=["memory", "many files", "shared memory", "deleted files", "one file", "output", "processes"],
)
def test_a_run_past_a_cap_is_stopped_and_accuses_nobody(tmp_path, script, limits, reason):
    study = make_study(tmp_path, f"print('test accuracy: 50')\n{script}", **limits)
    entry = approve_and_run(study)
    assert (entry.state, entry.outcome.verdict) == ("could_not_run", None)
    assert reason in entry.reason
    assert (study.out / entry.outcome.log).stat().st_size <= 2**20


def test_a_result_file_that_is_a_link_is_not_followed(tmp_path):
    (private := tmp_path / "private.txt").write_text("test accuracy: 12.3")
    study = make_study(tmp_path, entry={"commands": [f"ln -s {private} result.txt; ln -s {tmp_path} folder"]})
    assert approve_and_run(study).state == "ran"
    assert not list(study.out.glob("runs/*/files"))


def test_the_scratch_folder_is_removed(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    study = make_study(tmp_path, SCRIPT + "import os; os.makedirs('a/b'); os.chmod('a', 0o500)")
    assert approve_and_run(study).outcome.verdict == "pass"
    assert not list(scratch.iterdir())


def test_devices_are_shown_only_with_a_gpu_grant(monkeypatch):
    monkeypatch.setattr(sandbox, "_GPU_DEVICES", ("null",))
    with workspace() as space:
        assert "--dev-bind" not in sandbox.arguments(space, {})
        assert "--dev-bind /dev/null /dev/null" in " ".join(sandbox.arguments(space, {}, gpu=True))
