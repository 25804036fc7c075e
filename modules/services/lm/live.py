"""One request to a model's provider, with bounded retries."""

import json
import logging
import os
import time
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import dspy
from dspy.lm15 import request_from_openai_chat

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, ModelError
from paperaudit.modules.core.interruption import until_interrupted
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN, Question
from paperaudit.modules.services.lm.reply import Reply, refusal

_PASSING = (dspy.LMRateLimitError, dspy.LMServerError, dspy.LMTransportError, dspy.LMTimeoutError)
# DSPy's table does not know the models behind these, and would silently send them no schema.
_TAKE_SCHEMAS = ("ollama", "ollama_chat", "hosted_vllm", "openrouter")
logging.getLogger("dspy.clients.lm").setLevel(logging.ERROR)  # it warns of cut answers, which are asked again


def send(choice: Choice, question: Question, config: ModelConfig, wait_turn: Callable[[], None]) -> Reply:
    """DSPy's own retries are off, as they obey any Retry-After however long."""
    attempt = 0
    while True:
        until_interrupted(wait_turn)
        try:
            return until_interrupted(partial(_once, choice, question, config.timeout_seconds))
        except _PASSING as error:
            if attempt == config.retries:
                reason = " ".join(str(error).split())[:200]
                raise ModelError(f"{choice.name} gave no answer in {attempt + 1} tries: {reason}") from error
            until_interrupted(partial(time.sleep, min(error.retry_after or 2**attempt, config.max_wait_seconds)))
            attempt += 1
        except (dspy.LMError, ImportError) as error:
            raise _translated(error, choice, bool(question.images)) from error


@cache
def client(choice: Choice, timeout: float, key: str | None = None) -> Any:
    options: dict[str, Any] = {"api_key": key} if key else {}
    if base := choice.endpoint.api_base:
        # `openai/` means the Responses API, which local servers lack.
        options |= {"api_base": base, "model_type": "chat" if choice.provider == "openai" else "auto"}
    try:
        return dspy.LM(choice.name, cache=False, num_retries=0, timeout=timeout, **options)
    except ValueError as error:
        raise InputError(f"--model {choice.name}: {error}. Use a name such as openai/gpt-5.") from error


def _once(choice: Choice, question: Question, timeout: float) -> Reply:
    lm = client(choice, timeout, _key(choice))
    body = question.body() | {"model": choice.name, "max_tokens": choice.output_tokens}
    if choice.endpoint.temperature is not None:
        body["temperature"] = choice.endpoint.temperature
    if not (choice.endpoint.api_base or choice.provider in _TAKE_SCHEMAS or lm.supports_response_schema):
        body["response_format"] = {"type": "json_object"}
    with dspy.context(disable_history=True):
        response = lm(request_from_openai_chat(body))
    # Where a schema has a flag or a choice at its top level, DSPy hands back the parsed value.
    parts = [part for part in response.message.parts if part.type in ("text", "data")]
    text = "".join(part.text if part.type == "text" else json.dumps(part.value) for part in parts)
    return Reply(
        text=text,
        cut=response.finish_reason == "length",
        input_tokens=response.usage.input_tokens or question.tokens,
        output_tokens=response.usage.output_tokens or len(text) // CHARS_PER_TOKEN,
    )


def _variable(choice: Choice) -> str:
    return choice.endpoint.api_key_env or f"{choice.provider.upper()}_API_KEY"


def _key(choice: Choice) -> str | None:
    key = os.environ.get(_variable(choice))
    if not key and choice.endpoint.api_key_env:
        raise InputError(f"{choice.name}: {_variable(choice)} is not set. Export your key in it.")
    return key or ("none" if choice.endpoint.api_base else None)


def _translated(error: Exception, choice: Choice, images: bool) -> Exception:
    match error:
        case dspy.LMAuthError() | dspy.LMNotConfiguredError():
            return InputError(f"{choice.name}: the key is missing or was refused. Set {_variable(choice)}.")
        case dspy.LMBillingError():
            return InputError(f"{choice.name}: the account behind {_variable(choice)} has no credit. Add some.")
        case dspy.LMUnsupportedModelError() | dspy.LMConfigurationError():
            return InputError(f"{choice.name}: the provider does not serve this model. Check --model and --api-base.")
        case ImportError():
            return InputError(f"{choice.name}: DSPy reaches this provider through LiteLLM. Run `pip install litellm`.")
        case dspy.ContextWindowExceededError():
            return refusal(choice.name, "it exceeds the context window", images)
    return refusal(choice.name, str(error), images)
