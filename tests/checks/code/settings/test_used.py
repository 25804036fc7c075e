import random

import pytest
from stated_and_used import accused, check, cited

from paperaudit.modules.checks.code.settings.used.expressions import read_expression

STATED = "We train with a learning rate of 0.01."
MAIN = "\nif __name__ == '__main__':\n    main()\n"
OPTION = "parser.add_argument('--lr', type=float, default=0.5)\nargs = parser.parse_args()\nSGD(w, lr=args.lr)\n"
README = "```\npython train.py %s\n```\n"

# VALUE is on the line that a finding must cite.
WAYS = {
    "constant": {"train.py": "LR = VALUE\nfit(lr=LR)"},
    "imported constant": {"train.py": "from consts import STEP\nSGD(w, STEP)", "consts.py": "STEP = VALUE"},
    "function default": {"train.py": "def main(learning_rate=VALUE):\n    pass" + MAIN},
    "positional": {"train.py": "def fit(x, lr=0.5):\n    pass\nfit(data, VALUE)"},
    "dest": {"train.py": "p.add_argument('-a', dest='eta', default=VALUE)\nSGD(w, lr=args.eta)"},
    "click": {"train.py": "@click.option('--learning-rate', default=VALUE)\ndef main(learning_rate): pass" + MAIN},
    "absl": {"train.py": "flags.DEFINE_float('learning_rate', VALUE, 'Step.')" + MAIN},
    "dataclass": {"train.py": "@dataclass\nclass C:\n    lr: float = field(default=VALUE)" + MAIN},
    "dictionary": {"train.py": "config = {\n  'lr': VALUE,\n}" + MAIN},
    "flag": {"train.py": OPTION, "README.md": README % "--lr VALUE"},
    "script variable": {"train.py": OPTION, "run.sh": "RATE=VALUE\npython train.py \\\n  --lr $RATE"},
    "yaml": {"train.py": OPTION, "a.yaml": "optim:\n  lr: VALUE", "README.md": README % "--config a.yaml"},
    "yaml include": {
        "train.py": MAIN,
        "base.yaml": "lr: 0.5",
        "a.yaml": "_BASE_: base.yaml\nlr: VALUE",
        "README.md": README % "--config a.yaml",
    },
    "hydra override": {
        "train.py": "@hydra.main(config_path='conf', config_name='config')\ndef main(cfg): pass" + MAIN,
        "conf/config.yaml": "optim:\n  lr: 0.5",
        "README.md": README % "optim.lr=VALUE",
    },
    "hydra group": {
        "train.py": "@hydra.main(config_path='conf', config_name='config')\ndef main(cfg): pass" + MAIN,
        "conf/config.yaml": "defaults:\n  - optim: fast",
        "conf/optim/fast.yaml": "lr: VALUE",
        "README.md": README % "",
    },
    "json": {"train.py": "load('c.json')", "c.json": '{\n\t"learning_rate": VALUE\n}'},
    "toml": {"train.py": "load('c.toml')", "c.toml": "[optim]\nlr = VALUE"},
    "gin": {"train.py": MAIN, "c.gin": "train.learning_rate = VALUE"},
    "r": {"fit.R": "# learning.rate <- 0.5\nlearning.rate <- VALUE"},
    "matlab": {"fit.m": "opts = trainingOptions('sgdm', 'LearningRate', VALUE);"},
    "julia": {"fit.jl": "train!(model; learning_rate=VALUE)"},
    "c++": {"main.cpp": "// lr = 0.5\nconst float learning_rate = VALUEf;"},
    "notebook": {"train.ipynb": "\n\n%matplotlib inline\nlr = VALUE"},
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_set_a_value(way):
    def with_value(value):
        return check(STATED, {path: text.replace("VALUE", value) for path, text in WAYS[way].items()})

    ((path, text),) = [item for item in WAYS[way].items() if "VALUE" in item[1]]
    line = text[: text.index("VALUE")].count("\n") + 1
    assert accused(with_value("0.03")) == [f"{path}:{line}"]
    assert [row.match for row in with_value("1e-2").settings] == ["matched"]


def test_a_library_default_is_a_value():
    (finding,) = check(STATED, {"train.py": "opt = torch.optim.Adam(model.parameters())" + MAIN}).findings
    assert "0.001, from the library's default" in finding.observation
    assert finding.severity == "warning"


def test_the_chain_is_context():
    (finding,) = check(STATED, {"train.py": OPTION, "README.md": README % "--lr 0.2"}).findings
    assert cited(finding) == ["README.md:2"]
    assert set(cited(finding, "context")) == {"train.py:1", "train.py:3"}


@pytest.mark.parametrize("path", ["tests/test_fit.py", "demo.py", "third_party/lib/fit.py"])
def test_other_code_is_not_the_experiment(path):
    (row,) = check(STATED, {"train.py": "# lr = 0.5" + MAIN, path: "lr = 0.5" + MAIN}).settings
    assert row.match == "unchecked"


def test_a_value_that_the_caller_gives_is_unchecked():
    (row,) = check(STATED, {"train.py": OPTION, "run.sh": "python train.py --lr $1"}).settings
    assert (row.match, row.reason) == ("unchecked", "a command sets it to a value that could not be resolved")


def test_a_broken_config_is_named():
    result = check(STATED, {"train.py": "load('c.yaml')", "c.yaml": "lr: [0.5"})
    assert not result.findings
    assert "c.yaml" in result.notes[0]


def test_arithmetic_agrees_with_python():
    rng = random.Random(1)
    for _ in range(300):
        a, b, c = (rng.randint(1, 50) for _ in range(3))
        assert read_expression(f"{a} * ({b} + x) / 4").numbers({"x": (c,)}) == (a * (b + c) / 4,)


def test_any_text_is_read_without_a_crash():
    rng = random.Random(2)
    bits = ["lr", " = ", "0.5", "(", ")", "[", "]", ",", "**", "9", "'", '"', "\n", ": ", "-", "$", "def f", "#", "\\"]
    bits += ["python train.py --lr ", "%", "/", "0", "{", "}", " ", "for ", " in ", "1e999", "&a ", "*a"]
    for _ in range(60):
        names = ("train.py", "c.yaml", "fit.R", "run.sh", "fit.m")
        files = {name: "".join(rng.choices(bits, k=60)) for name in names}
        assert [row.name for row in check(STATED, files).settings] == ["learning rate"]


def test_each_of_very_many_config_files_counts():
    files = {f"configs/c{number}.yaml": "lr: 0.5" for number in range(80)} | {"train.py": OPTION + MAIN}
    assert check(STATED, files).findings
    assert [row.match for row in check(STATED, files | {"configs/z.yaml": "lr: 0.01"}).settings] == ["matched"]


def test_a_list_of_seeds_counts_runs():
    files = {"train.py": MAIN, "run.sh": "for s in 1 2 3; do\n  python train.py --seed $s\ndone"}
    assert accused(check("We average over five random seeds.", files)) == ["run.sh:1"]
    assert not check("We average over three random seeds.", files).findings


def test_an_example_script_counts_only_if_nothing_else_starts_the_program():
    files = {"train.py": OPTION + MAIN, "run_example.sh": "python train.py --lr 0.2"}
    assert accused(check(STATED, files)) == ["run_example.sh:1"]
    assert accused(check(STATED, files | {"run.sh": "python train.py --lr 0.3"})) == ["run.sh:1"]
