"""Ollama cuts a prompt that passes its window, and answers as if it had not."""

import re
from dataclasses import replace
from functools import cache
from threading import Lock

from paperaudit.modules.core.errors import InputError, TooLongError
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.prompt import Question
from paperaudit.modules.services.lm.reply import Reply

_PORT = ":11434"
_LEAST_WINDOW = 16_000
_KEPT_TOKENS = 16
_LOAD_SECONDS = 300
_WORD = re.compile(r"[A-Za-z0-9]+")
_REMEDY = "Start it with OLLAMA_CONTEXT_LENGTH=65536 or more, or set model.context_tokens to the window that it has."
_ASKING = Lock()


def serves(choice: Choice) -> bool:
    return choice.provider in ("ollama", "ollama_chat") or _PORT in (choice.endpoint.api_base or "")


def root(choice: Choice) -> str:
    return (choice.endpoint.api_base or f"http://localhost{_PORT}").rstrip("/").removesuffix("/v1")


def fitted(choice: Choice) -> Choice:
    """With the window that the server really gives, so that input is split before Ollama would cut it."""
    window, stated = _window_of(choice), choice.endpoint.context_tokens
    if window is None or (stated and stated <= window):
        return choice
    if window < _LEAST_WINDOW:
        raise InputError(f"{choice.name}: Ollama gives it {window:,} tokens, too few for a paper. {_REMEDY}")
    return replace(choice, context_tokens=window, output_tokens=min(choice.output_tokens, window // 4))


def saw_less(choice: Choice, question: Question, input_tokens: int) -> bool:
    """No tokeniser makes one token of two words."""
    return serves(choice) and input_tokens < len(_WORD.findall(question.text))


def require_whole(choice: Choice, question: Question, reply: Reply) -> None:
    """Depending on its version, Ollama cuts to the window or to half of it."""
    cut = saw_less(choice, question, reply.input_tokens)
    if (window := _window_of(choice)) is None:
        if cut:
            raise InputError(f"{choice.name}: Ollama cut a prompt to {reply.input_tokens:,} tokens. {_REMEDY}")
    elif (
        cut
        or reply.input_tokens + reply.output_tokens >= window - _KEPT_TOKENS
        or abs(reply.input_tokens - window // 2) <= _KEPT_TOKENS
    ):
        raise TooLongError(f"{choice.name}: the request does not fit Ollama's window of {window:,} tokens")


def _window_of(choice: Choice) -> int | None:
    if not serves(choice):
        return None
    with _ASKING:
        return _window(root(choice), choice.served_name)


@cache
def _window(address: str, model: str) -> int | None:
    """Only a loaded model has one, and a request with no prompt loads it. None if the server does not say."""
    import httpx

    def loaded() -> int | None:
        running = httpx.get(f"{address}/api/ps").raise_for_status().json()["models"]
        names = (model.lower(), f"{model.lower()}:latest")
        return next((one.get("context_length") for one in running if one["name"].lower() in names), None)

    try:
        if (window := loaded()) is None:
            httpx.post(f"{address}/api/generate", json={"model": model}, timeout=_LOAD_SECONDS)
        return window or loaded()
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError):
        return None
