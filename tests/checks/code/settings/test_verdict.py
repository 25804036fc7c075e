import pytest
from builders import DATA
from stated_and_used import accused, check, cited

from paperaudit.modules.checks.code.settings.verdict import check_settings
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.code.reader import read_repo
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.pipeline.config import load_config

MAIN = "\nif __name__ == '__main__':\n    main()\n"


def readme(*commands):
    return "\n".join(["```", *commands, "```"])


class TestWhatReadersReport:
    def test_a_rate_in_a_config_file(self):
        files = {"main.py": "load('baseline.yaml')", "baseline.yaml": "optimizer_args:\n  base_lr: 0.0001"}
        assert accused(check("The initial learning rate is 0.001.", files)) == ["baseline.yaml:2"]

    def test_an_appendix_table_against_one_models_config(self):
        table = ["Setting | Tiny | Huge", "Weight decay | 0.01 | 0.01", "Batch size | 64 | 512"]
        files = {
            "train.py": MAIN,
            "models/tiny.yml": '{\n"weight-decay": 0.01,\n"batch-size": 64}',
            "models/huge.yml": '{\n"weight-decay": 0.1,\n"batch-size": 512}',
        }
        (finding,) = check("", files, table).findings
        assert (cited(finding), finding.severity) == (["models/huge.yml:2"], "warning")

    def test_an_attribute_in_one_experiments_config(self):
        files = {f"exp/{name}/train.py": "from config import C" + MAIN for name in ("voc", "city")}
        files |= {"exp/voc/config.py": "C.weight_decay = 5e-4\nC.lr = 0.01"}
        files |= {"exp/city/config.py": "C.weight_decay = 1e-4\nC.lr = 0.01"}
        assert accused(check("On City we use a weight decay of 5e-4 and lr 0.01.", files)) == ["exp/city/config.py:1"]

    def test_a_derived_rate(self):
        files = {
            "train.py": "cfg = load('c.yaml')\nlr = cfg.lr * cfg.bs * cfg.devices\nLamb(w, lr=lr)",
            "c.yaml": "lr: 1e-4\nbs: 3\ndevices: 8",
        }
        (finding,) = check("We use a learning rate of 2.4 × 10^-4.", files).findings
        assert cited(finding) == ["train.py:2"]
        assert "0.0024" in finding.observation
        assert not check("We use a learning rate of 2.4 × 10^-3.", files).findings

    def test_the_readmes_command(self):
        command = "python train.py --lr 0.1 --epochs 3 \\\n --weight_decay 1e-3 \\\n"
        command += " --per_device_train_batch_size 32 \\\n --warmup_steps 500"
        text = "We use lr 0.1, 3 epochs, a weight decay of 0.01, a batch size of 16 and a warmup proportion of 6%."
        result = check(text, {"train.py": MAIN, "README.md": readme(command)})
        assert accused(result) == ["README.md:3", "README.md:4"]
        assert result.settings[-1].match == "unchecked"  # a share cannot be compared with a count

    def test_a_default_in_one_of_two_scripts(self):
        files = {
            "training_imagenet.py": "p.add_argument('--weight_decay', default=1e-4)\nepochs = 90\nlr = 0.3",
            "training_cifar.py": "p.add_argument('--weight_decay', default=5e-4)",
        }
        text = "For ImageNet, the weight decay is 5e-4."
        assert [(row.match, row.used) for row in check(text, files).settings] == [("unchecked", "0.0001")]
        assert accused(check(f"{text}\nWe train for 90 epochs with lr 0.3.", files)) == ["training_imagenet.py:1"]

    def test_a_schedule(self):
        files = {"train.py": "scheduler = CosineAnnealingLR(opt, 10)\nbatch_size = 8" + MAIN}
        assert accused(check("We use step decay for the learning rate, and a batch size of 8.", files)) == [
            "train.py:1"
        ]
        rows = check("The learning rate is divided by 10 at epochs 30 and 60.", files).settings
        assert (rows[-1].stated, rows[-1].used, rows[-1].match) == ("step decay", "CosineAnnealingLR", "unchecked")


class TestWhatReadersReportWrongly:
    def test_an_unused_file(self):
        files = {"train.py": "lr = 0.01" + MAIN, "old.py": "lr = 0.1" + MAIN, "README.md": readme("python train.py")}
        (row,) = check("We use a learning rate of 0.01.", files).settings
        assert row.match == "matched"

    def test_an_exception_in_the_appendix(self):
        files = {"train.py": "weight_decay = 0" + MAIN}
        text = "We use a weight decay of 1."
        assert check(text, files).findings
        assert not check(f"{text}\nIn the experiment of Figure 1 we use no weight decay.", files).findings

    def test_decay_outside_the_optimiser(self):
        code = "opt = Adam(w, lr=0.002)\nclass Average:\n  def __init__(self):\n    self.wd = 0.02 * args.lr"
        assert not check("We apply a weight decay of 0.02.", {"train.py": code + MAIN}).findings


