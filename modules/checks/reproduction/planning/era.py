"""The time of a paper, and the interpreters that were in use then."""

import os
import re
import shutil
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path

from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo

_OLDEST_PYTHON = 6
"""uv installs into none that is older."""
_NAMED = re.compile(
    r"(?i)\bpython[ =]*(?:version )?(3\.\d\d?(?:\.\d+)?(?:(?:/|, | or | and )3\.\d\d?(?:\.\d+)?)*+)"
    r"(?![\d+]|\.\d| *\+| (?:or|and) (?:[hnlag]\w+er|above|up))"
)
"""Not a lower bound, such as "Python 3.6 or newer"."""
_R_RELEASES = {2018: "3.5", 2019: "3.6"}
_FEWEST_REFERENCES = 5
_COPYRIGHT = re.compile(r"(?i)copyright.*\b(20\d\d)\b")


def date_of(paper: Paper, repo: Repo) -> date | None:
    """Of the commit, or else the middle of the year after the paper's latest reference or the code's copyright."""
    today = datetime.now(UTC).date()
    years = [reference.year for reference in paper.references if 1990 < (reference.year or 0) <= today.year]
    if len(years) < _FEWEST_REFERENCES:
        licences = (file.text[:300] for file in repo.files if file.path.lower().startswith("licen"))
        years = [int(year) for text in licences if "Foundation" not in text for year in _COPYRIGHT.findall(text)]
    written = date(max(filter(None, years)) + 1, 6, 30) if years else None
    found = _committed(Path(repo.root)) or _exported(repo) or written
    return found if found and found < today else None


def python_for(repo: Repo, day: date | None) -> int | None:
    """The minor version that the README names, the newest if it names several, or else that of the day."""
    readmes = (file.text for file in repo.files if file.path.lower().startswith("readme"))
    named = [int(minor) for text in readmes for run in _NAMED.findall(text) for minor in re.findall(r"3\.(\d+)", run)]
    return max(*named, _OLDEST_PYTHON) if named else _python_of(day) if day else None


def _python_of(day: date) -> int:
    """The minor version that had been out for a year, so that packages had wheels for it."""
    year = day.year + (day.month > 10)
    return max(year - 2013 if year > 2020 else 7 - (year < 2020), _OLDEST_PYTHON)


def r_of(day: date) -> list[str]:
    """The release of that time, and the next. R has one each April."""
    year = max(day.year - (day.month < 7), min(_R_RELEASES))
    return [_R_RELEASES.get(each, f"4.{each - 2020}") for each in (year, year + 1)]


def _exported(repo: Repo) -> date | None:
    """The files of a fetched commit bear its time."""
    file = Path(repo.root, repo.files[0].path) if repo.commit and repo.files else None
    return datetime.fromtimestamp(file.stat().st_mtime, UTC).date() if file and file.is_file() else None


def _committed(root: Path) -> date | None:
    """Reading one object starts no hook or program of the repository, and with no protocol it fetches nothing."""
    if not ((root / ".git").exists() and (git := shutil.which("git"))):
        return None
    environment = {"GIT_ALLOW_PROTOCOL": "", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    try:
        command = [git, "--git-dir", str(root / ".git"), "cat-file", "commit", "HEAD"]
        commit = subprocess.run(command, capture_output=True, env=environment, timeout=10, check=False).stdout
    except subprocess.TimeoutExpired:
        return None
    stamp = re.search(rb"(?m)^committer .* (\d{9,10}) [-+]\d{4}$", commit)
    return stamp and datetime.fromtimestamp(int(stamp[1]), UTC).date()
