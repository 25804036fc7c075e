"""The scratch folder of one attempt: a copy of the code, a home, and the tools that build its environment."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from paperaudit.modules.core.scratch import scratch_folder

INTERPRETER = Path(sys.executable).resolve()
MAKE_PYTHON = 'uv venv --quiet --no-project --no-config --offline --python "$BASE_PYTHON" "$VIRTUAL_ENV"'
APPLY_PATCH = 'git apply --recount --ignore-whitespace --unidiff-zero "$PAPERAUDIT_TOOLS/patch"'
R_GOES_ON = 'export R_PROFILE="$PAPERAUDIT_TOOLS/Rprofile"; '
"""Like a notebook, an R script then goes on past an error, such as a plotting package that is gone."""
R_ERROR = "(R goes on after this error.)"
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@dataclass(frozen=True)
class Workspace:
    """Its folders are mounted one by one, so a run cannot swap one of them for a link."""

    root: Path

    @property
    def writable(self) -> dict[str, Path]:
        """By their place in the sandbox."""
        return {"/work": self.root / "work", "/tmp": self.root / "tmp", "/dev/shm": self.root / "shm"}

    @property
    def tools(self) -> Path:
        return self.root / "tools"

    @property
    def cache(self) -> Path:
        """Of downloaded packages."""
        return self.root / "work" / "cache"

    @property
    def code(self) -> Path:
        return self.root / "work" / "code"


@contextmanager
def workspace() -> Iterator[Workspace]:
    with scratch_folder() as root:
        yield furnish(root)


def furnish(root: Path, patch: str = "", pins: Sequence[str] = ()) -> Workspace:
    space = Workspace(root)
    for folder in (*space.writable.values(), space.tools, space.root / "work/home/R"):
        folder.mkdir(parents=True)
    (space.tools / "patch").write_text(patch.removesuffix("\n") + "\n", encoding="utf-8")
    (space.tools / "pins").write_text("\n".join(("# Pins from repairs", *pins, "")), encoding="utf-8")
    (space.tools / "Rprofile").write_text(f'options(error = function() cat("{R_ERROR}\\n", file = stderr()))\n')
    for name in ("pip", "pip3"):
        (space.tools / name).write_text('#!/bin/sh\nexec uv pip "$@"\n')
        (space.tools / name).chmod(0o755)
    for name, program in installers().items():
        (space.tools / name).symlink_to(program)
    return space


def installers() -> dict[str, Path]:
    found = {"uv": find_uv_bin(), "micromamba": shutil.which("micromamba")}
    return {name: Path(path).resolve() for name, path in found.items() if path}


def variables(root: Path) -> dict[str, str]:
    """A run's whole environment. `root` is where the run sees the workspace."""
    work, tools = root / "work", root / "tools"
    threads = {name: os.environ[name] for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS") if name in os.environ}
    return threads | {
        "PATH": f"{work}/conda/bin:{work}/env/bin:{tools}:{_SYSTEM_PATH}",
        "HOME": f"{work}/home",
        "USER": "paperaudit",
        "TMPDIR": str(root / "tmp"),
        "LANG": "C.UTF-8",
        "BASE_PYTHON": str(INTERPRETER),
        "VIRTUAL_ENV": f"{work}/env",
        "CONDA_ENV": f"{work}/conda",
        "MAMBA_ROOT_PREFIX": f"{work}/cache/mamba",
        "UV_CACHE_DIR": f"{work}/cache/uv",
        "PIP_CACHE_DIR": f"{work}/cache/pip",
        "R_LIBS_USER": f"{work}/home/R",
        "PAPERAUDIT_TOOLS": str(tools),
        **dict.fromkeys(("UV_CONSTRAINT", "UV_BUILD_CONSTRAINT", "PIP_CONSTRAINT"), f"{tools}/pins"),
        "PYTHONUNBUFFERED": "1",
        "MPLBACKEND": "Agg",
        "NO_COLOR": "1",
    }
