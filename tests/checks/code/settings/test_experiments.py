"""Which experiment a sentence is about, and the ways in which its value reaches the code."""

import random

import pytest
from stated_and_used import accused, check, repo_of

import paperaudit
from paperaudit.modules.checks.code.settings.experiments import most
from paperaudit.modules.checks.code.settings.verdict import check_settings
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.results.report.terminal import coverage

MAIN = "\nif __name__ == '__main__':\n    main()\n"
TWO_PROGRAMS = {
    "oaks/fit.py": "lr = 0.1\nepochs = 40\nweight_decay = 3e-4" + MAIN,
    "pines/fit.py": "lr = 0.1\nepochs = 40\nweight_decay = 1e-4" + MAIN,
}
SETUP = "It is trained for 40 epochs with a learning rate of 0.1. The weight decay is 1e-4."


def check_markdown(tmp_path, text, files):
    config, path = load_config(), tmp_path / "paper.md"
    path.write_text(f"# Trees\n\n## Experiments\n\n{text}\n")
    paper = read_paper(str(path), config.limits)
    return check_settings(paper, repo_of(files), PaperAnchors(paper), config)


@pytest.mark.parametrize(
    "form", ["For {}, we use one network. {}", "### {}\n\n#### Training\n\n{}", "**{}.** {}", "We turn to {} now. {}"]
)
def test_scope_runs_through_a_paragraph_and_down_from_headings(tmp_path, form):
    text = "\n\n".join(form.format(name, SETUP) for name in ("Oaks", "Pines"))
    assert accused(check_markdown(tmp_path, text, TWO_PROGRAMS)) == ["oaks/fit.py:3"]


def test_scope_ends_with_its_paragraph(tmp_path):
    assert not check_markdown(tmp_path, f"For Oaks, we use one network.\n\n{SETUP}", TWO_PROGRAMS).findings


def test_a_command_runs_the_script_of_its_folder():
    files = TWO_PROGRAMS | {"run.sh": "cd pines\npython fit.py"}
    (row,) = check("The weight decay is 1e-4.", files).settings
    assert [item.path for item in row.code] == ["pines/fit.py", "run.sh"]


def test_stages_are_told_apart():
    files = {f"stage{at}.py": f"lr = {lr}\nbatch_size = 8" + MAIN for at, lr in ((1, 0.01), (2, 0.1))}
    text = "The batch size is 8.\nIn the first stage the learning rate is {}.\nIn stage 2 the learning rate is {}."
    assert accused(check(text.format(0.1, 0.01), files)) == ["stage1.py:1", "stage2.py:1"]
    assert not check(text.format(0.01, 0.1), files).findings


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("We use β_1 = 0.5 and β_2 = 0.99.", {"train.py": "Adam(w, betas=(VALUE, 0.99))"}),
        ("We use a momentum (Oak et al., 2019) of 0.5.", {"train.py": "momentum = VALUE"}),
        ("The momentum [Oak and Elm, 2019], which is kept constant, is 0.5.", {"train.py": "momentum = VALUE"}),
        ("The coefficient of the edge loss is 0.5.", {"train.py": "lambda_edge = VALUE"}),
        (
            "The momentum is 0.5.",
            {
                "train.py": "@hydra.main(config_name='all')\ndef main(cfg): pass",
                "all.yaml": "defaults:\n - net: big\n - data: oaks",
                "net/big.yaml": "momentum: ${data.momentum}",
                "data/oaks.yaml": "momentum: VALUE",
            },
        ),
        (
            "The momentum is 0.5.",
            {
                "train.py": "p = s.add_parser('fit')\np.add_argument('--momentum', default=VALUE)\n"
                "p = s.add_parser('probe')\np.add_argument('--momentum', default=0.7)",
                "run.sh": "python train.py fit",
            },
        ),
        (
            "The momentum is 0.5.",
            {
                "oak/train.py": "p.add_argument('--momentum', default=0.7)",
                "pyproject.toml": '[project.scripts]\ngrow = "oak.train:main"',
                "README.md": "```\ngrow --momentum VALUE\n```",
            },
        ),
    ],
)
def test_a_value_is_followed(text, files):
    def with_value(value):
        return check(
            text, {path: code.replace("VALUE", value) + MAIN * path.endswith(".py") for path, code in files.items()}
        )

    ((path, code),) = [item for item in files.items() if "VALUE" in item[1]]
    line = code.partition("VALUE")[0].count("\n") + 1
    assert accused(with_value("0.8")) == [f"{path}:{line}"]
    assert {row.match for row in with_value("0.5").settings} == {"matched"}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("The learning rate is 0.2 × batch size/128.", "lr = 0.8"),
        ("The learning rate is 0.2 · (B/128).", "lr = 0.8"),
        ("The batch size is 4 × 64.", "batch_size = 32"),
        ("We train for 60 epochs.", "epochs = 20\ndata = dict(times=3)"),
        ("For the teacher, we use a momentum of 0.99.", "momentum = 0.9"),
        ("Batch normalisation has a momentum of 0.99.", "momentum = 0.9"),
        ("The discriminator learning rate is 0.01.", "lr = 0.1"),
        ("The encoder has a tanh activation.", "head = nn.ReLU()"),
        ("We report the top 50 classes.", "num_classes = 100"),
    ],
)
def test_formulas_factors_and_other_components_are_left_alone(text, code):
    assert not check(text, {"train.py": code + MAIN}).findings


