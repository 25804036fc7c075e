"""Where paperaudit keeps its own state, and where its shipped data lies."""

import os
from pathlib import Path

from paperaudit import configs

CONFIGS = Path(configs.__file__).parent


def home() -> Path:
    """The folder for caches and Prefect's database. It is not created here."""
    if chosen := os.environ.get("PAPERAUDIT_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("paperaudit")
