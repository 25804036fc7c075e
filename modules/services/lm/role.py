"""A role: one typed question that a model answers."""

from typing import Generic, TypeVar

import dspy
from pydantic import BaseModel

from paperaudit.modules.core.config.model import Side

A = TypeVar("A", bound=BaseModel)


class Role(dspy.Module, Generic[A]):
    """The signature has text inputs, perhaps `images`, and one output, `answer`."""

    def __init__(self, name: str, side: Side, signature: type[dspy.Signature], answer: type[A]) -> None:
        super().__init__()
        self.name, self.side, self.answer = name, side, answer
        self.predict = dspy.Predict(signature)

    def forward(self, **inputs: str | list[bytes]) -> dspy.Prediction:
        return self.predict(**inputs)
