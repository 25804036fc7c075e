"""One request to a model's provider."""

import base64
import json
import logging
import re
import time
from functools import cache
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import dspy
from dspy.lm15 import CacheConfig, Config, ImagePart, Message, Request, Response, TextPart

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.services.lm import ollama
from paperaudit.modules.services.lm.choice import EXAMPLE, Choice
from paperaudit.modules.services.lm.faults import PassingError, fault, no_credit, no_key, no_model, refusal
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN, Question
from paperaudit.modules.services.lm.reply import Reply

# DSPy's table does not know the models behind these, and would silently send them no schema.
_TAKE_SCHEMAS = ("ollama", "ollama_chat", "hosted_vllm", "openrouter")
_KEEP_RESPONSES = ("openai", "azure", "xai")
_LEAST_CACHED_CHARS = 8_000
_NO_SCHEMA = re.compile(r"response_format|json_schema|output_config|structured output", re.I)
_ADVICE = "\n\n  To fix:"  # DSPy's own, after the provider's words
_refuse_schemas: set[Choice] = set()
logging.getLogger("dspy.clients.lm").setLevel(logging.ERROR)  # it warns of cut answers, which are asked again


def send(choice: Choice, question: Question, timeout: float, strict: bool) -> Reply:
    """`strict` has the provider enforce the schema even where that forgoes its cache."""
    lm, start = client(choice, timeout, choice.key()), time.monotonic()
    prefix = () if strict else cached_prefix(choice, question)
    enforced = not prefix and _takes_schemas(choice, lm)
    try:
        with dspy.context(disable_history=True, usage_tracker=None):
            return _reply(lm(_request(choice, question, prefix, enforced)), question)
    except (dspy.LMTransportError, dspy.LMTimeoutError) as error:
        raise PassingError(str(error), lost=time.monotonic() - start >= timeout) from error
    except dspy.LMError as error:
        if enforced and error.status == HTTPStatus.BAD_REQUEST and _NO_SCHEMA.search(str(error)):
            _refuse_schemas.add(choice)
            return send(choice, question, timeout, strict)
        raise _translated(error, choice, bool(question.images)) from error
    except ImportError as error:
        reason = "DSPy reaches this provider through LiteLLM. Run `pip install litellm`."
        raise InputError(f"{choice.name}: {reason}") from error


def cached_prefix(choice: Choice, question: Question) -> tuple[str, ...]:
    """The blocks that the provider is asked to cache. Local servers and Gemini find a shared prefix unasked."""
    caches = choice.provider in ("openai", "anthropic") and choice.facts.get("supports_prompt_caching")
    return question.prefix if caches and sum(map(len, question.prefix)) >= _LEAST_CACHED_CHARS else ()


@cache
def client(choice: Choice, timeout: float, key: str | None = None) -> Any:
    """DSPy's own retries are off, as they obey any Retry-After however long."""
    options: dict[str, Any] = {"api_key": key} if key else {}
    if base := choice.endpoint.api_base:
        base = f"{ollama.root(choice)}/v1" if ollama.serves(choice) else base
        # `openai/` means the Responses API, which local servers lack.
        options |= {"api_base": base, "model_type": "chat" if choice.provider == "openai" else "auto"}
    try:
        return dspy.LM(choice.name, cache=False, num_retries=0, timeout=timeout, **options)
    except ValueError as error:
        raise InputError(f"--model {choice.name}: {error}. Use a name such as {EXAMPLE}.") from error


def _takes_schemas(choice: Choice, lm: Any) -> bool:
    host = urlsplit(choice.endpoint.api_base or "").hostname
    if choice in _refuse_schemas or choice.provider == "deepseek" or host == "api.deepseek.com":
        return False
    return bool(host or choice.provider in _TAKE_SCHEMAS or lm.supports_response_schema)


def _request(choice: Choice, question: Question, prefix: tuple[str, ...], enforced: bool) -> Request:
    """OpenAI and Anthropic put an enforced schema ahead of the prompt, where it would differ from role to role."""
    rest = "\n\n".join([*question.blocks[len(prefix) :], question.task])
    images = [ImagePart(data=base64.b64encode(png).decode()) for png in question.images]
    form = None
    if question.response_format and enforced:
        form = {"type": "json_schema", **question.response_format["json_schema"]}
    elif question.response_format and choice.provider != "anthropic":
        form = {"type": "json_object"}
    hosted = choice.provider in _KEEP_RESPONSES and (choice.facts or not choice.endpoint.api_base)
    config = Config(
        max_tokens=choice.output_tokens,
        temperature=choice.temperature,
        response_format=form,
        cache=_cache(choice, prefix),
        store=False if hosted else None,
    )
    messages = [*map(Message.user, prefix), Message.user([TextPart(rest), *images])]
    return Request(model=choice.name, messages=messages, system=question.system, config=config)


def _cache(choice: Choice, prefix: tuple[str, ...]) -> CacheConfig | None:
    """Unasked, OpenAI's newer models would charge for caching the whole prompt, which nothing would read again."""
    marks = choice.provider == "openai" and choice.facts.get("supports_prompt_cache_breakpoint")
    if not prefix:
        return CacheConfig(mode="off") if marks else None
    if choice.provider == "anthropic":
        return CacheConfig(prefix_until_index=len(prefix) - 1)
    return CacheConfig(key=digest(prefix[0])[:32], prefix_until_index=len(prefix) - 1 if marks else None)


def _reply(response: Response, question: Question) -> Reply:
    # Where a schema has a flag or a choice at its top level, DSPy hands back the parsed value.
    parts, usage = [part for part in response.message.parts if part.type in ("text", "data", "refusal")], response.usage
    text = "".join(json.dumps(part.value) if part.type == "data" else part.text for part in parts)
    return Reply(
        text=text,
        cut=response.finish_reason == "length",
        declined=response.finish_reason == "content_filter" or any(part.type == "refusal" for part in parts),
        input_tokens=usage.input_tokens or question.tokens,
        output_tokens=usage.output_tokens or len(text) // CHARS_PER_TOKEN,
        cache_read=usage.cache_read_tokens or 0,
        cache_written=usage.cache_write_tokens or 0,
    )


def _translated(error: Any, choice: Choice, images: bool) -> Exception:
    message = error.message.partition(_ADVICE)[0] + (f" ({error.provider_code})" if error.provider_code else "")
    match error:
        case dspy.LMAuthError() | dspy.LMNotConfiguredError():
            return no_key(choice)
        case dspy.LMBillingError():
            return no_credit(choice, message)
        case dspy.LMUnsupportedModelError() | dspy.LMConfigurationError():
            return no_model(choice, message)
    if error.status or isinstance(error, dspy.LMServerError | dspy.LMRateLimitError):
        return fault(choice, error.status, message, images, error.retry_after)
    return refusal(choice.name, message, images)
