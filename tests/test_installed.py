"""The package as pip installs it, used inside a repository whose names clash with ours."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from builders import DATA
from programs import require

PROJECT = DATA.parent
WATCH = """
import os, sys
def watch(event, args):
    target = {"socket.connect": lambda: args[1][0], "socket.getaddrinfo": lambda: args[0]}.get(event)
    if target:
        with open(os.environ["CONNECTIONS"], "a") as log:
            print(target(), file=log)
        if target() not in ("127.0.0.1", b"127.0.0.1", "localhost"):
            raise OSError("the test allows loopback alone")
sys.addaudithook(watch)
"""


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=400, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in ("src", "flows", "modules", "configs"):
        shutil.copytree(PROJECT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", "*.egg-info"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, folder)
    return folder


def wheel(source):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-index", "--no-build-isolation", source, cwd=source)
    return next(source.glob("*.whl"))


def git_url(source):
    git = require("git", "apt install git"), "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"
    for step in (("init",), ("add", "."), ("commit", "-m", "All")):
        call(*git, *step)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize(("package", "command"), [(wheel, "audit"), (git_url, "check")])
def test_it_imports_nothing_from_the_repository_and_stays_on_loopback(tmp_path, source, package, command):
    call(sys.executable, "-m", "venv", "--without-pip", venv := tmp_path / "venv")
    site = next(venv.glob("lib/python*/site-packages"))
    install = "install", "--no-deps", "--no-index", "--no-build-isolation", "--target", site
    call(sys.executable, "-m", "pip", *install, package(source))
    (site / "dependencies.pth").write_text(f"{sysconfig.get_path('purelib')}\nimport watch\n")
    (site / "watch.py").write_text(WATCH)
    shutil.rmtree(source)

    study = shutil.copytree(DATA / "sample", tmp_path / "my stüdy")
    for name in ("modules/__init__.py", "configs/__init__.py", "flows/__init__.py", "random.py", "yaml.py"):
        (study / name).parent.mkdir(exist_ok=True)
        (study / name).write_text(f"open({str(tmp_path / 'imported')!r}, 'w')")
    (connections := tmp_path / "connections").touch()
    options = ["--format", "json", "--fail-on", "never"] if command == "check" else []
    program = venv / "bin" / "python", site / "bin" / "paperaudit"
    environment = os.environ | {"CONNECTIONS": str(connections)}
    printed = call(*program, command, "paper.pdf", "--code", "code", *options, cwd=study, env=environment)

    audit = json.loads(printed if options else (study / "paperaudit-out" / "audit.json").read_text())
    assert "code" in {finding["check"] for finding in audit["findings"]}
    assert not (tmp_path / "imported").exists()
    assert set(connections.read_text().split()) <= {"127.0.0.1", "b'127.0.0.1'", "localhost"}
    assert bool(connections.read_text()) == (command == "audit")
