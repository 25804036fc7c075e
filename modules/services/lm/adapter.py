"""How a role's predictor speaks to any DSPy LM.

DSPy's own adapters are not used. They expand markers in plain inputs, by which a paper could have a local
file uploaded; they repair truncated JSON; and they put the role first, where it spoils prefix caches.
"""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import dspy
from dspy.adapters.base import Prompt
from dspy.lm15 import ImagePart, Message, TextPart
from dspy.utils.exceptions import AdapterParseError, LMUnexpectedError
from pydantic import ValidationError

from paperaudit.modules.services.lm.prompt import answer_format, parse_answer, question_for

Demos = Sequence[Mapping[str, Any]]


class Adapter(dspy.Adapter):
    def __call__(
        self,
        lm: dspy.BaseLM,
        lm_kwargs: dict[str, Any],
        signature: type[dspy.Signature],
        demos: Demos,
        inputs: Mapping[str, Any],
    ) -> Any:
        options = {**lm_kwargs, "response_format": answer_format(signature)}
        try:
            return super().__call__(lm, options, signature, demos, inputs)
        except LMUnexpectedError as error:  # DSPy's wrapping of whatever an engine raises
            cause = error.__cause__ or error
        raise cause

    def format(self, signature: type[dspy.Signature], demos: Demos, inputs: Mapping[str, Any]) -> Prompt:
        question = question_for(signature, inputs, demos)
        texts = [TextPart(text) for text in (*question.blocks, question.task)]
        images = [ImagePart(data=base64.b64encode(png).decode()) for png in question.images]
        return Prompt(system=question.system, messages=[Message.user([*texts, *images])])

    def parse(self, signature: type[dspy.Signature], completion: str) -> dict[str, Any]:
        try:
            return {"answer": parse_answer(signature.output_fields["answer"].annotation, completion)}
        except ValidationError as error:
            raise AdapterParseError("Adapter", signature, completion, str(error)) from error
