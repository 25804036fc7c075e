"""The engine behind our DSPy LM: stored answers first, then the chosen route, within the budget."""

import json
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

import dspy
from dspy.lm15 import Message, Request, Response, Usage
from pydantic import TypeAdapter, ValidationError

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import ModelError, TooLongError
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.core.store import Store
from paperaudit.modules.services.lm import live
from paperaudit.modules.services.lm.agent.waiting import Desk
from paperaudit.modules.services.lm.batch import Batch
from paperaudit.modules.services.lm.budget import Budget
from paperaudit.modules.services.lm.choice import Choice, choose
from paperaudit.modules.services.lm.prompt import Question, parse_answer
from paperaudit.modules.services.lm.reply import NoVisionError, Reply, refusal
from paperaudit.modules.services.lm.role import Role

_USUAL_ANSWER_TOKENS = 4_000


class StoredAnswer(Record):
    version: int = 1
    text: str
    calls: tuple[Call, ...]
    """What it took to get, refused tries included."""


_ANSWERS = Store("answers", TypeAdapter(StoredAnswer))


@dataclass(frozen=True)
class _Asked:
    role: Role[Any] | None
    choice: Choice
    question: Question
    key: str

    @property
    def name(self) -> str:
        return self.role.name if self.role else "text"

    def fault(self, text: str) -> ValidationError | None:
        try:
            if self.role:
                parse_answer(self.role.answer, text)
        except ValidationError as error:
            return error
        return None


@dataclass(frozen=True)
class Engine:
    config: ModelConfig
    shared: Path
    slots: BoundedSemaphore
    desk: Desk
    step: str = ""
    calls: list[Call] = field(default_factory=list)

    def complete(self, request: Request) -> Response:
        """The role that calls, if one does, decides the model and which answers are valid."""
        role = next((one for one in reversed(dspy.settings.caller_modules or []) if isinstance(one, Role)), None)
        choice, question = choose(self.config, *((role.side, role.name) if role else ())), Question.of(request)
        if question.images and choice.endpoint.vision is False:
            raise NoVisionError(f"{choice.name} reads only text")
        if (heat := request.config.temperature) is not None:
            choice = replace(choice, endpoint=choice.endpoint.model_copy(update={"temperature": heat}))
        asked = _Asked(role, choice, question, _key(choice, question))
        answer = self._recall(asked) or self._obtain(asked)
        last = answer.calls[-1]
        usage = Usage(input_tokens=last.input_tokens, output_tokens=last.output_tokens)
        return Response(None, choice.name, Message.assistant(answer.text), "stop", usage)

    def _recall(self, asked: _Asked) -> StoredAnswer | None:
        with suppress(KeyError):
            answer = _ANSWERS[asked.key]
            if not asked.fault(answer.text):
                self.calls.extend(call.model_copy(update={"stored": True, "step": self.step}) for call in answer.calls)
                return answer
        return None

    def _obtain(self, asked: _Asked) -> StoredAnswer:
        tries: list[Call] = []
        name = asked.choice.name
        for attempt in range(self.config.retries + 1):
            reply = self._reply(asked, attempt)
            accepted = not (reply.cut or asked.fault(reply.text))
            tries.append(self._record(asked, reply, accepted))
            if accepted:
                _ANSWERS[asked.key] = answer = StoredAnswer(text=reply.text, calls=tuple(tries))
                if asked.choice.route == "agent":
                    self.desk.clear(f"{asked.name}-{asked.key}")
                return answer
            if reply.cut:
                raise TooLongError(f"{name} ran out of output tokens as {asked.name}")
        raise ModelError(f"{name} gave no answer of the right form as {asked.name} in {len(tries)} tries")

    def _record(self, asked: _Asked, reply: Reply, accepted: bool) -> Call:
        call = Call(
            key=asked.key,
            step=self.step,
            role=asked.name,
            model=asked.choice.name,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost=asked.choice.cost(reply.input_tokens, reply.output_tokens),
            accepted=accepted,
        )
        self.calls.append(call)
        return call

    def _reply(self, asked: _Asked, attempt: int) -> Reply:
        choice, question = asked.choice, asked.question
        if self.config.batch is not None and choice.route == "api":
            return self._from_batch(Batch(self.config.batch), choice, question, f"{asked.name}-{asked.key}-{attempt}")
        slot: AbstractContextManager[Any] = nullcontext() if choice.route == "agent" else self.slots
        with slot:
            used, expected = (0, 0), self._reserve(choice, question)
            try:
                reply = self._send(asked)
                used = reply.input_tokens, reply.output_tokens
                return reply
            finally:
                more = used[0] - expected[0], used[1] - expected[1]
                Budget(self.config, self.shared).adjust(sum(more), choice.cost(*more) or 0)

    def _send(self, asked: _Asked) -> Reply:
        if asked.choice.route == "agent":
            return self.desk.ask(f"{asked.name}-{asked.key}", asked.question, asked.fault, lambda: _text(asked))
        return live.send(asked.choice, asked.question, self.config, self._wait_turn)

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


def _text(asked: _Asked) -> str | None:
    with suppress(KeyError):
        if not asked.fault(text := _ANSWERS[asked.key].text):
            return text
    return None


def _key(choice: Choice, question: Question) -> str:
    """Users paid for the answers under these keys, so an unchanged request must keep its key."""
    settings = [choice.name, choice.endpoint.api_base, choice.endpoint.temperature]
    # An optimiser numbers its rollouts to get another answer to the same request.
    rollout = dspy.settings.lm and dspy.settings.lm.kwargs.get("rollout_id")
    return digest(json.dumps([[*settings, rollout] if rollout else settings, question.body()]))[:32]
