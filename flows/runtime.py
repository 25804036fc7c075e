"""Prefect's environment. It is read once, at import, so this runs first."""

import os
import tomllib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import home
from paperaudit.modules.core.server import running_api, secret

PRIVACY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    # Users run us inside the repository under audit, and Prefect's server would import from it.
    "PYTHONSAFEPATH": "1",
}


def configure() -> None:
    _refuse_foreign_settings()
    os.environ.update(PRIVACY)
    defaults = {
        "PREFECT_HOME": str(home() / "prefect"),
        "PREFECT_LOGGING_LEVEL": "CRITICAL",
        "PREFECT_LOGGING_INTERNAL_LEVEL": "CRITICAL",
        "PREFECT_SERVER_LOGGING_LEVEL": "CRITICAL",
    }
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    Path(os.environ["PREFECT_HOME"]).mkdir(parents=True, exist_ok=True)
    if not os.environ.get("PREFECT_API_URL"):
        use_own_server(running_api())


def use_own_server(api: str | None) -> None:
    """None is a temporary server. It may share the database and its gates, so it requires the secret too."""
    os.environ["PREFECT_API_AUTH_STRING"] = os.environ["PREFECT_SERVER_API_AUTH_STRING"] = secret()
    if api:
        os.environ["PREFECT_API_URL"] = api


def _refuse_foreign_settings() -> None:
    """Prefect takes settings from the working folder. They could send runs elsewhere, or name code to import."""
    tests: dict[str, Callable[[str], bool]] = {
        "prefect.toml": bool,
        ".env": lambda text: "prefect_" in text.lower(),
        "pyproject.toml": lambda text: "prefect" in tomllib.loads(text).get("tool", {}),
    }
    for name, holds_settings in tests.items():
        with suppress(OSError, ValueError):
            if Path(name).is_file() and holds_settings(Path(name).read_text(errors="replace")):
                raise InputError(f"{Path(name).absolute()} holds Prefect settings. Run paperaudit from another folder.")
