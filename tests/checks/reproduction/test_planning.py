import pytest
from builders import make_context, make_paper, make_repo
from hypothesis import given
from hypothesis import strategies as st
from studies import SCRIPT, SENTENCE, TARGET, audit_into, edit_plan, make_study, write_study

from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.checks.reproduction.planning.commands import calls_in
from paperaudit.modules.checks.reproduction.planning.order import arranged
from paperaudit.modules.checks.reproduction.planning.verify import verified
from paperaudit.modules.checks.reproduction.steps import plan_by_model
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.plan import Blocker, Estimate, PlanEntry
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.rerun.deciding.study import Study


def planned(folder, commands, text=SENTENCE, **files):
    files = {"README.md": f"```sh\n{commands}\n```\n", "run.py": SCRIPT} | files
    return Study(audit_into(folder / "out", *write_study(folder, files, text))).plan()


def test_a_documented_command_is_matched_to_the_paper(tmp_path):
    (entry,) = planned(tmp_path, "pip install numpy\npython run.py --fast-mode 2>&1", **{"requirements.txt": "numpy"})
    assert (entry.setup, entry.origin.line) == (("uv pip install -r ./requirements.txt",), 3)
    assert [(target.value, target.label) for target in entry.targets] == [("91.5", "test accuracy")]
    assert entry.notes == ("run.py does not seem to define --fast-mode.",)


@pytest.mark.parametrize(
    ("name", "text", "setup"),
    [
        ("pyproject.toml", "[project]\nname = 'x'", "uv pip install -e ."),
        ("environment.yml", "dependencies: [python]", 'micromamba create -y -p "$CONDA_ENV" -f ./environment.yml'),
        ("run.py", "import os, sklearn, unheard_of", "uv pip install scikit-learn"),
        ("run.py", "import bs4, pandas\npandas.read_html(page)", "uv pip install beautifulsoup4 pandas lxml"),
    ],
)
def test_the_set_up_follows_the_repository(tmp_path, name, text, setup):
    assert planned(tmp_path, "python run.py", **{name: text})[0].setup == (setup,)


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("python gone.py", "missing_code"),
        ("python run.py --weights saved/best.json", "missing_weights"),
        ("python run.py --data /path/to/images", "missing_data"),
        ("python run.py --save-model best.pt", None),
    ],
)
def test_blockers(tmp_path, command, kind):
    (entry,) = planned(tmp_path, command)
    assert (entry.blocker and entry.blocker.kind) == kind


@pytest.mark.parametrize(
    ("first", "blocked"),
    [("sed s/a/b/ run.py > new.py", False), ("cp run.py ./new.py", False), ("cp run.py renew.py", True)],
)
def test_a_script_that_an_earlier_line_writes_is_not_missing(first, blocked):
    entry = PlanEntry(id="", title="Made", mode="analysis", commands=(first, "python new.py"))
    assert (verified(entry, make_repo({"run.py": SCRIPT})).blocker is not None) == blocked


PACKAGE = {"lib/__init__.py": "", "lib/net.py": "class Net: ...", "lib/every.py": "from os import *"}
LOADS = 'parser.add_argument("model", nargs="?", default="saved/best.pt")\n'


@pytest.mark.parametrize(
    ("command", "text", "kind"),
    [
        ("python go.py", "from lib.gone import Net\n", "missing_code"),
        ("python go.py", "from lib.net import Net, Other\n", "missing_code"),
        ("python go.py", "from lib.net import Net as Other\n", None),
        ("python go.py", "from lib.every import getcwd\nfrom lib._version import v\nfrom scipy.io import x\n", None),
        ("python go.py", "try:\n    from lib.gone import Net\nexcept ImportError:\n    pass\n", None),
        ("python go.py", LOADS, "missing_weights"),
        ("python go.py other", LOADS, None),
        ("python go.py", LOADS + "torch.save(net, args.model)\n", None),
        ("python run.py && python go.py", LOADS, None),
        ("bash go.sh", "set -e\nmodule load cuda\n", "resources"),
        ("bash go.sh", "srun hostname\n", "resources"),
        ("bash go.sh", "for n in 1 2; do\n  sbatch job $n\ndone\n", "resources"),
        ("bash go.sh", "if which sbatch; then\n  sbatch job\nfi\n", None),
        ("bash go.sh", "#SBATCH -N 1\nmodule load cuda\n", None),
    ],
)
def test_a_script_that_cannot_start_is_blocked(tmp_path, command, text, kind):
    (entry,) = planned(tmp_path, command, **PACKAGE, **{"go.sh" if "bash" in command else "go.py": text})
    assert (entry.blocker and entry.blocker.kind) == kind


def test_a_patch_lifts_a_blocker_that_it_may_mend(tmp_path):
    (entry,) = planned(tmp_path, "python go.py", **PACKAGE, **{"go.py": "from lib.net import Other\n"})
    edit_plan(tmp_path / "out", id=entry.id, commands=list(entry.commands), patch="+++ b/lib/net.py\n+Other = Net\n")
    assert (entry.state, Study(tmp_path / "out").entry(entry.id).state) == ("blocked", "waiting")


