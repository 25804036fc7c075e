"""The command, as a user runs it."""

import subprocess
import sys

from builders import DATA

SAMPLE = (DATA / "sample" / "paper.pdf", "--code", DATA / "sample" / "code")


def command_line(*arguments):
    return [sys.executable, "-P", "-m", "paperaudit", *map(str, arguments)]


def run(*arguments, **options):
    return subprocess.run(command_line(*arguments), capture_output=True, text=True, timeout=300, **options)
