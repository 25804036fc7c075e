import itertools
import time

import pytest
from builders import make_repo
from files import write_files
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.repo import SourceFile
from paperaudit.modules.inputs.code.index import CodeIndex
from paperaudit.modules.inputs.code.reader import read_repo
from paperaudit.modules.inputs.code.units import units_of

SOURCES = {
    "python": "def step(x):\n    return x\n",
    "c": "int step(int x) {\n  return x; }\n",
    "cpp": "template <class T> T step(T x) {\n  return x; }\n",
    "cuda": "__global__ void step(int x) {\n}\n",
    "julia": "function step(x)\nend\n",
    "matlab": "function y = step(x)\nend\n",
    "java": "class step {\n}\n",
    "javascript": "function step(x) {\n}\n",
    "shell": "step() {\n  ls; }\n",
}


def source(language, text):
    return SourceFile(path="a", language=language, role="experiment", text=text)


@pytest.mark.parametrize("language", SOURCES)
def test_definitions_have_names_and_lines(language):
    assert [(u.name, u.line, u.end_line) for u in units_of(source(language, SOURCES[language]))] == [("step", 1, 2)]


@given(
    st.sampled_from([*SOURCES, "r"]), st.lists(st.sampled_from([*SOURCES.values(), "\n", "{", "}", '"', "é\n" * 70]))
)
def test_every_line_with_text_is_in_one_unit(language, parts):
    file = source(language, "".join(parts))
    covered = [n for unit in units_of(file) for n in range(unit.line, unit.end_line + 1) if file.lines[n - 1].strip()]
    assert covered == [n for n, line in enumerate(file.lines, 1) if line.strip()]


@pytest.fixture
def index(tmp_path):
    files = {
        "README.md": "Run `python train.py --fast`.\n",
        "train.py": "from lib import loss\nlearningRate = 0.1\n",
        "lib/loss.py": "def hinge(x):\n    return max(0, 1 - x)\n",
        "demo.py": "from lib import plot\nlearningRate = 0.5\n",
    }
    return CodeIndex(read_repo(str(write_files(tmp_path, files)), Limits()))


def test_search_ranks_experiments_over_demos(index):
    assert [unit.path for unit in index.search("learning rate")] == ["train.py", "demo.py"]


def test_reach(index):
    assert index.reachable() == {"train.py", "lib/loss.py"}


def test_grep_takes_a_broken_pattern_literally(index):
    assert index.grep(r"HINGE\(\w") == index.grep("hinge(") == [("lib/loss.py", 1, "def hinge(x):")]


def test_glob_and_read_see_the_repository_only(index):
    assert index.glob("**/loss.*") == ["lib/loss.py"]
    assert index.read("./train.py", 2, 2) == "learningRate = 0.1"
    assert index.read(__file__) == ""


def test_other_threads_work_does_not_count_against_a_pattern(monkeypatch):
    spent = itertools.count(step=1_000)
    monkeypatch.setattr(time, "process_time", lambda: next(spent))
    index = CodeIndex(make_repo({"a.py": "x = 1\ny = 2\n"}))
    assert [line for _, line, _ in index.grep("x|y")] == [1, 2]


def test_a_search_logs_nothing(caplog):
    assert CodeIndex(make_repo({"a.py": "def loss():\n    pass\n"})).search("loss")
    assert caplog.records == []
