import subprocess

import pytest
from programs import require

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import pmlr, read_source
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.pipeline.config import load_config

SITE = "https://example.org/v1"


@pytest.fixture
def volume(tmp_path):
    root = tmp_path / "v1"
    files = {
        "_posts/2024-01-02-ada24a.md": f"---\ntitle: Moons\npdf: {SITE}/ada24a/ada24a.pdf\nsoftware: a.org/b\n---\n",
        "_posts/2024-01-02-bo24a.md": f"---\r\ntitle: Rings\r\npdf: {SITE}/bo24a/bo24a.pdf\r\n---\r\n",
        "_posts/2024-01-02-cy24a.md": "---\ntitle: [\n---\n",
        "ada24a/ada24a.pdf": "",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def read(source, out, **config):
    return read_source(str(source), load_config(overrides=config), Layout(out)).entries


def test_a_clone_gives_its_own_pdfs_and_the_authors_links(volume, tmp_path):
    ada, bo, cy = read(volume, tmp_path)
    assert (ada.id, ada.title, ada.paper) == ("ada24a", "Moons", str(volume / "ada24a/ada24a.pdf"))
    assert (ada.link, ada.code, ada.problem) == ("a.org/b", None, None)
    assert "Give --online" in bo.problem
    assert "2024-01-02-cy24a.md cannot be read" in cy.problem
    assert read(volume, tmp_path, online=True)[1].usable().paper == f"{SITE}/bo24a/bo24a.pdf"


def test_a_volume_by_number_clones_only_the_posts(volume, tmp_path, monkeypatch):
    git = [require("git", "apt install git"), "-C", volume, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add papers"]):
        subprocess.run(git + arguments, check=True, capture_output=True)
    monkeypatch.setattr(pmlr, "VOLUMES", tmp_path.as_uri())
    assert read("PMLR:1", tmp_path / "out")[0].paper == f"{SITE}/ada24a/ada24a.pdf"
    with pytest.raises(UnavailableError, match="could not be cloned"):
        read("pmlr:v2", tmp_path / "out")
    with pytest.raises(InputError, match="names no volume"):
        read("pmlr:icml", tmp_path / "out")
