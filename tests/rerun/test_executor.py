import json
import os
import zipfile

import pytest
from chat import ChatServer, Fault, in_turn, prompt_of
from programs import require
from studies import SCRIPT, TARGET, approve_and_run, decide, edit_plan, log_of, make_study, require_sandbox

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running import sandbox
from paperaudit.modules.rerun.running.executor import execute
from paperaudit.modules.results.store.folder import load_audit

PATCH = '--- a/run.py\n+++ b/run.py\n@@ -1 +1 @@\n-raise SystemExit("broken")\n+print("test accuracy:", 140 / 2)'


@pytest.fixture(autouse=True)
def sandbox_works():
    require_sandbox()


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    """Two versions of one package, in a folder that stands for the user's index."""
    (folder := tmp_path / "wheels").mkdir()
    for version, text in (("1.0", "SCORE = 91.5"), ("2.0", "")):
        with zipfile.ZipFile(folder / f"scorer-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("scorer.py", text)
            info = f"scorer-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: scorer\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.delenv("UV_FIND_LINKS", raising=False)


def repair(**fields):
    return {"cause": "it broke", "pins": [], "setup": None, "commands": None, "patch": None} | fields


def with_model(study, server):
    return Study(study.out, overrides={"model": {"name": "openai/scripted", "api_base": server.url, "retries": 0}})


def test_a_wrong_number_joins_the_audit_with_its_log_line(tmp_path):
    study = make_study(tmp_path, r'print("10%\r\x1b[32m20%\x1b[0m\ntest accuracy:", 351 / 500)')
    entry = approve_and_run(study)
    (finding,) = load_audit(study.out).findings
    assert (finding.check, finding.severity, entry.outcome.comparisons[0].measured) == ("reproduction", "error", 70.2)
    log = finding.evidence[1]
    assert (study.out / log.path).read_text().splitlines()[log.line - 1] == log.quote == "test accuracy: 0.702"
    assert "gave 70.2" in (study.out / "report.md").read_text()


def test_a_crash_is_no_finding(tmp_path):
    study = make_study(tmp_path, 'print("test accuracy: 12.0")\nimport absent_module')
    entry = approve_and_run(study)
    assert (entry.state, load_audit(study.out).findings) == ("could_not_run", ())
    assert entry.reason == "`python run.py` exited with 1: ModuleNotFoundError: No module named 'absent_module'"


def test_only_what_the_commands_wrote_is_a_result(tmp_path):
    entry = {
        "targets": [TARGET | {"file": "./r.txt"}, TARGET | {"name": "printed"}],
        "setup": ["echo test accuracy: 9"],
    }
    study = make_study(tmp_path, "pass", entry, files={"r.txt": "test accuracy: 91.5"})
    assert [item.measured for item in approve_and_run(study).outcome.comparisons] == [None, None]
    (tmp_path / "code/run.py").write_text("open('r.txt', 'w').write(f'test accuracy: {9149 * 5 / 500}')")
    assert [item.measured for item in approve_and_run(study).outcome.comparisons] == [91.49, None]


def test_a_corrected_label_needs_no_new_run(tmp_path):
    study = make_study(tmp_path, 'print("top-1 =", 183 / 2)')
    assert approve_and_run(study).outcome.verdict is None
    edit_plan(study.out, targets=[TARGET | {"label": "top-1"}])
    assert study.entry("run").outcome.verdict == "pass"


def test_without_a_sandbox_it_refuses_until_told_and_says_so(tmp_path, monkeypatch):
    decide(study := make_study(tmp_path))
    monkeypatch.setattr(sandbox.shutil, "which", lambda name: None)
    with pytest.raises(InputError, match="apt install bubblewrap"):
        execute(study, "run")
    assert execute(study, "run", allow_unsandboxed=True).outcome.verdict == "pass"
    assert not next(entry for entry in load_audit(study.out).plan if entry.id == "run").outcome.sandboxed
    assert "No sandbox was used" in (study.out / "report.md").read_text()


def test_a_pin_goes_ahead_and_is_recorded(tmp_path, wheels):
    script = 'from scorer import SCORE\nprint("test accuracy:", SCORE)'
    study = make_study(tmp_path, script, {"setup": ["pip install --no-index scorer"]})
    pins = ["scorer < 2", "other @ file:///other.whl", "--no-deps", "unpinned", "a==1; os_name=='posix'"]
    with ChatServer(in_turn(repair(pins=pins))) as server:
        entry = approve_and_run(with_model(study, server), setup_network=True)
    assert (entry.outcome.verdict, entry.outcome.repairs) == ("pass", ("scorer<2",))
    assert "ImportError" in json.dumps(server.bodies)
    assert [call.role for call in load_audit(study.out).calls] == ["repairer"]


def test_repairs_are_bounded(tmp_path):
    study = make_study(tmp_path, "raise SystemExit(1)", {"setup": ["true"]}, repairs=2)
    with ChatServer(in_turn(*(repair(pins=[f"scorer<{n}"]) for n in range(9, 1, -1)))) as server:
        assert approve_and_run(with_model(study, server)).state == "could_not_run"
    assert (len(server.bodies), len(list(study.out.rglob("run.log")))) == (2, 3)


def test_a_patch_waits_for_its_own_approval_and_is_never_an_error(tmp_path):
    require("git", "apt install git")
    study = make_study(tmp_path, 'raise SystemExit("broken")\r\n')
    with ChatServer(in_turn(repair(patch=PATCH))) as server:
        entry = approve_and_run(with_model(study, server))
    assert (entry.state, entry.outcome.proposal.patch) == ("could_not_run", PATCH)
    assert execute(study, "run") == entry
    entry = approve_and_run(study)
    assert (entry.patch, entry.outcome.verdict, log_of(study, entry)) == (PATCH, "warning", "test accuracy: 70.0\n")
    assert "broken" in (tmp_path / "code/run.py").read_text()


def test_a_failing_model_loses_no_run(tmp_path):
    study = make_study(tmp_path, 'raise SystemExit("broken")')
    with ChatServer(in_turn(Fault(401))) as server:
        assert approve_and_run(with_model(study, server)).reason.endswith("exited with 1: broken")


@pytest.mark.parametrize(("number", "measured"), [("88.0", 88.0), ("91.5", None)])
def test_the_result_reader_can_only_point(tmp_path, number, measured):
    study = make_study(tmp_path, SCRIPT.replace("test accuracy", "held-out").replace("183", "176"))
    with ChatServer(in_turn({"found": [{"target": 1, "file": "(log)", "line": 1, "number": number}]})) as server:
        (comparison,) = approve_and_run(with_model(study, server)).outcome.comparisons
    assert (comparison.measured, comparison.verdict) == (measured, measured and "warning")
    assert "91.5" not in prompt_of(server.bodies[0])
