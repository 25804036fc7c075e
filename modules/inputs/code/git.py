"""The files of one commit of a git repository, fetched once."""

import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.code.address import Address, is_archive_url, parse_address
from paperaudit.modules.inputs.code.errors import DeadLinkError, NoCodeError
from paperaudit.modules.inputs.fetch.archive import extract
from paperaudit.modules.inputs.fetch.cache import cached_folder, draft_folder, keep
from paperaudit.modules.inputs.fetch.download import GONE, is_web_address, status_of
from paperaudit.modules.inputs.fetch.git import Git, GitError, git_for

_COMMIT = re.compile(r"[0-9a-fA-F]{7,40}")
_FULL_LENGTH = 40
_REFUSED = re.compile(
    r"[Rr]epository (?:'[^']*' )?not found|could not read Username|does not appear to be a git repository"
    r"|is this a git repository|returned error: 410|unable to update url base"
)
_REFS = ("HEAD", "refs/heads/*", "refs/tags/*")
_HISTORY = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")


class Checkout(NamedTuple):
    folder: Path
    url: str
    commit: str
    subfolder: str
    """The one that the address names, if any."""


def remote_commit(source: str, revision: str | None, limits: Limits) -> str | None:
    """The commit that a URL and revision mean now, without fetching it. None for an archive or an empty repository.

    A revision that is a commit's id comes back as it is.
    """
    if is_archive_url(source):
        return None
    address = parse_address(source)
    with git_for(address.url, limits) as git:
        refs = _refs(git)
        return _resolve(address, revision, refs, git.shown)[0] if refs else None


def check_out(address: Address, revision: str | None, limits: Limits) -> Checkout:
    with git_for(address.url, limits) as git:
        if not (refs := _refs(git)):
            raise NoCodeError(f"{git.shown} is an empty repository. Give --code the paper's scripts, or leave it out.")
        commit, subfolder = _resolve(address, revision, refs, git.shown)
        if not cached_folder("commits", commit).is_dir():
            commit = _fetch(git, commit)
            _export(git, commit, limits)
        return Checkout(cached_folder("commits", commit), git.shown, commit, subfolder)


def _refs(git: Git) -> dict[str, str]:
    """The commit of HEAD and of each branch and tag."""
    try:
        listing = git.run("ls-remote", "--", git.url, *_REFS)
    except GitError as error:
        if not _REFUSED.search(str(error)):
            raise
        # Git says the same of a project's web page as of a repository that is gone.
        if is_web_address(git.url) and status_of(git.url) not in GONE:
            raise InputError(f"{git.shown} is no public git repository. Download the code and give that.") from error
        raise DeadLinkError(f"{git.shown} is no public git repository. Check the address.") from error
    # An annotated tag is listed again, with ^{}, for its commit.
    return {name: commit for commit, name in re.findall(r"(?m)^(\w{40})\t(.+?)(?:\^\{\})?$", listing)}


def _resolve(address: Address, revision: str | None, refs: dict[str, str], shown: str) -> tuple[str, str]:
    """The commit and the address's subfolder. A revision that is given wins over the address's."""
    parts = address.place.split("/")
    cut = next((n for n in range(len(parts), 0, -1) if _named("/".join(parts[:n]), refs)), 1)
    inside, wanted = "/".join(parts[cut:]), revision or "/".join(parts[:cut]) or "HEAD"
    commit = _named(wanted, refs) or (wanted.lower() if _COMMIT.fullmatch(wanted) else None)
    if commit is None and wanted == "HEAD" and len(set(refs.values())) == 1:  # the default branch was renamed
        commit = next(iter(refs.values()))
    if commit is None:
        raise _no_revision(shown, wanted)
    return commit, posixpath.dirname(inside) if address.names_file else inside


def _named(name: str, refs: dict[str, str]) -> str | None:
    return refs.get(name) or refs.get(f"refs/tags/{name}") or refs.get(f"refs/heads/{name}")


def _fetch(git: Git, commit: str) -> str:
    """The commit's full id. The history is fetched only where the host does not give one commit alone."""
    if len(commit) == _FULL_LENGTH:
        try:
            git.run("fetch", "--quiet", "--no-tags", "--depth=1", "--", git.url, commit)
        except GitError as error:
            if not re.search(r"not our ref|unadvertised object|shallow", str(error)):
                raise
        else:
            return commit
    git.run("fetch", "--quiet", "--update-shallow", "--", git.url, *_HISTORY)
    try:
        return git.run("rev-parse", "--verify", f"{commit}^{{commit}}").strip()
    except GitError as error:
        raise _no_revision(git.shown, commit) from error


def _export(git: Git, commit: str, limits: Limits) -> None:
    sizes = re.findall(r"(?m)^\d+ blob \w+ +(\d+)\t", git.run("ls-tree", "-r", "--long", commit))
    if len(sizes) > limits.entries:
        raise InputError(f"{git.shown} holds over {limits.entries} files. Give a clone, or raise limits.entries.")
    if sum(map(int, sizes)) > limits.archive_mb * MB:
        raise InputError(f"{git.shown} is over {limits.archive_mb} MB. Give a clone, or raise limits.archive_mb.")
    with draft_folder() as draft:
        if sizes:
            git.run("archive", "--format=tar", "--output=files.tar", commit)
            extract(git.folder / "files.tar", draft, limits, git.shown)
        committed = int(git.run("log", "-1", "--format=%ct", commit))
        for file in draft.rglob("*"):  # as in an archive from git, whose files bear the commit's time
            os.utime(file, (committed, committed), follow_symlinks=False)
        keep(draft, cached_folder("commits", commit))


def _no_revision(shown: str, revision: str) -> InputError:
    return InputError(f"{shown} has no revision {revision[:80]!r}. Give a branch, tag or commit with --revision.")
