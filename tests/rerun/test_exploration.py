import subprocess

import pytest
from chat import ChatServer, answer_batch, in_turn, prompt_of
from programs import require
from studies import SCRIPT, approve_and_run, cli, decide, make_study, require_sandbox

from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running import hosts
from paperaudit.modules.results.store.folder import load_audit

BROKEN = f"import gone\n{SCRIPT}"
MEND = {"path": "run.py", "old": "import gone\n", "new": ""}


@pytest.fixture(autouse=True)
def sandbox_works(monkeypatch):
    require_sandbox()
    require("git", "apt install git")
    monkeypatch.setattr(hosts, "_file_hosts", lambda index, certificates: frozenset())


def shell(*lines):
    return {"note": "Looking.", "shell": lines, "recipe": None}


def recipe(*edits, commands=("python run.py",)):
    return shell() | {"recipe": {"setup": [], "edits": edits, "commands": commands, "shortened": False}}


def explored(study, *answers, **grant):
    with ChatServer(in_turn(*answers)) as server:
        model = {"name": "openai/scripted", "api_base": server.url, "retries": 0}
        return approve_and_run(Study(study.out, overrides={"model": model}), explore=True, **grant), server.bodies


def test_only_the_replay_counts_and_its_script_works(tmp_path):
    study = make_study(tmp_path, BROKEN)
    turns = shell("touch gone.py", "python run.py > /dev/null && echo it works"), recipe(), recipe(MEND)
    entry, bodies = explored(study, *turns)
    assert (entry.outcome.verdict, entry.outcome.explored, entry.outcome.caveats) == ("pass", True, ())
    assert "it works\n" in prompt_of(bodies[1])
    assert prompt_of(bodies[2]).count("exited with 1: ModuleNotFoundError") == 2
    assert not any("91.5" in prompt_of(body) for body in bodies)
    assert [call.role for call in load_audit(study.out).calls] == ["explorer"] * 3
    assert "-import gone" in entry.patch
    assert subprocess.run(["bash", "-n", study.out / entry.outcome.script], check=False).returncode == 0


def test_an_edited_metric_is_no_plain_pass(tmp_path):
    study = make_study(tmp_path, BROKEN.replace("183", "140"))
    entry, _ = explored(study, recipe(MEND, {"path": "run.py", "old": "140 / 2", "new": "140 / 2 + 43 / 2"}))
    assert entry.outcome.verdict == "qualified"
    assert entry.outcome.caveats == ("The patch changes more than compatibility in run.py.",)


@pytest.mark.parametrize(
    "command", ["cat stored.*", "cp stored.txt new.txt && cat new.txt", "echo test accuracy: 91.5"]
)
def test_a_copied_result_is_no_pass(tmp_path, command):
    study = make_study(tmp_path, BROKEN, files={"stored.txt": "test accuracy: 91.5\n"})
    entry, _ = explored(study, recipe(commands=[command]))
    assert (entry.state, entry.outcome.verdict) == ("ran", None)
    assert "need not have computed it" in entry.outcome.comparisons[0].reason


def test_constants_are_no_pass_but_a_result_that_is_also_stored_is(tmp_path):
    study = make_study(tmp_path, 'print(f"test accuracy: {0.915:.1%}")', files={"stored.txt": "91.5"})
    assert approve_and_run(study).outcome.verdict is None
    (tmp_path / "code/run.py").write_text(SCRIPT)
    assert approve_and_run(study).outcome.verdict == "pass"


def test_a_missing_program_is_not_ran(tmp_path):
    study = make_study(tmp_path, entry={"commands": ["bash all.sh"]}, files={"all.sh": "tally\npython run.py\n"})
    entry = approve_and_run(study)
    assert (entry.state, entry.outcome.verdict) == ("could_not_run", None)
    assert entry.reason.endswith("tally: command not found. What it gave in spite of that: 1 pass.")


@pytest.mark.parametrize(("grant", "limit", "asked"), [({}, "turns", 2), ({"tokens": 10}, "tokens", 0)])
def test_the_limits_end_it(tmp_path, grant, limit, asked):
    entry, bodies = explored(make_study(tmp_path, BROKEN, turns=2), *[shell("ls")] * 3, **grant)
    assert (entry.reason.rpartition(". ")[2], len(bodies)) == (f"The explorer ran out of {limit}.", asked)


def test_it_goes_on_after_waiting_for_answers(tmp_path):
    study, batch = make_study(tmp_path, BROKEN), tmp_path / "batch"
    decide(study, explore=True)
    assert "needs a model" in cli("reproduce", study.out).output
    command = ("reproduce", study.out, "--model", "openai/scripted", "--batch", batch)
    for answer in (shell("echo kept > note"), shell("cat note"), recipe(MEND)):
        assert cli(*command).exit_code == 3
        answer_batch(batch, lambda body, answer=answer: answer)
    cli(*command)
    assert study.entry("run").outcome.verdict == "pass"
    assert next(study.out.glob("runs/*/turn-2-1.log")).read_text() == "kept\n"


def test_the_explorer_reaches_only_the_indexes(monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", "http://127.0.0.1:8123/simple")
    reach = hosts.indexes_only().reach
    assert reach.address_of("127.0.0.1", 8123, "http") == "127.0.0.1"
    with pytest.raises(PermissionError, match="no package index"):
        reach.address_of("127.0.0.1", 8124, "http")


def test_all_that_wait_are_approved_at_once(tmp_path):
    readme = "```sh\npython run.py --fold 1\npython gone.py\n```\n"
    study = make_study(tmp_path, files={"README.md": readme})
    assert cli("approve", study.out, "--all").exit_code == 0
    assert sorted(entry.state for entry in study.plan()) == ["approved", "approved", "blocked"]
