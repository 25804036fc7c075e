"""The action's own script, run as GitHub's runner starts it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from builders import DATA

ACTION = yaml.safe_load((DATA.parent / "action.yml").read_text())


@pytest.mark.parametrize(("more", "status"), [({}, 1), ({"code-scanning": "true", "fail-on": "never"}, 0)])
def test_findings_become_annotations(tmp_path, more, status):
    shutil.copytree(DATA / "sample", tmp_path / "my study")
    (tmp_path / "more $HOME.md").write_text("# More\n\nWe dried the the leaves.\n")
    (tmp_path / "paperaudit").mkdir()
    (tmp_path / "paperaudit/bin").symlink_to(Path(sys.executable).parent)
    inputs = {name: item.get("default", "") for name, item in ACTION["inputs"].items()} | more
    inputs |= {"paper": "my study/latex/paper.tex", "code": "my study/code", "supplements": "more $HOME.md\n"}
    step = next(step for step in ACTION["runs"]["steps"] if step.get("id") == "check")
    variables = {name: inputs[value.split()[1].removeprefix("inputs.")] for name, value in step["env"].items()}
    variables |= {"RUNNER_TEMP": str(tmp_path), "GITHUB_OUTPUT": str(tmp_path / "output")}
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "::error file=my study/code/train.py,line=11," in done.stdout
    assert " file=more $HOME.md,line=3," in done.stdout
    assert "--fix corrects 2 places." in done.stderr.splitlines()[-1]
    assert (tmp_path / "output").exists() == bool(more)
    if more:
        sarif = Path((tmp_path / "output").read_text().strip().removeprefix("sarif="))
        assert len(json.loads(sarif.read_text())["runs"][0]["results"]) == len(done.stdout.splitlines())
