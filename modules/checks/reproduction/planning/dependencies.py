"""A set-up from what a repository declares, documents and imports, with the versions of the paper's time."""

import posixpath
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import PurePosixPath

from paperaudit.modules.checks.reproduction.documents import is_python_2, is_runnable_document
from paperaudit.modules.checks.reproduction.planning.commands import exists, imports_of
from paperaudit.modules.checks.reproduction.planning.era import python_for, r_of
from paperaudit.modules.checks.reproduction.planning.packages import BY_IMPORT, loaded_by_pandas
from paperaudit.modules.checks.reproduction.planning.r_packages import r_setup
from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.inputs.code.commands import is_document

_DECLARATIONS = ("requirements.txt", "environment.yml", "environment.yaml", "setup.py", "pyproject.toml")
_CONDA = 'micromamba {verb} -qy -p "$CONDA_ENV" -c conda-forge'
_PROVIDED = {"IPython", "mpl_toolkits", "pylab", "setuptools", "distutils", "cPickle", "__builtin__", ""}
_PACKAGE_TALK = re.compile(r"(?i)install|package|librar|depend|require")
_FROZEN = re.compile(r"==|@ *file:|=[\d.]+=\w")
"""A list that was frozen on one machine often installs on no other. The imports are the way out."""
_LISTED = re.compile(r"""(?m)(?:^|["'])([A-Za-z][\w.-]*)""")
"""The packages of a list, or among the strings of a build file."""
_REQUIREMENT = re.compile(r"[A-Za-z][\w.-]*(?:[<>=~!]=?[\w.*,<>=]+)?")


@dataclass
class Setup:
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    python_2: bool = False


def setup_for(repo: Repo, folder: str, files: Sequence[SourceFile], day: date | None) -> Setup:
    """`files` are those that the commands reach. Without micromamba there is only paperaudit's own Python."""
    conda, setup = has_conda(), Setup()
    if r_files := [file for file in files if file.language == "r"]:
        setup.lines += r_setup(repo, folder, r_files, (r_of(day) if day else []) if conda else None)
    documents = [file for file in files if is_runnable_document(file)]
    notebooks = [file for file in documents if file.path.endswith(".ipynb") or file.language == "python"]
    if notebooks or not r_files or any(file.language == "python" for file in files):
        setup.python_2 = conda and any(map(is_python_2, files))
        tools = ["nbconvert", "ipykernel"] * bool(notebooks)
        _add_python(setup, repo, declaration(repo, folder), files, tools, day if conda else None)
    if any(not file.path.endswith(".ipynb") for file in notebooks):
        setup.lines.append(_conda(setup, "quarto"))
    return setup


def has_conda() -> bool:
    return shutil.which("micromamba") is not None


def declaration(repo: Repo, folder: str = ".") -> str | None:
    """The one nearest above the folder, or else the repository's only list of requirements."""
    bases = (PurePosixPath(folder), *PurePosixPath(folder).parents)
    paths = [str(base / name) for base in bases for name in _DECLARATIONS]
    others = [file.path for file in repo.files if file.path.endswith("/requirements.txt") and "doc" not in file.path]
    return next((path for path in paths + others * (len(others) == 1) if _installs(repo, path)), None)


def _add_python(
    setup: Setup, repo: Repo, declared: str | None, files: Sequence[SourceFile], tools: list[str], day: date | None
) -> None:
    known, unknown = _imported(repo, files)
    text = _text_of(repo, declared)
    listed = {_plain(name): name for name in _LISTED.findall(text)}
    wanted: list[str] = []
    # A list of requirements often forgets a package.
    optional = [name for name in known if name in BY_IMPORT.values() and _plain(name) not in listed]
    if declared is None:
        wanted, optional = known, [name for name in unknown if _is_named(name, repo, files)]
        lacking = [name for name in unknown if name not in optional]
        setup.notes += ["The repository declares no dependencies; the set-up follows its imports."] * bool(known)
        setup.notes += [f"Add the packages that provide {', '.join(lacking)} to the set-up."] * bool(lacking)
    elif declared.endswith((".yml", ".yaml")):
        setup.lines.append(_from_environment(declared, text, known, day))
        optional = []
    elif declared.endswith(".txt"):
        wanted = ["-r", f"./{declared}"]
    else:
        wanted = ["-e", f"./{posixpath.dirname(declared)}".removesuffix("/")]
    minor = python_for(repo, day) if has_conda() else None
    older = minor is not None and minor < sys.version_info.minor and bool(wanted or optional or tools)
    if (setup.python_2 or older) and not any("-f " in line for line in setup.lines):
        setup.lines.append(_conda(setup, "python=2.7 pip" if setup.python_2 else f"python=3.{minor} pip"))
    ways = [[*wanted, *tools]]
    if wanted[:1] == ["-r"] and known and _FROZEN.search(text):
        providers = [name for key, name in listed.items() if any(_plain(module) in key for module in unknown)]
        ways.append([*known, *providers, *tools])
    setup.lines += [" || ".join(_pip(way, day, setup) for way in ways)] if wanted or tools else []
    setup.lines += [f"{_pip([name], day, setup)} || true" for name in optional]


