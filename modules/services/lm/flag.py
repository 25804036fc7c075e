"""What `--model` can say beside a name."""

import os
from pathlib import Path

from paperaudit.modules.core.config.model import COMMAND, route_of


def model_flag(value: str | None) -> dict[str, object]:
    """The keys under `model` that the flag sets. A command goes to the environment, as no config may hold one."""
    name, _, detail = (value or "").partition(":")
    if route_of(name) == "agent" and detail:
        return {"name": name, "requests": Path(detail).expanduser().absolute()}
    if name == "command" and detail:
        os.environ[COMMAND] = detail
        return {"name": name}
    return {"name": value}
