"""Lines that look like a contradiction and are none. Each has a twin, one detail apart, that is one."""

import pytest
from stated_and_used import accused, check

MAIN = "\nif __name__ == '__main__':\n    main()\n"
EPOCHS = "We train for 80 epochs."


def inside(*lines):
    return "def fit():\n" + "".join(f"    {line}\n" for line in lines)


TWINS = {
    "an evaluation's batch": (
        "We use a batch size of 256.",
        "eval_bs = 64\nDataLoader(data, batch_size=eval_bs)",
        "bs = 64\nDataLoader(data, batch_size=bs)",
    ),
    "a counter": (EPOCHS, "p.add_argument('--epoch_count', default=1)", "p.add_argument('--epoch_count', default=50)"),
    "an option that is off": (
        "We use a weight decay of 0.01.",
        "p.add_argument('--weight_decay', default=0)",
        "p.add_argument('--weight_decay', default=0.05)",
    ),
    "a search's trials": ("We average over three runs.", "n_trials = 20", "n_runs = 20"),
    "the output layer": ("We use a two-layer network.", "num_layers = 1", "num_layers = 5"),
    "another unit": (
        "The learning rate is halved at epochs 20 and 30.",
        "milestones = [200, 300]",
        "milestones = [20, 40]",
    ),
    "a scheduler's gamma": ("We use a discount factor of 0.99.", "StepLR(opt, gamma=0.5)", "Agent(gamma=0.5)"),
    "AdamW that decays nothing": (
        "We use Adam with lr 0.2.",
        "AdamW(w, lr=0.2, weight_decay=0)",
        "AdamW(w, lr=0.2, weight_decay=0.1)",
    ),
    "a schedule's shape": (
        "We use a linear learning rate schedule for 80 epochs.",
        "epochs = 80\nOneCycleLR(opt, anneal_strategy='linear')",
        "epochs = 80\nOneCycleLR(opt)",
    ),
    "a computed twin": (
        "We use a momentum of 0.9.",
        inside("A(momentum=0.5)", "B(momentum=pick())"),
        inside("A(momentum=0.5)"),
    ),
    "a detail of one function": ("We use 16 channels.", inside("Net(channels=8)"), "CHANNELS = 8"),
    "a size's other part": (
        "We use an embedding size of 100.",
        "p.add_argument('--pos', default=16)\nNet(embed_dim=args.pos)",
        "p.add_argument('--embed_dim', default=16)",
    ),
}


@pytest.mark.parametrize("kind", TWINS)
def test_code_that_proves_nothing(kind):
    text, innocent, wrong = TWINS[kind]
    assert not check(text, {"train.py": innocent + MAIN}).findings
    assert accused(check(text, {"train.py": wrong + MAIN}))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The learning rate is set to one-tenth of the head's.", "lr = 0.5"),
        ("We use a weight decay from six values.", "weight_decay = 0.5"),
        ("We unfreeze it in the following 30 epochs.", "epochs = 100"),
        ("We use a beam size of 30 during the tuning.", "beam_size = 5"),
        ("We report the training time for 2 epochs.", "epochs = 50"),
        ("We set the number of iterations to 1000/P.", "iterations = 5000"),
        ("For each set of notes, the reader got 117 samples.", "num_samples = 30"),
        ("We use channels of 6, 2 and 3.", "channels = [14, 18, 19, 20]"),
        ("We use four convolution layers and a two-layer head.", "conv_layers = 4"),
    ],
)
def test_sentences_that_state_no_setting(text, code):
    assert not check(text, {"train.py": code + MAIN}).findings


@pytest.mark.parametrize("path", ["plot_curves.py", "optuna_search.py", "baselines/mlp.py"])
def test_side_work_confirms_but_does_not_accuse(path):
    assert not check(EPOCHS, {path: "epochs = 50" + MAIN}).findings
    assert [row.match for row in check(EPOCHS, {path: "epochs = 80" + MAIN}).settings] == ["matched"]


@pytest.mark.parametrize("value", ["80", "$EPOCHS"])
def test_a_command_with_an_unknown_program_may_replace_a_default(value):
    files = {"train.py": "p.add_argument('--epochs', default=500)" + MAIN}
    assert accused(check(EPOCHS, files)) == ["train.py:1"]
    assert not check(EPOCHS, files | {"job.sh": f"python -m $PROGRAM --epochs {value}"}).findings


def test_code_that_a_framework_may_load():
    files = {"train.py": "def net(dropout=0.1):\n    pass" + MAIN}
    text = "We use a dropout of 0.3."
    assert accused(check(text, files)) == ["train.py:1"]
    assert not check(text, files | {"plugin.py": "def task(dropout=0.3):\n    pass"}).findings


@pytest.mark.parametrize(
    "other",
    [
        {"demo_oaks.ipynb": "self.n_epochs = 80"},
        {"README.md": "Set `max_epoch: 80` for the paper's runs."},
        {"docs/runs.md": "| epochs | 80 |"},
        {"train.py": "p.add_argument('--epochs', default=50)\n# epochs = 80" + MAIN},
        {"run.sh": "python train.py --epochs 60", "train.py": "p.add_argument('--epochs', default=80)" + MAIN},
    ],
)
def test_the_stated_value_under_any_alias_leaves_it_unconfirmed(other):
    files = {"train.py": "p.add_argument('--epochs', default=50)" + MAIN}
    assert accused(check(EPOCHS, files | {path: text.replace("80", "70") for path, text in other.items()}))
    assert [row.match for row in check(EPOCHS, files | other).settings] == ["unchecked"]


