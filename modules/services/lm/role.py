"""A role: one typed question that a model answers."""

from typing import Generic, TypeVar

import dspy
from pydantic import BaseModel

from paperaudit.modules.core.config.model import Side
from paperaudit.modules.services.lm.adapter import Adapter

A = TypeVar("A", bound=BaseModel)


class Role(dspy.Module, Generic[A]):
    """The signature has text inputs, perhaps `images`, and one output, `answer`.

    Leading inputs named `paper` and `code` are cached at the provider, for every role that gets the same text.
    """

    def __init__(self, name: str, side: Side, signature: type[dspy.Signature], answer: type[A]) -> None:
        super().__init__()
        self.name, self.side, self.answer = name, side, answer
        # DSPy saves a predictor under its path of attributes, so in any program that path ends with the role's name.
        setattr(self, _attribute(name), dspy.Predict(signature))

    @property
    def predict(self) -> dspy.Predict:
        return getattr(self, _attribute(self.name))

    def forward(self, **inputs: str | list[bytes]) -> dspy.Prediction:
        with dspy.context(adapter=Adapter()):
            return self.predict(**inputs)


def _attribute(name: str) -> str:
    return f"role:{name}"
