"""What comes back from a model, live or in a batch."""

import re

from paperaudit.modules.core.errors import ModelError, TooLongError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN, Question

# Local servers report an overflow as a plain bad request, so only their words tell it apart.
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|maximum model length|too many tokens|too long", re.I)
_NO_VISION = re.compile(r"image|vision|multi-?modal", re.I)


class NoVisionError(ModelError):
    """The request has images, and the model reads only text."""


class Reply(Record):
    text: str
    cut: bool = False
    """Whether the model ran out of output tokens."""
    input_tokens: int
    output_tokens: int


def estimated(question: Question, text: str) -> Reply:
    """From a model that does not count its tokens."""
    return Reply(text=text, input_tokens=question.tokens, output_tokens=len(text) // CHARS_PER_TOKEN)


def refusal(model: str, message: str, images: bool) -> ModelError:
    """The error for a request that the provider will never accept."""
    text = f"{model} refused the request: {' '.join(message.split())[:300]}"
    if _OVERFLOW.search(message):
        return TooLongError(text)
    return NoVisionError(text) if images and _NO_VISION.search(message) else ModelError(text)
