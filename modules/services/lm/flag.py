"""What `--model` can say beside a name."""

from pathlib import Path

from paperaudit.modules.core.config.model import ModelConfig, route_of
from paperaudit.modules.services.lm.agent.folder import attend


def model_flag(value: str | None) -> dict[str, object]:
    """The keys under `model` that the flag sets."""
    name, _, detail = (value or "").partition(":")
    if route_of(name) == "agent" and detail:
        return {"name": name, "requests": Path(detail).expanduser().absolute()}
    return {"name": value}


def announce(config: ModelConfig) -> None:
    """An agent must see the audit as running from its start, well before the first request."""
    if route_of(config.name or "") == "agent":
        attend(config.requests.absolute())
