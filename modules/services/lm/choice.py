"""The model that answers a role: its size and its price."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from paperaudit.modules.core.config.model import Endpoint, ModelConfig, Route, route_of
from paperaudit.modules.core.errors import InputError

_UNKNOWN_CONTEXT = 128_000
_LONGEST_ANSWER = 32_000
_MILLION = 1_000_000


@dataclass(frozen=True)
class Choice:
    name: str
    endpoint: Endpoint
    context_tokens: int
    output_tokens: int
    prices: tuple[float, float] | None
    """US dollars for one token in, and one out."""

    @property
    def provider(self) -> str:
        return self.name.partition("/")[0] if "/" in self.name else "openai"

    @property
    def route(self) -> Route:
        return route_of(self.name)

    def cost(self, input_tokens: int, output_tokens: int) -> float | None:
        return None if self.prices is None else input_tokens * self.prices[0] + output_tokens * self.prices[1]


def choose(config: ModelConfig, *names: str) -> Choice:
    """The main model under the overrides for these names, a side and then a role."""
    settings = config.model_dump(include=set(Endpoint.model_fields))
    for name in names:
        if (override := config.overrides.get(name)) is not None:
            # Another model must not inherit this one's address, key or price.
            settings = ({} if override.name else settings) | override.model_dump(exclude_none=True)
    endpoint = Endpoint(**settings)
    if not endpoint.name:
        raise InputError("No model is named. Give --model, such as --model openai/gpt-5.")
    known = _known(endpoint.name)
    context = endpoint.context_tokens or known.get("max_input_tokens") or _UNKNOWN_CONTEXT
    longest = min(_LONGEST_ANSWER, context // 4, known.get("max_output_tokens") or context)
    share = 1 if config.batch is None else 0.5
    rates = [
        known.get(key) if price is None else price / _MILLION
        for price, key in (
            (endpoint.input_price, "input_cost_per_token"),
            (endpoint.output_price, "output_cost_per_token"),
        )
    ]
    prices = None if rates[0] is None or rates[1] is None else (rates[0] * share, rates[1] * share)
    if prices is None and config.max_cost is not None:
        raise InputError(
            f"The price of {endpoint.name} is unknown, so a cost budget cannot hold. "
            "Set model.input_price and model.output_price, or use --max-tokens."
        )
    return Choice(endpoint.name, endpoint, context, endpoint.max_output_tokens or longest, prices)


@cache
def _known(name: str) -> dict[str, Any]:
    from dspy.clients.model_metadata import model_info

    provider, _, model = name.partition("/") if "/" in name else ("openai", "", name)
    return dict(model_info(provider, model))
