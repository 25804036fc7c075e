"""A role: one typed question that a model answers."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

import dspy
from pydantic import BaseModel, ValidationError

from paperaudit.modules.core.config.model import Side
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.services.lm.adapter import Adapter, Demos
from paperaudit.modules.services.lm.program import ATTRIBUTE, Tuned

A = TypeVar("A", bound=BaseModel)


class Role(dspy.Module, Generic[A]):
    """The signature has text inputs, perhaps `images`, and one output, `answer`.

    Leading inputs named `paper` and `code` are cached at the provider, for every role that gets the same text.
    """

    def __init__(self, name: str, side: Side, signature: type[dspy.Signature], answer: type[A]) -> None:
        super().__init__()
        self.name, self.side, self.answer = name, side, answer
        setattr(self, ATTRIBUTE + name, dspy.Predict(signature))

    @property
    def predict(self) -> dspy.Predict:
        return getattr(self, ATTRIBUTE + self.name)

    def forward(self, **inputs: str | list[bytes]) -> dspy.Prediction:
        signature, demos = self.under(dspy.settings.get("saved_program") or {})
        with dspy.context(adapter=Adapter()):
            return self.predict(signature=signature, demos=demos, **inputs)

    def under(self, program: Mapping[str, Tuned]) -> tuple[type[dspy.Signature], Demos]:
        """Its signature and examples. Roles are shared by audits with other programs, so none is loaded into one."""
        own = self.predict.signature
        if (tuned := program.get(self.name)) is None:
            return own, self.predict.demos
        state = tuned.signature.model_dump()
        stale = f"model.program does not fit the role `{self.name}` as it is now. Optimise it again."
        if _prefixes(state) != _prefixes(own.dump_state()):
            raise InputError(stale)
        try:
            demos = [{**demo, "answer": self.answer.model_validate(demo["answer"])} for demo in tuned.demos]
            return own.load_state(state), demos
        except (ValidationError, KeyError) as error:
            raise InputError(stale) from error


def _prefixes(state: Mapping[str, Any]) -> list[str | None]:
    """DSPy saves fields by position. Their labels show whether they are still the same."""
    return [field.get("prefix") for field in state["fields"]]
