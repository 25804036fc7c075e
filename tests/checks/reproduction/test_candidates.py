import json
import os
import subprocess

import pytest
from programs import require
from studies import SCRIPT, audit_into, write_study

from paperaudit.modules.checks.reproduction.planning import dependencies
from paperaudit.modules.rerun.deciding.study import Study

NOTEBOOK = json.dumps(
    {"cells": [{"cell_type": "code", "source": ["import pandas\n", "pandas.read_csv('a')"]}]}, indent=1
)
REPORT = "Text.\n\n```{r}\nlibrary(dplyr)\nsummary(cars)\n```\n"


@pytest.fixture(autouse=True)
def micromamba(monkeypatch):
    monkeypatch.setattr(dependencies, "has_conda", lambda: True)


def planned(folder, readme, files, committed=None):
    paper, code = write_study(folder, {"README.md": f"```sh\n{readme}\n```\n"} | files)
    if committed:
        require("git", "apt install git")
        line = "git init -q && git add . && git -c user.name=a -c user.email=a@b.test commit -qm first"
        subprocess.run(line, shell=True, cwd=code, env=os.environ | {"GIT_COMMITTER_DATE": committed}, check=True)
    return Study(audit_into(folder / "out", paper, code)).plan()


def test_the_readme_gives_folders_builds_and_order(tmp_path):
    files = {
        "src/Makefile": "fast.so: fast.c\n\tgcc -shared fast.c -o fast.so\n",
        "src/fit.py": 'save("model.pkl")',
        "src/score.py": f'load("model.pkl")\n{SCRIPT}',
    }
    plan = planned(tmp_path, "cd clone\ncd src\nmake\npython fit.py --help\npython fit.py\npython score.py", files)
    assert {entry.commands for entry in plan} == {
        ("cd src && python fit.py",),
        ("cd src && python fit.py", "cd src && python score.py"),
    }
    assert {entry.setup for entry in plan} == {("cd src && make",)}


def test_make_is_planned_unless_it_typesets(tmp_path):
    files = {
        "code/Makefile": "all: table.csv\n\ntable.csv: run.py\n\tpython run.py\n",
        "code/run.py": SCRIPT,
        "paper/Makefile": "article:\n\tlatexmk article.tex\n",
    }
    assert [entry.commands for entry in planned(tmp_path, "make -C code\nmake -C paper article", files)] == [
        ("cd code && make -B",)
    ]


def test_an_installed_command_is_found(tmp_path):
    files = {"setup.py": "setup(entry_points={'console_scripts': ['tally = kit.cli:main']})", "kit/cli.py": SCRIPT}
    (entry,) = planned(tmp_path, "tally wine", files)
    assert (entry.setup, entry.commands) == (("uv pip install -e .",), ("tally wine",))


def test_documents_are_run_and_their_drafts_are_not(tmp_path):
    files = {"nb/analysis.ipynb": NOTEBOOK, "a/report.Rmd": REPORT, "b/report.Rmd": REPORT}
    report, notebook = sorted(planned(tmp_path, "", files), key=lambda entry: entry.title)
    assert (report.title, notebook.setup) == ("a/report.Rmd", ("uv pip install pandas nbconvert ipykernel",))
    assert "knitr::knit" in report.commands[0]
    assert "r-codetools r-dplyr r-knitr" in report.setup[0]
    assert notebook.commands[0].startswith("cd nb && jupyter nbconvert")


def test_sweave_is_translated_before_it_is_knitted(tmp_path):
    (entry,) = planned(tmp_path, "", {"fit.Rnw": "<<fit,results=hide>>=\nsummary(cars)\n@\n"})
    assert entry.commands[0].startswith("""Rscript -e 'knitr::Sweave2knitr("fit.Rnw", output = "fit.Rnw"); """)


def test_a_notebook_whose_paths_hold_from_the_root_runs_there(tmp_path):
    files = {"nb/table.ipynb": NOTEBOOK.replace("'a'", "'data/a.csv'"), "data/a.csv": "x\n1\n"}
    (entry,) = planned(tmp_path, "", files)
    assert entry.commands[0].startswith("cp ./nb/table.ipynb . && jupyter nbconvert")


def test_a_frozen_list_falls_back_on_the_imports_and_no_notebook_is_lost(tmp_path):
    files = {
        "requirements.txt": "pandas @ file:///build/pandas",
        "one.ipynb": NOTEBOOK,
        "kit.py": "def f(): ...\n" * 99,
    }
    (entry,) = planned(tmp_path, "", files)
    assert entry.setup[0].endswith("|| uv pip install pandas nbconvert ipykernel")


@pytest.mark.parametrize(
    ("readme", "licence", "python"),
    [
        ("Written for Python 3.6/3.7.", "Copyright (c) 2022 A. Marsh", "python=3.7 pip"),
        ("Tested with python==3.8.10", "", "python=3.8 pip"),
        ("Needs Python 3.6 or newer.", "Copyright (c) 2019-2021 A. Marsh", "python=3.9 pip"),
        ("Needs Python 3.6.2+", "Copyright (C) 2007 Free Software Foundation", "uv pip install numpy"),
    ],
)
def test_python_is_the_readmes_or_that_of_the_copyright(tmp_path, readme, licence, python):
    files = {"README.md": readme, "LICENSE.txt": licence, "run.py": f"import numpy\n{SCRIPT}"}
    (entry,) = planned(tmp_path, "", files)
    assert entry.setup[0].endswith(python)


def test_an_exported_environment_falls_back_on_its_python_and_the_imports(tmp_path):
    exported = "dependencies:\n  - python=3.6.7=h0371630_0\n  - numpy=1.15.4=py36h1d66e8a_0\n"
    (entry,) = planned(tmp_path, "python run.py", {"environment.yml": exported, "run.py": f"import numpy\n{SCRIPT}"})
    first, fallback = entry.setup[0].split(" || ", 1)
    assert first.endswith("-f ./environment.yml")
    assert fallback.endswith("python=3.6 pip && { python -m pip install numpy; }; }")


def test_imports_complete_a_list_of_requirements(tmp_path):
    files = {"requirements.txt": "NumPy==1.19\nglyph-py==2\nidna==2", "run.py": f"import numpy, glyph, yaml\n{SCRIPT}"}
    (entry,) = planned(tmp_path, "python run.py", files)
    assert entry.setup == (
        "uv pip install -r ./requirements.txt || uv pip install numpy pyyaml glyph-py",
        "uv pip install pyyaml || true",
    )


def test_the_set_up_is_of_the_commits_time(tmp_path):
    files = {"run.py": f"import sklearn\n{SCRIPT}", "report.Rmd": REPORT}
    report, script = sorted(
        planned(tmp_path, "python run.py", files, "2019-09-14T12:00Z"), key=lambda entry: entry.title
    )
    assert "python=3.6" in script.setup[0]
    assert (
        script.setup[1]
        == "uv pip install --exclude-newer 2019-09-15 scikit-learn || python -m pip install scikit-learn"
    )
    assert report.setup[0].startswith("for r in r-base=3.6 r-base=4.0 ")


@pytest.mark.parametrize("loader", ["renv/activate.R", "packrat/init.R"])
def test_a_projects_own_library_does_not_hide_condas_packages(tmp_path, loader):
    files = {".Rprofile": f'source("{loader}")', loader: "bootstrap()", "R/fit.R": "library(dplyr)\nprint(1)"}
    (entry,) = planned(tmp_path, "Rscript R/fit.R", files)
    assert entry.setup[0] == f": > ./{loader}"
    assert "r-dplyr" in entry.setup[1]
