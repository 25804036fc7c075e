import json
import shutil

import pytest
from builders import DATA
from chat import ChatServer
from commands import SAMPLE, run

import paperaudit

CORRECTED = (DATA / "sample-corrected" / "paper.pdf", *SAMPLE[1:])


@pytest.mark.parametrize("paper", ["paper.pdf", "latex/paper.tex"])
def test_the_planted_faults_are_found_and_the_twin_is_clean(paper):
    found = paperaudit.check(DATA / "sample" / paper, DATA / "sample" / "code").findings
    assert sorted(item.check for item in found) == ["code", "code", "consistency", "statistics", "writing", "writing"]
    assert paperaudit.check(DATA / "sample-corrected" / paper, DATA / "sample" / "code").findings == ()


def test_check_writes_nothing_and_imports_no_framework(tmp_path, fresh_home, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = run("check", *SAMPLE, cwd=tmp_path)
    assert done.returncode == 1
    assert "train.py:11: error: " in done.stdout
    assert not {"prefect", "dspy", "pandas"} & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert [*tmp_path.iterdir(), *fresh_home.iterdir()] == []


def test_check_never_asks_the_model_that_the_config_names(tmp_path):
    with ChatServer() as server:
        (tmp_path / "c.yaml").write_text(f"model: {{name: openai/x, api_base: '{server.url}'}}")
        assert run("check", *CORRECTED, "--config", tmp_path / "c.yaml").returncode == 0
    assert server.bodies == []


def test_ignored_findings_do_not_fail(tmp_path):
    (tmp_path / "c.yaml").write_bytes(b"\xef\xbb\xbfignore:\r\n  - {check: code, path: train.py}\r\n")
    done = run("check", *SAMPLE, "--checks", "code", "--config", tmp_path / "c.yaml", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["findings"]) == (0, [])


def test_diff_of_two_checks(tmp_path):
    for name, pair in (("old.json", SAMPLE), ("new.json", CORRECTED)):
        (tmp_path / name).write_text(run("check", *pair, "--format", "json").stdout)
    forward = run("diff", "old.json", "new.json", "--fail-on", "error", cwd=tmp_path)
    assert (forward.returncode, forward.stdout.splitlines()[0]) == (0, "Fixed: 6")
    backward = run("diff", "new.json", "old.json", "--fail-on", "error", "--format", "json", cwd=tmp_path)
    assert (backward.returncode, len(json.loads(backward.stdout)["new"])) == (1, 6)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["missing.pdf"], "missing.pdf"),
        (["empty.pdf"], "empty.pdf"),
        (["page.pdf"], "page.pdf"),
        (["good.pdf", "--code", "nothing"], "nothing"),
        (["good.pdf", "--config", "typo.yaml"], "Did you mean `rounds`?"),
        (["good.pdf", "--checks", "cod"], "cod"),
        (["good.pdf", "--batch", "b"], "--model"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_earlier_output(tmp_path, arguments, named):
    shutil.copy(SAMPLE[0], tmp_path / "good.pdf")
    (tmp_path / "nothing").mkdir()
    (tmp_path / "out").mkdir()
    files = {
        "empty.pdf": "",
        "page.pdf": "<html>Sign in</html>",
        "typo.yaml": "code: {round: 1}",
        "out/audit.json": "1",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    done = run("audit", *arguments, "--out", "out", cwd=tmp_path)
    (message,) = done.stderr.removeprefix("Reading the paper.\n").splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert named in message
    assert [file.read_text() for file in (tmp_path / "out").iterdir()] == ["1"]