@pytest.mark.parametrize(
    ("text", "code", "command"),
    [
        ("We use a learning rate of 0.00033.", "lr = 1 / 3000", ""),
        ("We use a batch size of 256 on 8 GPUs.", "batch_size = 32", ""),
        ("We use a batch size of 256.", "batch_size = 32", "--nproc_per_node 4 train.py --grad_accum 2"),
        ("We use a dropout of 0.2.", "keep_prob = 0.8", ""),
        ("We use a dropout of 20%.", "dropout = 0.2", ""),
        ("The learning rate is chosen from {0.1, 0.01}.", "lr = 0.01", ""),
        ("The dropout is between 0.1 and 0.5.", "dropout = 0.3", ""),
    ],
)
def test_restated_values_agree(text, code, command):
    files = {"train.py": code + MAIN, "run.sh": f"torchrun {command or 'train.py'}"}
    assert [row.match for row in check(text, files).settings] == ["matched"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The baseline is trained for 300 epochs.", "epochs = 100"),
        ("We tried a learning rate of 0.5.", "lr = 0.1"),
        ("We freeze it for the first 5 epochs.", "epochs = 100"),
        ("We average over 100 runs.", "seed = 123"),
        ("We use a batch size of 64.", "eval_batch_size = 512"),
        ("For Mars-X we use a batch size of 64.", "batch_size = 512"),
        ("We divide them into three groups.", "num_groups = 32"),
        ("The corpus contains 80 classes.", "num_classes = 20"),
        ("We decode with a maximum length of 80 tokens.", "max_input_length = 512"),
        ("We tune 3 learning rates.", "lr = 1.5"),
        ("We use a batch size of 2500.", "batch_size = 100"),
        ("We train with weight decay in {0.01, 0.001}.", "p.add_argument('--weight_decay', default=0)"),
        ("We use batch size 200, a learning rate of 0.001 and a dropout of 0.1.", "batch_size = 128"),
    ],
)
def test_other_things_are_not_accused(text, code):
    assert not check(text, {"train.py": code + MAIN}).findings


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("We use a queue size of 4096.", "p.add_argument('--queue_size', default=1024)"),
        ("We set τ = 0.005.", "p.add_argument('--tau', default=0.02)"),
        ("We average the reward over 10 episodes.", "N_EPISODES = 25"),
        ("We add the KL term with λ = 0.1.", "p.add_argument('--kl_weight', default=0.5)"),
        ("Our targets are refreshed every 20 rounds.", "p.add_argument('--refresh_freq', default=50)"),
        ("We play a total of T = 50 rounds.", "n_rounds = 30"),
        ("We use datasets consisting of 800 graphs.", "N_GRAPHS = 500"),
        ("We use sizes 10, 30, 50, 70 and 100.", "grid = [10, 20, 50, 70, 100]"),
    ],
)
def test_names_outside_the_vocabulary(text, code):
    assert accused(check(text, {"train.py": code + MAIN})) == ["train.py:1"]


def test_the_settings_beside_a_statement_tell_its_run():
    files = {
        "first.py": "lr = 0.3\nepochs = 200\nbatch_size = 256\nmomentum = 0.95" + MAIN,
        "second.py": "lr = 0.05\nepochs = 90\nbatch_size = 64\nmomentum = 0.9" + MAIN,
    }
    text = "We train for 200 epochs with a batch size of 256, a momentum of 0.95 and a learning rate of 0.03."
    assert accused(check(text, files)) == ["first.py:1"]


def test_a_file_that_the_run_does_not_pick_does_not_vouch():
    files = {
        "main.py": "import new, old\np.add_argument('--agent', default='new')" + MAIN,
        "new.py": "def f():\n  Adam(w, lr=3e-4)",
        "old.py": "def f():\n  Adam(w, lr=1e-3)",
    }
    (row,) = check("We use a learning rate of 10^-3.", files).settings
    assert (row.match, row.used) == ("unchecked", "0.0003")


def test_a_symbol_keeps_the_meaning_that_the_paper_gave_it():
    text = "Each update is scaled by the learning rate η.\nWe set η = 0.01."
    assert accused(check(text, {"train.py": "lr = 0.03" + MAIN})) == ["train.py:1"]


