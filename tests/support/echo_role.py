"""The smallest role, for tests of the model layer."""

import dspy
from pydantic import BaseModel

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.services.lm.models import Models
from paperaudit.modules.services.lm.role import Role


class Words(BaseModel):
    words: list[str]


class ListWords(dspy.Signature):
    """List the words."""

    paper: str = dspy.InputField()
    answer: Words = dspy.OutputField()


ROLE = Role("lister", "paper", ListWords, Words)
GOOD = {"words": ["one"]}


def open_models(shared, **settings):
    return Models.open(ModelConfig(**{"name": "openai/local", "max_wait_seconds": 0.01} | settings), shared)
