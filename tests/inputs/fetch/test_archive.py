import tarfile

import pytest
from files import write_archive

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.fetch.archive import unpack


@pytest.fixture(params=["a.zip", "a.tar.gz"])
def path(request, tmp_path):
    return tmp_path / request.param


@pytest.mark.parametrize("name", ["../b.py", "a/../../b.py", "..\\b.py", "{}/b.py"])
def test_an_entry_outside_the_folder_is_refused(path, name, fresh_home):
    with pytest.raises(InputError, match="outside its folder"):
        unpack(write_archive(path, {"a.py": "1", name.format(path.parent): "2"}), Limits(), "a")
    assert not [*fresh_home.rglob("*.py"), *path.parent.rglob("*.py")]


@pytest.mark.parametrize("limit", ["archive_mb", "entries", "nesting"])
def test_limits(path, limit):
    with pytest.raises(InputError, match=f"limits.{limit}"):
        unpack(write_archive(path, {"a": "1", "b": "2", "c/d": "0" * 1_100_000}), Limits(**{limit: 1}), "a")


@pytest.mark.parametrize("share", [0, 0.1, 0.5])
def test_a_cut_archive_is_named(path, share):
    content = write_archive(path, {f"{n}.py": str(n**99) for n in range(200)}).read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    with pytest.raises(InputError, match=r"^the upload is damaged"):
        unpack(path, Limits(), "the upload")


def test_links_and_git_folders_stay_packed(tmp_path):
    with tarfile.open(write_archive(tmp_path / "a.tar", {"a.py": "1", ".git/config": "2"}), "a") as archive:
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            link = tarfile.TarInfo(f"link{kind.decode()}")
            link.type, link.linkname = kind, str(tmp_path)
            archive.addfile(link)
    assert [path.name for path in unpack(tmp_path / "a.tar", Limits(), "a").iterdir()] == ["a.py"]
