"""R and its packages: from conda-forge, whose builds for one release of R are of that release's time."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from paperaudit.modules.checks.reproduction.planning.commands import exists
from paperaudit.modules.core.records.repo import Repo, SourceFile

_USED = re.compile(
    r"\b(?:library|require|requireNamespace)\( *[\"']?([A-Za-z][\w.]*)[\"']? *[,)]|\b([A-Za-z][\w.]*):::?\w"
)
_NEEDS = re.compile(r"(?m)^(?:Depends|Imports|LinkingTo):(.*(?:\n[ \t].*)*)")
_BUILT_IN = frozenset(
    {"R", "base", "stats", "utils", "methods", "graphics", "grDevices", "grid", "parallel", "splines", "stats4"}
    | {"tools", "tcltk", "compiler", "datasets"}
)
_LOADERS = ("renv/activate.R", "packrat/init.R")
"""A project's .Rprofile runs one of these at each start of R. It hides conda's packages, and fetches others."""
_CONDA = 'micromamba {} -qy -p "$CONDA_ENV" -c conda-forge'


def r_setup(repo: Repo, folder: str, files: Sequence[SourceFile], releases: Sequence[str] | None) -> list[str]:
    """With no releases at all, not even an empty list, the machine's own R is used."""
    code = re.sub(r"(?m)#.*", "", "\n".join(file.text for file in files))
    used = {one or other for one, other in _USED.findall(code)}
    used |= {"IRkernel"} if any(file.path.endswith(".ipynb") for file in files) else set()
    used |= (
        {"knitr", "codetools"} if any(file.path.lower().endswith((".rmd", ".qmd", ".rnw")) for file in files) else set()
    )
    local = {name: file for name, file in _own_packages(repo).items() if name in used}
    for listed in (text for file in local.values() for text in _NEEDS.findall(file.text)):
        used |= set(re.findall(r"[A-Za-z][\w.]*", re.sub(r"\([^)]*\)", "", listed)))
    names = sorted(used - _BUILT_IN - local.keys())
    bases = (PurePosixPath(folder), *PurePosixPath(folder).parents)
    loaders = [f"./{base / name}" for base in bases for name in _LOADERS if exists(repo, str(base / name))]
    lines = (
        [] if releases is None else [*(f": > {shlex.quote(path)}" for path in loaders), _from_conda(names, releases)]
    )
    if releases is None and (locked := next((base for base in bases if exists(repo, str(base / "renv.lock"))), None)):
        restore = "Rscript -e 'install.packages(\"renv\"); renv::restore(prompt = FALSE)'"
        lines.append(f"cd {shlex.quote(f'./{locked}')} && {restore}")
    elif names:
        wanted = (
            f"setdiff(c({', '.join(f'{chr(34)}{name}{chr(34)}' for name in names)}), rownames(installed.packages()))"
        )
        lines.append(f"Rscript -e 'chooseCRANmirror(ind = 1, local.only = TRUE); try(install.packages({wanted}))'")
    return lines + [
        f"R CMD INSTALL {shlex.quote(f'./{posixpath.dirname(file.path)}')} || true" for file in local.values()
    ]


def _own_packages(repo: Repo) -> dict[str, SourceFile]:
    described = (file for file in repo.files if posixpath.basename(file.path) == "DESCRIPTION")
    return {name[1]: file for file in described if (name := re.search(r"(?m)^Package: *([\w.]+)", file.text))}


def _from_conda(names: Sequence[str], releases: Sequence[str]) -> str:
    """The first release that has every package, or else the newest with those that it has."""
    packages = " ".join(f"r-{name.lower()}" for name in names)
    bases = [*(f"r-base={release}" for release in releases), "r-base"]
    create = _CONDA.format("create")
    each = f"; for p in {packages}; do {_CONDA.format('install')} $p || true; done" if names else ""
    return f"for r in {' '.join(bases)}; do {create} $r {packages} && exit; done; {create} r-base{each}"
