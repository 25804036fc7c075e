"""System programs that some tests need."""

import os
import shutil

import pytest


def require(program, install):
    """The program's path. Without it the test is skipped, or fails where every program must be present."""
    path = shutil.which(program)
    if path is None:
        missing(f"{program} is not installed: {install}")
    return path


def missing(message):
    if os.environ.get("PAPERAUDIT_REQUIRE_PROGRAMS"):
        pytest.fail(message)
    pytest.skip(message)
