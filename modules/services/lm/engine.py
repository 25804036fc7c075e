"""The engine behind our DSPy LM: stored answers first, then the chosen route."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import dspy
from dspy.lm15 import Message, Request, Response, Usage
from pydantic import TypeAdapter, ValidationError

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import ModelError, TooLongError
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.core.store import Store
from paperaudit.modules.services.lm import ollama
from paperaudit.modules.services.lm.agent.waiting import Desk
from paperaudit.modules.services.lm.batch.files import Batch
from paperaudit.modules.services.lm.caller import Caller, needed, used_by
from paperaudit.modules.services.lm.choice import Choice, choose
from paperaudit.modules.services.lm.faults import brief
from paperaudit.modules.services.lm.prompt import Question, parse_answer
from paperaudit.modules.services.lm.reply import NoVisionError, Reply
from paperaudit.modules.services.lm.role import Role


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
    def who(self) -> str:
        return self.role.name if self.role else "text"

    @property
    def name(self) -> str:
        return f"{self.who}-{self.key}"

    def fault(self, text: str) -> ValidationError | None:
        try:
            if self.role:
                parse_answer(self.role.answer, text)
        except ValidationError as error:
            return error
        return None

    def stored(self) -> StoredAnswer | None:
        with suppress(KeyError):
            answer = _ANSWERS[self.key]
            cut = ollama.saw_less(self.choice, self.question, answer.calls[-1].input_tokens)
            return None if cut or self.fault(answer.text) else answer
        return None

    def stored_text(self) -> str | None:
        return answer.text if (answer := self.stored()) else None


@dataclass(frozen=True)
class Engine:
    config: ModelConfig
    caller: Caller
    desk: Desk
    step: str = ""
    calls: list[Call] = field(default_factory=list)

    def choice_for(self, role: Role[Any] | None) -> Choice:
        choice = choose(self.config, *((role.side, role.name) if role else ()))
        return choice if self.config.batch else ollama.fitted(choice)

    def complete(self, request: Request) -> Response:
        """The role that calls, if one does, decides the model and which answers are valid."""
        role = next((one for one in reversed(dspy.settings.caller_modules or []) if isinstance(one, Role)), None)
        choice, question = self.choice_for(role), Question.of(request)
        if question.images and choice.endpoint.vision is False:
            raise NoVisionError(f"{choice.name} reads only text")
        if (heat := request.config.temperature) is not None:
            choice = replace(choice, endpoint=choice.endpoint.model_copy(update={"temperature": heat}))
        asked = _Asked(role, choice, question, _key(choice, question))
        if answer := asked.stored():
            self.calls.extend(call.model_copy(update={"stored": True, "step": self.step}) for call in answer.calls)
        else:
            answer = self._obtain(asked)
        usage = Usage(input_tokens=answer.calls[-1].input_tokens, output_tokens=answer.calls[-1].output_tokens)
        return Response(None, choice.name, Message.assistant(answer.text), "stop", usage)

    def _obtain(self, asked: _Asked) -> StoredAnswer:
        tries: list[Call] = []
        model = asked.choice.name
        for attempt in range(self.config.retries + 1):
            reply = self._reply(asked, attempt)
            accepted = not (reply.cut or reply.declined or asked.fault(reply.text))
            tries.append(self._record(asked, reply, accepted))
            if accepted:
                _ANSWERS[asked.key] = answer = StoredAnswer(text=reply.text, calls=tuple(tries))
                if asked.choice.route == "agent":
                    self.desk.clear(asked.name)
                return answer
            if reply.declined:
                raise ModelError(f"{model} declined to answer as {asked.who}: {brief(reply.text) or 'no reason given'}")
            if reply.cut:
                raise TooLongError(f"{model} ran out of output tokens as {asked.who}")
        raise ModelError(f"{model} gave no answer of the right form as {asked.who} in {len(tries)} tries")

    def _reply(self, asked: _Asked, attempt: int) -> Reply:
        choice, question = asked.choice, asked.question
        if choice.route == "agent":
            with self.caller.budget.holding(needed(choice, question)) as used:
                reply = self.desk.ask(asked.name, question, asked.fault, asked.stored_text)
                used.append(used_by(choice, reply))
            return reply
        if choice.route == "api" and self.config.batch is not None:
            batch, custom_id = Batch(self.config), f"{asked.name}-{attempt}"
            if (answered := batch.reply(custom_id, choice, question)) is None:
                self.caller.budget.take(needed(choice, question))
                raise batch.queue(custom_id, choice, question)
            return answered
        reply = self.caller.call(choice, question, strict=attempt > 0)
        ollama.require_whole(choice, question, reply)
        return reply

    def _record(self, asked: _Asked, reply: Reply, accepted: bool) -> Call:
        call = Call(
            key=asked.key,
            step=self.step,
            role=asked.who,
            model=asked.choice.name,
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cost=reply.cost(asked.choice),
            accepted=accepted,
        )
        self.calls.append(call)
        return call


def _key(choice: Choice, question: Question) -> str:
    """Users paid for the answers under these keys, so an unchanged request must keep its key."""
    settings = [choice.name, choice.endpoint.api_base, choice.endpoint.temperature]
    # An optimiser numbers its rollouts to get another answer to the same request.
    rollout = dspy.settings.lm and dspy.settings.lm.kwargs.get("rollout_id")
    return digest(json.dumps([[*settings, rollout] if rollout else settings, question.body()]))[:32]