def test_a_value_that_is_none_of_the_papers_is_unconfirmed():
    text = "We use a temperature of 0.1.\nThe second model has a temperature of 0.7."
    rows = check(text, {"train.py": "temperature = 0.2" + MAIN}).settings
    assert [(row.match, row.stated, row.used) for row in rows] == [
        ("unchecked", "0.1", "0.2"),
        ("unchecked", "0.7", "0.2"),
    ]
    assert not check(text, {"train.py": "temperature = 0.7" + MAIN}).findings


def test_pretraining_is_compared_with_its_own_file():
    files = {
        "pretrain.py": "lr = 0.003\nepochs = 9" + MAIN,
        "train.py": "lr = 0.002" + MAIN,
        "run.sh": "python train.py",
    }
    assert accused(check("We pre-train the model for 9 epochs.\nWe use a learning rate of 0.001.", files)) == [
        "pretrain.py:1"
    ]


def test_a_copied_toolkit_does_not_vouch():
    files = {"train.py": "import kit.probe\nepochs = 5" + MAIN, "kit/probe.py": "epochs = 3"}
    assert check("We train for 3 epochs.", files).settings[0].match == "matched"
    (row,) = check("We train for 3 epochs.", files | {"kit/LICENSE": "MIT"}).settings
    assert (row.match, row.used) == ("unchecked", "5")


def test_every_copy_of_a_wrong_value_is_cited():
    files = dict.fromkeys(("a.py", "b.py"), "epochs = 5\nlr = 0.1\nbatch_size = 8" + MAIN)
    assert accused(check("We train for 3 epochs with lr 0.1 and a batch size of 8.", files)) == ["a.py:1", "b.py:1"]


@pytest.mark.parametrize(
    "loop", ["for ((s=0; s<4; s++))", "for s in {1..4}", "for s in $(seq 4)", "for s in `seq 0 3`"]
)
def test_a_shell_loop_counts_seeds(loop):
    files = {"train.py": MAIN, "run.sh": f"{loop}\ndo\npython train.py --seed $s\ndone"}
    assert accused(check("We average over 5 seeds.", files)) == ["run.sh:1"]
    assert not check("We average over 4 seeds.", files).findings


@pytest.mark.parametrize(("path", "text"), [("results/a.json", '{"epochs": 5}'), ("talks/a.py", "epochs = 5" + MAIN)])
def test_results_and_talks_are_no_runs(path, text):
    assert not check("We train for 3 epochs.", {"train.py": MAIN, path: text}).findings


def test_a_string_sets_nothing():
    assert not check("We train for 3 epochs.", {"fit.R": 'plot(x, main = "with epochs = 5, as before")'}).findings


def test_a_user_extends_the_vocabulary(tmp_path):
    text, files = "The furnace heat is 900.", {"run.py": "kiln_c = 700" + MAIN}
    path = tmp_path / "words.yaml"
    path.write_text("\ufeffsettings:\n  heat: {paper: [Furnace heat], code: [kiln_c]}", encoding="utf-8")
    assert not check(text, files).findings
    assert accused(check(text, files, settings={"vocabulary": path})) == ["run.py:1"]


@pytest.mark.parametrize(
    "text",
    [
        "settings: {heat: {colour: 1}}",
        "settings: {heat: {paper: ['(']}}",
        "settings: {heat: {patterns: [hot]}}",
        "[",
        "- a",
    ],
)
def test_a_wrong_vocabulary_is_named(tmp_path, text):
    path = tmp_path / "words.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=r"words\.yaml"):
        check("It is hot at 900.", {}, settings={"vocabulary": path})


@pytest.mark.parametrize("paper", ["paper.pdf", "latex/paper.tex"])
@pytest.mark.parametrize(("study", "faults"), [("sample", ["train.py:11", "train.py:13"]), ("sample-corrected", [])])
def test_the_sample(study, faults, paper):
    config = load_config()
    read = read_paper(str(DATA / study / paper), config.limits)
    result = check_settings(read, read_repo(str(DATA / study / "code"), config.limits), PaperAnchors(read), config)
    assert accused(result) == faults
    assert all(finding.severity == "error" for finding in result.findings)
    assert sum(row.match == "matched" for row in result.settings) >= 3


@pytest.mark.parametrize(
    ("sentence", "path", "line", "expected"),
    [
        ("We use a window size of 20.", "main.py", "window_i = 3", []),
        ("We use a window size of 20.", "main.py", "window_size = 3", ["main.py:1"]),
        ("We use a window size of 20.", "simulate_data.py", "window_size = 3", []),
        ("We simulate with a window size of 20.", "simulate_data.py", "window_size = 3", ["simulate_data.py:1"]),
    ],
)
def test_an_index_or_made_up_data_contradicts_nothing(sentence, path, line, expected):
    assert accused(check(sentence, {path: line + MAIN})) == expected
