"""The command, as a user runs it."""

import os
import subprocess
import sys

from builders import DATA

SAMPLE = (DATA / "sample" / "paper.pdf", "--code", DATA / "sample" / "code")


def command_line(*arguments):
    return [sys.executable, "-P", "-m", "paperaudit", *map(str, arguments)]


def clean_environment(home):
    """Tests that import the flows leave Prefect settings behind, which the server must not take."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    return inherited | {"PAPERAUDIT_HOME": str(home)}


def run(*arguments, **options):
    return subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=300, **options)