def _from_environment(path: str, text: str, imported: Sequence[str], day: date | None) -> str:
    """If an exported environment fails, its Python and the imports stand in for it."""
    create = f'micromamba create -y -p "$CONDA_ENV" -f {shlex.quote(f"./{path}")}'
    if not (imported and _FROZEN.search(text)):
        return create
    python = next(iter(re.findall(r"- python=(\d\.\d+)", text)), "3")
    bare = _conda(Setup(), f"python={python} pip")
    return f"{create} || {{ {bare} && {{ {_pip(imported, day, Setup([bare]))}; }}; }}"


def _plain(name: str) -> str:
    return re.sub(r"[-_.]", "", name).lower()


def _text_of(repo: Repo, path: str | None) -> str:
    return file.text if path and (file := repo.by_path.get(path)) else ""


def _pip(arguments: Sequence[str], day: date | None, setup: Setup) -> str:
    """As of the day, or else as the interpreter allows. An old pip takes metadata that uv refuses."""
    packages = shlex.join(arguments)
    if setup.python_2:
        return f"python -m pip install {packages}"
    dated = f"uv pip install --exclude-newer {day + timedelta(days=1)} {packages} || " if day else ""
    has_pip = any(line.endswith(" pip") for line in setup.lines)
    return f"{dated}{'python -m' if has_pip else 'uv'} pip install {packages}"


def _is_named(name: str, repo: Repo, files: Sequence[SourceFile]) -> bool:
    """Whether the authors' own words call it a package."""
    readmes = (file for file in repo.files if posixpath.basename(file.path).lower().startswith("readme"))
    prose = [file.text for file in readmes if _PACKAGE_TALK.search(file.text)]
    prose += [
        line for file in files for line in file.lines if line.startswith(("#", "!")) and _PACKAGE_TALK.search(line)
    ]
    return any(re.search(rf"(?i)(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text) for text in prose)


def _conda(setup: Setup, packages: str) -> str:
    verb = "install" if any("micromamba" in line for line in setup.lines) else "create"
    return f"{_CONDA.format(verb=verb)} {packages}"


def _imported(repo: Repo, files: Sequence[SourceFile]) -> tuple[list[str], list[str]]:
    """The packages that the documents install or that these files import, and the imports left over."""
    own = {posixpath.splitext(part)[0] for file in repo.files for part in file.path.split("/")}
    imported = {module.split(".")[0] for file in files for module in imports_of(file)}
    outside = sorted(imported - own - sys.stdlib_module_names - _PROVIDED)
    documented = list(_documented(repo, own))
    names = {re.split(r"[<>=~!]", text)[0].lower() for text in documented}
    needed = [BY_IMPORT[name] for name in outside if name in BY_IMPORT]
    needed += loaded_by_pandas("\n".join(file.text for file in files)) if "pandas" in outside else []
    known = [*documented, *(name for name in needed if name.lower() not in names)]
    return list(dict.fromkeys(known)), [name for name in outside if name not in BY_IMPORT and name.lower() not in names]


def _documented(repo: Repo, own: set[str]) -> Iterable[str]:
    for command in repo.commands:
        source = repo.by_path[command.path]
        listed = re.fullmatch(r"(?:sudo )?(?:python3? -m )?pip3? install (.+)", command.text.partition(" #")[0].strip())
        names = [word for word in listed[1].split() if word not in ("-U", "--upgrade", "--user")] if listed else []
        if is_document(source) and source.role != "vendored" and all(map(_REQUIREMENT.fullmatch, names)):
            yield from (name for name in names if name not in own)


def _installs(repo: Repo, path: str) -> bool:
    """A pyproject.toml may hold only the settings of tools, a setup.py only a build, and a list only comments."""
    if (file := repo.by_path.get(path)) is None:
        return exists(repo, path)
    wanted = {"toml": r"^\[(project|tool\.poetry)\]", "py": r"install_requires|entry_points|packages"}
    return re.search(wanted.get(path.rpartition(".")[2], r"^[ \t]*[^#\s]"), file.text, re.MULTILINE) is not None
