from pathlib import Path

import pytest
from files import commit_files, git, served, write_archive, write_files

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.inputs.code.address import Address, parse_address
from paperaudit.modules.inputs.code.errors import DeadLinkError, NoCodeError
from paperaudit.modules.inputs.code.git import remote_commit
from paperaudit.modules.inputs.code.reader import read_repo

LIMITS = Limits()


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("owner") / "my study"
    old = commit_files(folder, {"train.py": "lr = 1\n", "sub dir/run.py": "steps = 1\n"})
    git(folder, "tag", "-a", "v1", "-m", "First")
    git(folder, "branch", "paper/final")
    return folder, old, commit_files(folder, {"train.py": "lr = 2\n"})


def texts(repo):
    return {file.path: file.text for file in repo.files}


def test_a_url_reads_as_its_clone_does(history):
    folder, _, new = history
    repo = read_repo(folder.as_uri(), LIMITS)
    assert (repo.url, repo.commit, repo.digest) == (folder.as_uri(), new, read_repo(str(folder), LIMITS).digest)
    assert remote_commit(folder.as_uri(), None, LIMITS) == new


@pytest.mark.parametrize("revision", ["v1", "paper/final", "{0}", "{0:.8}"])
def test_a_revision_is_a_tag_branch_or_commit(history, revision):
    folder, old, _ = history
    repo = read_repo(folder.as_uri(), LIMITS, revision.format(old))
    assert (repo.commit, texts(repo)["train.py"]) == (old, "lr = 1\n")
    assert old.startswith(remote_commit(folder.as_uri(), revision.format(old), LIMITS))


@pytest.mark.parametrize(
    ("page", "paths"),
    [
        ("tree/paper/final/sub%20dir", ["run.py"]),
        ("-/tree/v1/sub%20dir/", ["run.py"]),
        ("blob/v1/sub%20dir/run.py", ["run.py"]),
        ("commit/{0}", ["sub dir/run.py", "train.py"]),
    ],
)
def test_a_page_names_the_revision_and_folder(history, page, paths):
    folder, old, _ = history
    repo = read_repo(f"{folder.as_uri()}/{page.format(old)}", LIMITS)
    assert (repo.commit, list(texts(repo))) == (old, paths)


def test_the_revision_of_a_clone_is_read_without_touching_it(history):
    folder, _, new = history
    assert texts(read_repo(str(folder), LIMITS, "v1"))["train.py"] == "lr = 1\n"
    assert (git(folder, "rev-parse", "HEAD"), git(folder, "status", "--porcelain")) == (new, "")


@pytest.mark.parametrize("revision", ["v9", "abcdef12", "a" * 40, "--help"])
def test_a_wrong_revision_is_no_dead_link(history, revision):
    with pytest.raises(InputError, match="has no revision") as caught:
        read_repo(history[0].as_uri(), LIMITS, revision)
    assert not isinstance(caught.value, DeadLinkError)


@pytest.mark.parametrize(
    ("source", "address"),
    [
        ("github.com/a/b/", Address("https://github.com/a/b")),
        ("https://example.org/a/b?tab=readme#use", Address("https://example.org/a/b")),
        ("https://example.org/a/tree/tree/main/x", Address("https://example.org/a/tree", "main/x")),
        ("https://example.org/a/b/c/-/tree/v1", Address("https://example.org/a/b/c", "v1")),
        ("git@example.org:a/b.git", Address("git@example.org:a/b.git")),
    ],
)
def test_addresses(source, address):
    assert parse_address(source) == address


@pytest.mark.parametrize("source", ["--version", "ext::true", "ssh://-V/a", "ssh://me@-V/a", "https://a/b\nc"])
def test_options_and_helpers_are_no_addresses(source):
    with pytest.raises(InputError, match="no git URL"):
        parse_address(source)


def test_no_hook_filter_attribute_or_link_takes_effect(tmp_path, monkeypatch):
    source, mark = tmp_path / "source", tmp_path / "ran"
    write_files(tmp_path, {"outside.py": "x = 1\n", "source/train.py": "lr = 1\n"})
    (source / "link.py").symlink_to(tmp_path / "outside.py")
    commit_files(source, {".gitattributes": "*.py filter=mark export-ignore\n"})
    for hook in ("reference-transaction", "post-checkout"):
        (write_files(tmp_path, {f"hooks/{hook}": f"#!/bin/sh\ntouch '{mark}'\n"}) / "hooks" / hook).chmod(0o755)
    settings = f'[core]\nhooksPath = {tmp_path}/hooks\n[filter "mark"]\nsmudge = touch {mark}\n'
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write_files(tmp_path, {"config": settings}) / "config"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(tmp_path / "missing"))
    repo = read_repo(source.as_uri(), LIMITS, git(source, "rev-parse", "--short", "HEAD"))
    assert sorted(path.name for path in Path(repo.root).iterdir()) == [".gitattributes", "train.py"]
    assert not mark.exists()


@pytest.mark.parametrize(("limit", "files"), [("entries", {"b.py": "1"}), ("archive_mb", {"b.dat": "0" * 1_100_000})])
def test_limits(tmp_path, limit, files):
    commit_files(tmp_path, {"a.py": "1"} | files)
    with pytest.raises(InputError, match=f"limits.{limit}"):
        read_repo(tmp_path.as_uri(), Limits(**{limit: 1}))


def test_an_empty_repository_has_no_code(tmp_path):
    git(tmp_path, "init")
    assert remote_commit(tmp_path.as_uri(), None, LIMITS) is None
    with pytest.raises(NoCodeError):
        read_repo(tmp_path.as_uri(), LIMITS)


def test_code_in_a_submodule_is_not_called_missing(tmp_path):
    commit_files(tmp_path, {".gitmodules": '[submodule "core"]\n\tpath = core\n\turl = ../core\n'})
    with pytest.raises(InputError, match="submodule") as caught:
        read_repo(tmp_path.as_uri(), LIMITS)
    assert not isinstance(caught.value, NoCodeError)


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("gone", DeadLinkError),
        ("gone.zip", DeadLinkError),
        ("page.html", InputError),
        ("status/503/a", UnavailableError),
        ("status/429/a", UnavailableError),
        ("status/503/a.zip", UnavailableError),
    ],
)
def test_only_a_missing_repository_is_a_dead_link(tmp_path, path, kind):
    with served(write_files(tmp_path, {"page.html": "<html>"})) as url, pytest.raises(kind) as caught:
        read_repo(f"{url.replace('//', '//me:hidden@')}/{path}", LIMITS)
    assert isinstance(caught.value, DeadLinkError) == (kind is DeadLinkError)
    assert "hidden" not in str(caught.value)


def test_a_repository_and_an_archive_over_http(tmp_path):
    commit = commit_files(tmp_path / "a", {"train.py": "lr = 1\n"})
    git(tmp_path / "a", "update-server-info")
    write_archive(tmp_path / "a.zip", {"a-main/train.py": "lr = 1\n"})
    with served(tmp_path) as url:
        fetched, unpacked = read_repo(f"{url}/a/.git", LIMITS), read_repo(f"{url}/a.zip", LIMITS)
        assert remote_commit(f"{url}/a.zip", None, LIMITS) is None
    assert (fetched.commit, fetched.digest) == (commit, unpacked.digest)
