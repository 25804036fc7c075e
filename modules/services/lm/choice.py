"""The model that answers a role: who serves it, its size and its price."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from paperaudit.modules.core.config.model import SIDES, Endpoint, ModelConfig, Route, route_of
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.services.lm.presets import command_name

EXAMPLE = "openai/gpt-6.1-sol"
_UNKNOWN_CONTEXT = 128_000
_LONGEST_ANSWER = 32_000
_MILLION = 1_000_000


@dataclass(frozen=True)
class Choice:
    name: str
    endpoint: Endpoint
    context_tokens: int
    output_tokens: int
    share: float = 1
    """Of the list price."""

    @property
    def route(self) -> Route:
        return route_of(self.name)

    @property
    def provider(self) -> str:
        return _parts(self.name, bool(self.endpoint.api_base))[0]

    @property
    def served_name(self) -> str:
        """What the server calls it. In `Qwen/Qwen3-32B`, the first part is no provider, and stays."""
        return _parts(self.name, bool(self.endpoint.api_base))[1] if self.facts or _routed(self.name) else self.name

    @property
    def facts(self) -> Mapping[str, Any]:
        """Its row in DSPy's table of models."""
        return _facts(self.name, bool(self.endpoint.api_base))

    @property
    def temperature(self) -> float | None:
        """None also for a model that would refuse one."""
        reasons = self.provider in ("openai", "azure") and self.facts.get("supports_reasoning")
        return None if reasons or self.facts.get("supports_sampling_params") is False else self.endpoint.temperature

    @property
    def ended(self) -> str | None:
        """The words for a model that is past its end date."""
        day, successor = self.facts.get("deprecation_date"), self.facts.get("successor_model")
        if not day or day > date.today().isoformat():
            return None
        advice = f"Its successor is {self.provider}/{successor.split('/')[-1]}." if successor else "Name another."
        return f"{self.name} reached its end date on {day}. {advice}"

    @property
    def key_variable(self) -> str:
        return self.endpoint.api_key_env or f"{self.provider.upper()}_API_KEY"

    def key(self) -> str | None:
        key = os.environ.get(self.key_variable)
        if not key and self.endpoint.api_key_env:
            raise InputError(f"{self.name}: {self.key_variable} is not set. Export your key in it.")
        return key or ("none" if self.endpoint.api_base else None)

    def cost(self, input_tokens: int, output_tokens: int, read: int = 0, written: int = 0) -> float | None:
        """US dollars for one request. `read` and `written` are the parts of its input that met the provider's cache."""
        plain = self._rate("input_cost_per_token", input_tokens, self.endpoint.input_price)
        output = self._rate("output_cost_per_token", input_tokens, self.endpoint.output_price)
        if plain is None or output is None:
            return None
        listed = self._rate("input_cost_per_token", input_tokens)
        weight = float(input_tokens)
        for tokens, key in ((read, "cache_read_input_token_cost"), (written, "cache_creation_input_token_cost")):
            if listed and (rate := self._rate(key, input_tokens)):
                weight += tokens * (rate / listed - 1)
        return (weight * plain + output_tokens * output) * self.share

    def most_cost(self, input_tokens: int) -> float:
        """What a request with at most this much input cannot pass."""
        return max(self.cost(input_tokens, self.output_tokens, 0, written) or 0 for written in (0, input_tokens))

    def _rate(self, key: str, input_tokens: int, own: float | None = None) -> float | None:
        """A long request pays a higher rate on all of its tokens."""
        if own is not None:
            return own / _MILLION
        tiers = [
            (int(match[1] or 0) * 1000, rate)
            for name, rate in self.facts.items()
            if (match := re.fullmatch(rf"{key}(?:_above_(\d+)k_tokens)?", name))
        ]
        return max(((start, rate) for start, rate in tiers if start < max(input_tokens, 1)), default=(0, None))[1]


def choose(config: ModelConfig, *names: str) -> Choice:
    """The main model under the overrides for these names, a side and then a role."""
    settings = config.model_dump(include=set(Endpoint.model_fields))
    for name in names:
        if (override := config.overrides.get(name)) is not None:
            # Another model must not inherit this one's address, key or price.
            settings = ({} if override.name else settings) | override.model_dump(exclude_none=True)
    endpoint = Endpoint(**settings)
    if not endpoint.name:
        raise InputError(f"No model is named. Give --model, such as --model agent or --model {EXAMPLE}.")
    name = command_name() if route_of(endpoint.name) == "command" else endpoint.name
    known = _facts(name, bool(endpoint.api_base))
    context = endpoint.context_tokens or known.get("max_input_tokens") or _UNKNOWN_CONTEXT
    longest = min(_LONGEST_ANSWER, context // 4, known.get("max_output_tokens") or context)
    choice = Choice(name, endpoint, context, endpoint.max_output_tokens or longest, 0.5 if config.batch else 1)
    if config.max_cost is not None and choice.cost(0, 0) is None:
        raise InputError(
            f"The price of {name} is unknown, so a cost budget cannot hold. "
            "Set model.input_price and model.output_price, or use --max-tokens."
        )
    return choice


def every_choice(config: ModelConfig) -> list[Choice]:
    """Each model that some role may get, the main one first."""
    roles = [name for name in config.overrides if name not in SIDES]
    paths = [(), *((side,) for side in SIDES), *((side, role) for side in SIDES for role in roles)]
    return list(dict.fromkeys(choose(config, *path) for path in paths))


def _parts(name: str, own_server: bool) -> tuple[str, str]:
    provider, slash, model = name.partition("/")
    return (provider, model) if slash else ((not own_server and _routed(name)) or "openai", name)


@cache
def _routed(name: str) -> str | None:
    """The provider to which DSPy would send this name."""
    from dspy.clients.engines.lm15_engine import LM15Engine
    from dspy.lm15 import LM15Error, RouterConfig

    try:
        return str(LM15Engine(RouterConfig(env={}), model_type="auto").resolve(name).provider)
    except LM15Error:
        return None


@cache
def _facts(name: str, own_server: bool) -> Mapping[str, Any]:
    if route_of(name) != "api":
        return {}
    from dspy.clients.model_metadata import model_info

    facts = dict(model_info(*_parts(name, own_server)))
    return facts if "litellm_provider" in facts else {}  # else it holds only guesses from the name
