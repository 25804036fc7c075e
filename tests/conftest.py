import os
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Prefect reads its home once, when it is imported, which may be while tests are collected.
_SESSION_HOME = tempfile.TemporaryDirectory(prefix="paperaudit-tests-", ignore_cleanup_errors=True)
os.environ["PAPERAUDIT_HOME"] = _SESSION_HOME.name


@pytest.fixture(autouse=True)
def fresh_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PAPERAUDIT_HOME", str(home))
    return home