@pytest.mark.parametrize(("label", "count"), [("LR", 1), ("Min. LR", 0), ("LR at the end", 0), ("Last LR", 0)])
def test_a_label_that_qualifies_a_setting_names_another(tmp_path, label, count):
    table = f"Table 1: Hyperparameters.\n\n| Setting | Value |\n|---|---|\n| Batch size | 32 |\n| {label} | 0.001 |\n"
    # The paper lies in the repository, as it does for a hook, and must not count as a file that has its value.
    (tmp_path / "paper.md").write_text(f"# Tides\n\n## Experiments\n\n{table}")
    (tmp_path / "train.py").write_text("lr = 0.05\nbatch_size = 32" + MAIN)
    assert len(paperaudit.check(tmp_path / "paper.md", code=tmp_path, checks=["code"]).findings) == count


def test_a_fix_is_given_only_for_plain_numbers_in_a_confirmed_run():
    text = "We use a learning rate of 10^-3 and a batch size of 32."
    (finding,) = check(text, {"train.py": "lr = 1e-2\nbatch_size = 32" + MAIN}).findings
    assert [(edit.old, edit.new) for edit in finding.edits] == [("10^-3", "0.01"), ("1e-2", "0.001")]
    for code in ("lr = 1e-2", "lr = 0.02 / 2\nbatch_size = 32"):
        (finding,) = check(text, {"train.py": code + MAIN}).findings
        assert not finding.edits
        assert finding.suggestion.startswith("Look up")


def test_the_runs_in_most_sets():
    rng = random.Random(1)
    for _ in range(200):
        runs, sets = rng.randint(1, 255), [rng.randint(0, 255) for _ in range(rng.randint(0, 6))]
        counts = {1 << at: sum(one >> at & 1 for one in sets) for at in range(8) if runs >> at & 1}
        top = max(counts.values())
        assert most(runs, sets) == (sum(bit for bit in counts if counts[bit] == top), top)


def test_the_terminal_counts_unconfirmed_rows(tmp_path):
    (tmp_path / "paper.md").write_text("# Trees\n\n## Experiments\n\nThe critic learning rate is 0.3.\n")
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "train.py").write_text("lr = 0.1" + MAIN)
    audit = paperaudit.check(tmp_path / "paper.md", code=tmp_path / "code")
    assert not audit.findings
    assert any(line.startswith("Unconfirmed: 1 setting ") for line in coverage(audit))


@pytest.mark.parametrize(("dropout", "expected"), [("", []), ("\n  dropout: 0.1", ["best.yaml:8"])])
def test_a_configs_block_holds_for_its_own_data_set(dropout, expected):
    table = [
        "Data | Dropout | Learning rate | Epochs | Batch size",
        "Oaks | 0 | 0.1 | 5 | 8",
        "Pines | 0.2 | 0.1 | 5 | 8",
    ]
    config = "lr: 0.1\nepochs: 5\nbatch_size: 8\npines:\n  dropout: 0.2\noaks:\n  seed: 1" + dropout
    files = {"train.py": "load('best.yaml')", "best.yaml": config, "run.sh": "python train.py oaks"}
    assert accused(check("", files, table)) == expected
