import json

import pytest
from files import write_archive, write_files
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.code.errors import NoCodeError
from paperaudit.modules.inputs.code.notebook import read_literate, read_notebook
from paperaudit.modules.inputs.code.reader import read_repo

FILES = {"README.md": "```\n$ python src/train.py \\\n  --lr 0.1\n```\n", "src/train.py": "# Größe\nlr = 0.1\n"}


def read(path, subfolder=None, **limits):
    return read_repo(str(path), Limits(**limits), subfolder=subfolder)


def test_commands_are_joined_and_placed(tmp_path):
    [command] = read(write_files(tmp_path, FILES)).commands
    assert (command.text, command.line, command.end_line) == ("python src/train.py --lr 0.1", 2, 3)


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"])
def test_an_archive_reads_as_its_folder(tmp_path, name):
    archive = write_archive(tmp_path / name, {f"study/{path}": text for path, text in FILES.items()})
    assert read(archive).files == read(write_files(tmp_path / "plain", FILES)).files
    assert list(read(archive, "src").by_path) == list(read(archive, "study/src/").by_path) == ["train.py"]


@pytest.mark.parametrize(("mark", "end"), [("\ufeff", "\n"), ("", "\r\n"), ("", "\r")])
def test_saved_variants_read_the_same(tmp_path, mark, end):
    variant = write_files(tmp_path / "étude 1", {path: mark + text.replace("\n", end) for path, text in FILES.items()})
    assert read(variant).digest == read(write_files(tmp_path / "plain", FILES)).digest


def test_a_script_alone_brings_no_neighbours(tmp_path):
    assert list(read(write_files(tmp_path, {"a.py": "1", "b.py": "2"}) / "a.py").by_path) == ["a.py"]


def test_roles(tmp_path):
    roles = {
        "train.py": "experiment",
        "test.py": "experiment",
        "examples/run.py": "experiment",
        "examples/toy.py": "demo",
        "demo.py": "demo",
        "configs/base.yaml": "config",
        "tests/test_model.py": "test",
        "third_party/lib.py": "vendored",
        "README.md": "docs",
    }
    write_files(tmp_path, dict.fromkeys(roles, "x = 1\n") | {"README.md": "    python examples/run.py\n"})
    assert {file.path: file.role for file in read(tmp_path).files} == roles


def test_data_secrets_and_links_are_left_out_and_listed(tmp_path):
    token = "hf_" + "a1" * 17
    files = {"a.py": f"key = '{token}'\n", ".env": "A=1", "d.csv": "1", "w.pt": "1", "b.ipynb": "{", ".git/config": ""}
    folder = write_files(tmp_path / "code", files | {"big.py": "#" * 1_100_000})
    (folder / "link.py").symlink_to(write_files(tmp_path, {"outside.py": "1"}) / "outside.py")
    repo = read(folder, code_file_mb=1)
    assert [file.text for file in repo.files] == [f"key = '{'*' * len(token)}'\n"]
    assert {item.path: item.reason for item in repo.left_out} == {
        ".env": "secret",
        "b.ipynb": "damaged notebook",
        "big.py": "too large",
        "d.csv": "data",
        "link.py": "link",
        "w.pt": "binary",
    }


@pytest.mark.parametrize("subfolder", ["..", "../other", "link", "missing"])
def test_a_subfolder_stays_inside(tmp_path, subfolder):
    write_files(tmp_path, {"code/a.py": "1", "other/b.py": "2"})
    (tmp_path / "code/link").symlink_to(tmp_path / "other")
    with pytest.raises(InputError, match="has no folder"):
        read(tmp_path / "code", subfolder)


@pytest.mark.parametrize("limit", ["entries", "nesting", "code_mb"])
def test_limits(tmp_path, limit):
    with pytest.raises(InputError, match=f"limits.{limit}"):
        read(write_files(tmp_path, dict.fromkeys(["a.py", "b/c/d.py"], "# x\n" * 150_000)), **{limit: 1})


def test_bad_input(tmp_path):
    for missing in (tmp_path / "missing", ""):
        with pytest.raises(InputError, match="does not exist"):
            read(missing)
    with pytest.raises(NoCodeError):
        read(write_files(tmp_path, {"README.md": "Coming soon."}))
    with pytest.raises(InputError, match="Leave --revision out"):
        read_repo(str(tmp_path), Limits(), "main")
    with pytest.raises(InputError, match=r"code\.zip") as caught:
        read(write_files(tmp_path, {"code.zip": "PK"}))
    assert not isinstance(caught.value, NoCodeError)


@given(st.lists(st.text('ab "\\{}[]:,é', min_size=1).filter(str.strip), min_size=1), st.booleans())
def test_notebook_source_stands_on_its_physical_lines(lines, escaped):
    cell = {"source": [f"{line}\n" for line in lines], "outputs": [{"text": ["noise"]}], "cell_type": "code"}
    raw = json.dumps({"cells": [cell]}, indent=1, ensure_ascii=escaped)
    found = [(text, on) for text, on in zip(read_notebook(raw)[1].split("\n"), raw.split("\n"), strict=False) if text]
    assert [text for text, _ in found] == [json.loads(on.rstrip(","))[:-1] for _, on in found] == lines


def test_r_markdown_keeps_its_code_only():
    assert read_literate("Prose.\n```{r}\nn <- 5\n```\nMore.") == ("r", "\n\nn <- 5")


def test_a_folder_lists_the_submodules_that_it_lacks(tmp_path):
    files = {".gitmodules": "path = here\npath = gone\n", "here/a.py": "x = 1\n", "train.py": "y = 2\n"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert [(item.path, item.reason) for item in read_repo(str(tmp_path), Limits()).left_out] == [("gone", "submodule")]
