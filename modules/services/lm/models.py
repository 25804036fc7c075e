"""How a step asks a role's question: from the store, a batch or the provider, within the budget."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import cast

import dspy
from pydantic import BaseModel, ValidationError

from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import ModelError, TooLongError
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.services.lm import live
from paperaudit.modules.services.lm.answers import StoredAnswer, keep, recall
from paperaudit.modules.services.lm.batch import Batch
from paperaudit.modules.services.lm.budget import Budget
from paperaudit.modules.services.lm.choice import Choice, choose
from paperaudit.modules.services.lm.prompt import Adapter, Question, parse_answer, question_for
from paperaudit.modules.services.lm.reply import NoVisionError, Reply, refusal
from paperaudit.modules.services.lm.role import A, Role

__all__ = ["Models", "NoVisionError"]

_USUAL_ANSWER_TOKENS = 4_000
_FEWEST_CHARS_PER_TOKEN = 3
_LEAST_ROOM = 1_000
_FIRST_IMPORT = Lock()


@dataclass(frozen=True)
class Models:
    config: ModelConfig
    shared: Path
    _slots: BoundedSemaphore
    _step: str = ""
    _calls: list[Call] = field(default_factory=list)

    @classmethod
    def open(cls, config: ModelConfig, shared: Path) -> "Models":
        """For one audit. `shared` holds the budget and rate limit, which other audits may use too."""
        for name in config.overrides:
            choose(config, name)
        with _FIRST_IMPORT:  # DSPy loads its parts lazily, which is not safe from several threads at once
            live.client(choose(config), config.timeout_seconds)
        return cls(config, shared, BoundedSemaphore(config.parallel))

    def for_step(self, step: str) -> "Models":
        """The same limits, with a list of calls of its own."""
        return replace(self, _step=step, _calls=[])

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(sorted(self._calls, key=lambda call: (call.role, call.key)))

    def room(self, role: Role[A]) -> int:
        """How many characters of input the role's model can take."""
        choice, signature = choose(self.config, role.side, role.name), role.predict.signature
        frame = question_for(signature, dict.fromkeys(signature.input_fields, "")).text
        return max((choice.context_tokens - choice.output_tokens) * _FEWEST_CHARS_PER_TOKEN - len(frame), _LEAST_ROOM)

    def ask(self, role: Role[A], **inputs: str | list[bytes]) -> A:
        choice = choose(self.config, role.side, role.name)
        if inputs.get("images") and choice.endpoint.vision is False:
            raise NoVisionError(f"{choice.name} reads only text")
        lm, adapter = live.client(choice, self.config.timeout_seconds), Adapter(partial(self._answer, role, choice))
        with dspy.context(lm=lm, adapter=adapter, trace=None):
            return cast(A, role(**inputs).answer)

    def ask_all(self, role: Role[A], questions: Iterable[Mapping[str, str | list[bytes]]]) -> list[A]:
        return gather(partial(self.ask, role, **inputs) for inputs in questions)

    def _answer(self, role: Role[A], choice: Choice, question: Question) -> BaseModel:
        settings = [choice.name, choice.endpoint.api_base, choice.endpoint.temperature]
        key = digest(json.dumps([settings, question.body()]))[:32]
        if stored := recall(key):
            self._calls.extend(call.model_copy(update={"stored": True, "step": self._step}) for call in stored.calls)
            return parse_answer(role.answer, stored.text)
        tries: list[Call] = []
        for attempt in range(self.config.retries + 1):
            reply, answer = self._reply(choice, question, f"{role.name}-{key}-{attempt}"), None
            with suppress(ValidationError):
                answer = None if reply.cut else parse_answer(role.answer, reply.text)
            tries.append(self._record(role.name, choice, key, reply, accepted=answer is not None))
            if answer is not None:
                keep(key, StoredAnswer(text=reply.text, calls=tuple(tries)))
                return answer
            if reply.cut:
                raise TooLongError(f"{choice.name} ran out of output tokens as {role.name}")
        raise ModelError(f"{choice.name} gave no answer of the right form as {role.name} in {len(tries)} tries")

    def _record(self, role: str, choice: Choice, key: str, reply: Reply, accepted: bool) -> Call:
        call = Call(
            key=key,
            step=self._step,
            role=role,
            model=choice.name,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost=choice.cost(reply.input_tokens, reply.output_tokens),
            accepted=accepted,
        )
        self._calls.append(call)
        return call

    def _reply(self, choice: Choice, question: Question, custom_id: str) -> Reply:
        if self.config.batch is not None:
            return self._from_batch(Batch(self.config.batch), choice, question, custom_id)
        with self._slots:
            used, expected = (0, 0), self._reserve(choice, question)
            try:
                reply = live.send(choice, question, self.config, self._wait_turn)
                used = reply.input_tokens, reply.output_tokens
                return reply
            finally:
                more = used[0] - expected[0], used[1] - expected[1]
                Budget(self.config, self.shared).adjust(sum(more), choice.cost(*more) or 0)

    def _from_batch(self, batch: Batch, choice: Choice, question: Question, custom_id: str) -> Reply:
        reply = batch.reply(custom_id)
        if isinstance(reply, str):
            raise refusal(choice.name, reply, bool(question.images))
        if reply is not None:
            return reply
        self._reserve(choice, question)
        body = {"model": choice.name.split("/", 1)[-1], "max_completion_tokens": choice.output_tokens}
        if choice.endpoint.temperature is not None:
            body["temperature"] = choice.endpoint.temperature
        raise batch.queue(custom_id, body | question.body())

    def _reserve(self, choice: Choice, question: Question) -> tuple[int, int]:
        expected = question.tokens, min(_USUAL_ANSWER_TOKENS, choice.output_tokens)
        Budget(self.config, self.shared).reserve(sum(expected), choice.cost(*expected) or 0)
        return expected

    def _wait_turn(self) -> None:
        if self.config.requests_per_minute:
            wait_turn(self.shared, "model", 60 / self.config.requests_per_minute)