def test_a_download_in_imported_code_is_noted_but_not_granted(tmp_path):
    (entry,) = planned(tmp_path, "python run.py", **{"run.py": "import data", "data.py": "urlretrieve(URL)"})
    assert entry.notes == ("data.py may download files, which needs the network in the run.",)
    assert not entry.needs_network


def test_a_file_that_only_defines_things_is_no_experiment(tmp_path):
    plan = planned(tmp_path, "ls", **{"scorer.py": 'import os\n\ndef score(x):\n    print("precision:", x)\n'})
    assert [entry.commands for entry in plan] == [("python run.py",)]


def test_an_imported_script_lends_no_target(tmp_path):
    plan = planned(tmp_path, "python other.py", **{"other.py": "import run", "run.py": f"def main():\n    {SCRIPT}"})
    assert plan[0].targets == ()


@pytest.mark.parametrize(
    "text",
    [
        "We use a learning rate of 0.01 on a cross-entropy loss.",
        "Table 1: Hyper-parameters.\n\n| Name | Ours |\n|---|---|\n| Loss scaling | 1.0 |\n",
    ],
)
def test_a_setting_is_no_result(tmp_path, text):
    assert planned(tmp_path, "python run.py", text, **{"run.py": 'print("loss:", 1)'})[0].targets == ()


def test_a_table_gives_spread_and_scale(tmp_path):
    text = "Table 1: Results, multiplied by 10^3.\n\n| Model | Test loss |\n|---|---|\n| Ours | 37 ± 2 |\n"
    (target,) = planned(tmp_path, "python run.py", text, **{"run.py": 'print("test loss:", 1)'})[0].targets
    assert (target.value, target.spread, target.scale, target.certain) == ("37", 2, 1000, False)


def test_order_budget_and_shared_blockers():
    gone = Blocker(kind="missing_weights", reason="a.pt is gone")
    fields = {
        "low": {"priority": "low", "estimate": Estimate(cpu_hours=0.5)},
        "training": {"mode": "training", "estimate": Estimate(cpu_hours=5)},
        "blocked": {"blocker": gone},
        "too": {"blocker": gone},
        "ready": {},
        "high": {"priority": "high", "mode": "training", "estimate": Estimate(cpu_hours=1)},
    }
    plan = arranged(
        [PlanEntry(id=key, title=key, **more) for key, more in fields.items()], ReproductionConfig(cpu_hours=3)
    )
    assert [entry.id for entry in plan] == ["high", "ready", "blocked", "too", "training", "low"]
    assert [entry.state for entry in plan] == ["waiting", "waiting", "blocked", "blocked", "over_budget", "waiting"]
    assert plan[3].blocker.kind == "same_blocker"


def test_fewer_epochs_make_a_run_shortened(tmp_path):
    (entry,) = planned(tmp_path, "python run.py --epochs 90")
    edit_plan(tmp_path / "out", id=entry.id, commands="python run.py --epochs 2")
    assert (entry.shortened, Study(tmp_path / "out").entry(entry.id).shortened) == (False, True)


def test_a_target_that_the_paper_lacks_is_left_out_with_a_note(tmp_path):
    entry = make_study(tmp_path, entry={"targets": [TARGET | {"value": 99}]}).entry("run")
    assert entry.targets == ()
    assert "does not print 99" in entry.notes[0]


@pytest.mark.parametrize(
    ("fields", "message"), [({"comands": "x"}, "entries.1.comands"), ({"id": "../x"}, "entries.1.id")]
)
def test_a_bad_edit_is_named(tmp_path, fields, message):
    with pytest.raises(InputError, match=message):
        make_study(tmp_path, entry=fields).plan()


def test_a_model_plan_is_checked_against_paper_and_repository(tmp_path):
    target = dict.fromkeys(("spread", "baseline", "file", "scale")) | {"line_has": "", "position": 1, "certain": True}
    run = dict.fromkeys(("gpu_hours", "download_gb", "storage_gb", "blocker")) | {"blocker_reason": "", "cpu_hours": 2}
    run |= dict.fromkeys(("shortened", "needs_network", "needs_gpu"), False) | {"claims": ["made-up"], "setup": []}
    run |= {"title": "Main", "mode": "evaluation", "priority": "high", "commands": ["python run.py"]}
    runs = [
        run | {"targets": [target | TARGET, target | TARGET | {"value": "95.0"}]},
        run | {"targets": [], "commands": ["python invented.py"]},
    ]
    repo, answers = make_repo({"run.py": SCRIPT}), {"planner": {"runs": runs}}
    result = plan_by_model(make_context(make_paper(SENTENCE), repo, answers, {CLAIMS: Result()}, tmp_path))
    first, second = result.plan
    assert ([target.value for target in first.targets], first.claims, result.dropped) == (["91.5"], (), 1)
    assert (first.estimate.cpu_hours, second.blocker.kind) == (2, "missing_code")


@given(st.lists(st.sampled_from(["python", "cd", "-m", "run.py", "&&", "|", "'", '"', "\\", "a=1", "..", "#", ""])))
def test_any_shell_line_is_read(tokens):
    assert all(call.script.endswith(".py") for call in calls_in(" ".join(tokens), make_repo({"run.py": ""})))
