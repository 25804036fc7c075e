"""What comes back from a model, by any route."""

from paperaudit.modules.core.errors import ModelError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.prompt import CHARS_PER_TOKEN, Question


class NoVisionError(ModelError):
    """The request has images, and the model reads only text."""


class Reply(Record):
    text: str
    cut: bool = False
    """Whether the model ran out of output tokens."""
    declined: bool = False
    """Whether it would not answer. The text may say why."""
    input_tokens: int
    output_tokens: int
    cache_read: int = 0
    cache_written: int = 0

    def cost(self, choice: Choice) -> float | None:
        return choice.cost(self.input_tokens, self.output_tokens, self.cache_read, self.cache_written)


def estimated(question: Question, text: str) -> Reply:
    """From a model that does not count its tokens."""
    return Reply(text=text, input_tokens=question.tokens, output_tokens=len(text) // CHARS_PER_TOKEN)
