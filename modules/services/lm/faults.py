"""What a provider's error means for us: wait, split, give this request up, or stop the run.

The status is read before the words. Rate limits speak of tokens and limits just as overflows do.
"""

import re
from http import HTTPStatus

from paperaudit.modules.core.errors import InputError, ModelError, TooLongError
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.reply import NoVisionError

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window|limit)|maximum model length|too many tokens|too long|request[ _]too[ _]large"
    r"|exceeds the maximum number of tokens",
    re.I,
)
_NO_VISION = re.compile(r"image|vision|multi-?modal", re.I)
_NO_CREDIT = re.compile(
    r"insufficient[ _](?:quota|balance|credits)|credit balance is too low|credits are depleted"
    r"|billing[ _](?:error|hard)|reached your specified .{0,20}usage limits|\blimit: 0\b",
    re.I,
)
_NO_MODEL = re.compile(r"model_not_found|model .{0,80}does not exist", re.I)
_OVER_A_MINUTE = re.compile(r"request too large.*?limit:? (\d+)", re.I | re.S)
_DELAY = re.compile(r"(?:retry|try again) in (\d+(?:\.\d+)?) ?s", re.I)
_MOST_CHARS = 300


class PassingError(Exception):
    """The same request may well succeed later."""

    def __init__(self, reason: str, wait: float | None = None, lost: bool = False) -> None:
        super().__init__(brief(reason))
        self.wait = wait
        self.lost = lost
        """Whether the provider may have done the work, and billed it."""


class RateLimitError(PassingError):
    """No failure, and so no try is used up."""


def fault(
    choice: Choice, status: int | None, message: str, images: bool = False, wait: float | None = None
) -> Exception:
    """`message` holds the provider's error code too. No status means that no reply came."""
    if status == HTTPStatus.PAYMENT_REQUIRED or _NO_CREDIT.search(message):
        return no_credit(choice, message)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return _limited(choice, message, wait)
    if status is None or status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return PassingError(message, wait)
    if status == HTTPStatus.UNAUTHORIZED:
        return no_key(choice)
    if status == HTTPStatus.NOT_FOUND or _NO_MODEL.search(message):
        return no_model(choice, message)
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        message = f"request too large: {message}"
    return refusal(choice.name, message, images)


def refusal(model: str, message: str, images: bool) -> ModelError:
    """The error for a request that will never be accepted."""
    text = f"{model} refused the request: {brief(message)}"
    if _OVERFLOW.search(message):
        return TooLongError(text)
    return NoVisionError(text) if images and _NO_VISION.search(message) else ModelError(text)


def no_key(choice: Choice) -> InputError:
    return InputError(f"{choice.name}: the key is missing or was refused. Set {choice.key_variable}.")


def no_credit(choice: Choice, message: str) -> InputError:
    return InputError(f"{choice.name}: the account behind {choice.key_variable} has no credit for it: {brief(message)}")


def no_model(choice: Choice, message: str) -> InputError:
    unknown = f"{choice.name}: the provider does not serve this model ({brief(message)}). Check --model and --api-base."
    return InputError(choice.ended or unknown)


def brief(message: str) -> str:
    return " ".join(message.split())[:_MOST_CHARS]


def _limited(choice: Choice, message: str, wait: float | None) -> Exception:
    if oversized := _OVER_A_MINUTE.search(message):  # no wait would let it through
        if (limit := int(oversized[1])) > choice.output_tokens:
            return refusal(choice.name, message, images=False)
        return InputError(
            f"{choice.name}: the account may use {limit:,} tokens a minute, and an answer alone is allowed more. "
            f"Set model.max_output_tokens to {limit // 4} or less."
        )
    delay = _DELAY.search(message)
    return RateLimitError(message, wait or (float(delay[1]) if delay else None))
