"""Which model answers, and how much it may be used."""

from pathlib import Path
from typing import Literal, get_args

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from paperaudit.modules.core.config.section import Section

Side = Literal["paper", "code", "judge"]
SIDES: tuple[str, ...] = get_args(Side)
Route = Literal["api", "agent", "command"]
COMMAND = "PAPERAUDIT_COMMAND"
"""The variable that holds the command of the model `command`."""
REQUESTS = Path("paperaudit-requests")


def route_of(name: str) -> Route:
    """`agent/LABEL` is an agent whose answers are stored apart from those of others."""
    routes: dict[str, Route] = {"agent": "agent", "command": "command"}
    return routes.get(name.partition("/")[0], "api")


class Endpoint(Section):
    """One model. An override that names no model of its own changes only the keys it gives."""

    name: str | None = None
    api_base: str | None = None
    api_key_env: str | None = None
    context_tokens: PositiveInt | None = None
    """Unset means DSPy's table of models, or else 128,000."""
    max_output_tokens: PositiveInt | None = None
    vision: bool | None = None
    """Whether it reads images. Unset means: try, and skip if the model refuses."""
    temperature: NonNegativeFloat | None = None
    input_price: NonNegativeFloat | None = None
    """US dollars per million tokens. Unset means DSPy's price table."""
    output_price: NonNegativeFloat | None = None

    @field_validator("name")
    @classmethod
    def _only_a_name(cls, name: str | None) -> str | None:
        if name and name.startswith("command:"):
            raise ValueError(f"a command comes only from --model or {COMMAND}. Write `command` here")
        if name and name.startswith("agent:"):
            raise ValueError("write `agent` here, and the folder as model.requests")
        return name


class ModelConfig(Endpoint):
    overrides: dict[str, Endpoint] = {}  # noqa: RUF012 (pydantic copies defaults)
    """By side (`paper`, `code`, `judge`) or by role. A role's own entry wins."""
    requests: Path = REQUESTS
    """Where an agent finds its requests."""
    program: Path | None = None
    """Instructions and examples that a DSPy optimiser saved."""
    batch: Path | None = None
    submit: bool = False
    batch_tokens: PositiveInt | None = None
    """Of one file of requests, and of all that `submit` keeps queued for a model."""
    parallel: PositiveInt = 4
    requests_per_minute: PositiveFloat | None = None
    timeout_seconds: PositiveFloat = 600
    retries: NonNegativeInt = 3
    max_wait_seconds: NonNegativeFloat = 60
    max_tokens: PositiveInt | None = None
    """Budget of one run. Stored answers are free."""
    max_cost: PositiveFloat | None = None
