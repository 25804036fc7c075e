"""A recipe as one script, which the authors can commit."""

import shlex
from collections.abc import Sequence

from paperaudit.modules.core.records.plan import Recipe

_START = """#!/usr/bin/env bash
# Builds an environment in .reproduce/ and reruns the experiment. Start it in the root of a fresh clone.
# It needs uv, and micromamba if a line below names it.
set -e
work="$PWD/.reproduce"
export VIRTUAL_ENV="$work/env" CONDA_ENV="$work/conda" R_LIBS_USER="$work/R" MPLBACKEND=Agg
export PATH="$CONDA_ENV/bin:$VIRTUAL_ENV/bin:$PATH"
mkdir -p "$R_LIBS_USER"
uv venv --quiet --no-project --seed --allow-existing "$VIRTUAL_ENV"

step() {
  if [ -x "$CONDA_ENV/bin/python" ]; then export UV_PYTHON="$CONDA_ENV/bin/python"; fi
  bash -e -o pipefail -c "$1"
}
"""


def script_of(recipe: Recipe, pins: Sequence[str]) -> str:
    lines = [_START]
    if pins:
        lines += [f"printf '%s\\n' {shlex.join(pins)} > \"$work/pins\"", 'export UV_CONSTRAINT="$work/pins"']
    if recipe.patch:
        patch = shlex.quote(recipe.patch.removesuffix("\n"))
        lines.append(f"printf '%s\\n' {patch} | git apply --recount --ignore-whitespace --unidiff-zero")
    return "\n".join((*lines, *(f"step {shlex.quote(line)}" for line in (*recipe.setup, *recipe.commands)), ""))
