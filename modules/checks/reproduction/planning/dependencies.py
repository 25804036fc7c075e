"""The set-up that a repository declares."""

import posixpath
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath

from paperaudit.modules.checks.reproduction.planning.commands import exists, imports_of
from paperaudit.modules.core.records.repo import Repo, SourceFile

_DECLARATIONS = {
    "requirements.txt": "uv pip install -r {file}",
    "environment.yml": 'micromamba create -y -p "$CONDA_ENV" -f {file}',
    "environment.yaml": 'micromamba create -y -p "$CONDA_ENV" -f {file}',
    "setup.py": "uv pip install -e {folder}",
    "pyproject.toml": "uv pip install -e {folder}",
    "renv.lock": "cd {folder} && Rscript -e 'install.packages(\"renv\"); renv::restore(prompt = FALSE)'",
}
# An import's name may belong to a stranger on the package index, so only well-known ones are proposed.
_PACKAGES = {"sklearn": "scikit-learn", "skimage": "scikit-image", "PIL": "pillow", "yaml": "pyyaml"} | {
    name: name
    for name in (
        *("numpy", "scipy", "pandas", "matplotlib", "seaborn", "statsmodels", "sympy", "networkx", "numba", "tqdm"),
        *("torch", "torchvision", "tensorflow", "jax", "transformers", "autograd", "xgboost", "lightgbm", "einops"),
        *("imageio", "h5py", "joblib"),
    )
}


def declared_setup(repo: Repo, folder: str = ".") -> list[str]:
    """From the declaration nearest above the folder."""
    for base in (PurePosixPath(folder), *PurePosixPath(folder).parents):
        for name, line in _DECLARATIONS.items():
            if exists(repo, path := str(base / name)) and _installs(repo, path):
                return [line.format(file=shlex.quote(f"./{path}"), folder=shlex.quote(f"./{base}".removesuffix("/.")))]
    return []


def inferred_setup(repo: Repo, files: Sequence[SourceFile]) -> tuple[list[str], list[str]]:
    """For a repository that declares nothing: a set-up from what these files import, and the imports left over."""
    own = {posixpath.splitext(part)[0] for file in repo.files for part in file.path.split("/")}
    imported = {module.split(".")[0] for file in files for module in imports_of(file)}
    outside = sorted(imported - own - sys.stdlib_module_names - {""})
    known = [_PACKAGES[name] for name in outside if name in _PACKAGES]
    setup = [f"uv pip install {' '.join(known)}"] if known else []
    r_code = "\n".join(file.text for file in files if file.language == "r")
    if libraries := sorted(set(re.findall(r"\b(?:library|require)\([\"']?([A-Za-z][\w.]*)", r_code))):
        names = ", ".join(f'"{name}"' for name in libraries)
        setup.append(f"Rscript -e 'install.packages(setdiff(c({names}), rownames(installed.packages())))'")
    return setup, [name for name in outside if name not in _PACKAGES]


def _installs(repo: Repo, path: str) -> bool:
    """A pyproject.toml may hold only the settings of tools, and a requirements file only comments."""
    if (file := repo.by_path.get(path)) is None:
        return True
    wanted = r"^\[(project|tool\.poetry)\]" if path.endswith(".toml") else r"^[ \t]*[^#\s]"
    return re.search(wanted, file.text, re.MULTILINE) is not None
