import pytest

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import read_source
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.config import load_config


def read(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return {entry.id: entry for entry in read_source(str(folder), load_config(), Layout(folder / "out")).entries}


def test_files_and_folders_are_papers(tmp_path):
    files = "a.PDF", "b.tar.gz", "c/paper.pdf", "c/slides.pdf", "c/code/x.py", "d/main.tex", "d/plot.pdf"
    found = read(tmp_path, *files, "README.md", "notes.txt", "._a.PDF", "out/index.html")
    assert {name: (entry.paper, entry.code) for name, entry in found.items()} == {
        "a": (str(tmp_path / "a.PDF"), None),
        "b": (str(tmp_path / "b.tar.gz"), None),
        "c": (str(tmp_path / "c/paper.pdf"), str(tmp_path / "c/code")),
        "d": (str(tmp_path / "d"), None),
    }


def test_an_unclear_folder_costs_only_itself(tmp_path):
    found = read(tmp_path, "a.pdf", "b/one.pdf", "b/two.pdf")
    assert found["a"].problem is None
    assert "Name it paper.pdf" in found["b"].problem


@pytest.mark.parametrize(("names", "message"), [(("a.pdf", "A.md"), "two papers"), (("a.txt",), "lists no papers")])
def test_a_folder_that_cannot_be_listed_is_refused(tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, *names)