def test_a_name_made_of_the_sentences_words_explains_its_number():
    text, code = "We query a batch of 10 images.", "batch_size = 32\nn_query = {}" + MAIN
    assert accused(check(text, {"train.py": code.format(12)})) == ["train.py:1"]
    assert not check(text, {"train.py": code.format(10)}).findings


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", []),
        (" and a dropout from {0.1, 0.2, 0.3}", []),
        (" and a dropout of 0.2", ["train.py:1"]),
        (" and a dropout of 0.2.\nThe large model is trained for 30 epochs", []),
    ],
)
def test_a_default_among_several_programs_needs_two_siblings_and_one_stated_value(more, expected):
    files = {"train.py": "p.add_argument('--epochs', default=50)\nlr = 0.3\ndropout = 0.2" + MAIN, "attack.py": MAIN}
    assert accused(check(f"We train for 80 epochs with a learning rate of 0.3{more}.", files)) == expected


def test_one_sibling_for_and_one_against_prove_nothing():
    text = "We train for 80 epochs with a batch size of 8 and a learning rate of 0.3."
    assert not check(text, {"train.py": "epochs = 50\nbatch_size = 8\nlr = 0.1" + MAIN}).findings


def test_a_choice_needs_a_sibling():
    assert not check("One direction is to use SGD.", {"train.py": "Adagrad(w)" + MAIN}).findings


def test_a_value_that_is_set_at_a_number_counts():
    files = {"train.py": "lr = 0.0001" + MAIN}
    assert accused(check("The learning rate is set at 0.001.", files)) == ["train.py:1"]


def test_experiments_that_the_code_lacks():
    text = "We train for 30 epochs.\nThe large model is trained for 60 epochs.\nWe distil it for 90 epochs."
    assert not check(text, {"train.py": "p.add_argument('--epochs', default=40)" + MAIN}).findings


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("We train with SGD.", "optimizer = dict(type='SGD')"),
        ("We fit it using L-BFGS.", "LogisticRegression(solver='lbfgs')"),
        ("The learning rate is multiplied by 0.1.", "StepLR(opt, gamma=0.1)"),
        ("The learning rate is divided by 10.", "ReduceLROnPlateau(opt, factor=0.1)"),
        (EPOCHS, "def main(epochs: int = typer.Option(80)):\n    pass"),
        (EPOCHS, "epochs = 80\ntask = sys.argv[1]"),
    ],
)
def test_more_ways_to_write_a_setting(text, code):
    files = {"train.py": code + ("" if "argv" in code else MAIN), "other.py": MAIN}
    assert check(text, files).settings[0].match == "matched"


def test_an_error_needs_a_declared_value_in_a_confirmed_run():
    text = "We use a learning rate of 0.1, a batch size of 32 and a momentum of 0.9."
    lines = ["lr = 0.3", "batch_size = 32", "momentum = 0.9"]

    def severity(code):
        (finding,) = check(text, {"train.py": code + MAIN}).findings
        return finding.severity

    assert severity("\n".join(lines)) == "error"
    assert severity(inside(*lines)) == "warning"
    assert [item.severity for item in check(EPOCHS, {"train.py": "epochs = 50" + MAIN}).findings] == ["warning"]
    assert severity("\n".join(["lr = 0.002", *lines[1:]])) == "warning"


def test_a_part_of_a_setting_does_not_stand_for_it():
    code = "epochs = 400\nwarm = 10\ntotal_epochs = epochs - warm"
    (finding,) = check(EPOCHS, {"train.py": code + MAIN}).findings
    assert "uses 400." in finding.observation


@pytest.mark.parametrize(
    "launch", ['os.system("python train.py --epochs 80")', 'run(f"train.py --epochs {n}")', 'run(["--epochs", str(n)])']
)
def test_a_launcher_may_replace_a_default(launch):
    files = {"train.py": "p.add_argument('--epochs', default=50)" + MAIN}
    assert check(EPOCHS, files | {"launch.py": "def go():\n  pass"}).findings
    assert not check(EPOCHS, files | {"launch.py": f"def go():\n  {launch}"}).findings


@pytest.mark.parametrize(
    ("bounds", "right"), [("1, 91", True), ("1, 90 + 1", True), ("0, 90", True), ("start, 90", True), ("1, 121", False)]
)
def test_a_loop_counts_its_rounds_and_not_its_bound(bounds, right):
    result = check("We train for 90 epochs.", {"train.py": f"for epoch in range({bounds}):\n    step()" + MAIN})
    assert [row.match for row in result.settings] == ["matched" if right else "mismatch"]


def test_an_unknown_name_needs_one_of_the_settings_beside_it_to_agree():
    text, code = "We use a queue size of 4096 and a batch size of 32.", "p.add_argument('--queue_size', default=1024)"
    assert accused(check(text, {"train.py": code + MAIN})) == []
    assert accused(check(text, {"train.py": f"{code}\nBATCH_SIZE = 32" + MAIN})) == ["train.py:1"]
