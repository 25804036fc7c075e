"""How a step asks a role's question."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import cast

import dspy

from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.services.lm import live
from paperaudit.modules.services.lm.agent.folder import attend
from paperaudit.modules.services.lm.agent.waiting import Desk
from paperaudit.modules.services.lm.caller import Caller
from paperaudit.modules.services.lm.choice import every_choice
from paperaudit.modules.services.lm.engine import Engine
from paperaudit.modules.services.lm.program import Tuned, load_program
from paperaudit.modules.services.lm.prompt import question_for
from paperaudit.modules.services.lm.reply import NoVisionError
from paperaudit.modules.services.lm.role import A, Role

__all__ = ["Models", "NoVisionError"]

_FEWEST_CHARS_PER_TOKEN = 3
_LEAST_ROOM = 1_000
_FIRST_IMPORT = Lock()


@dataclass(frozen=True)
class Models:
    _engine: Engine
    _program: Mapping[str, Tuned]

    @classmethod
    def open(cls, config: ModelConfig, shared: Path) -> "Models":
        """For one audit. `shared` holds the budget and rate limit, which other audits may use too."""
        with _FIRST_IMPORT:  # DSPy loads its parts lazily, which is not safe from several threads at once
            for choice in every_choice(config):
                if choice.route == "agent":
                    attend(config.requests.absolute())
                live.client(choice, config.timeout_seconds)
        engine = Engine(config, Caller(config, shared), Desk(config.requests.absolute()))
        return cls(engine, load_program(config.program))

    def for_step(self, step: str) -> "Models":
        """The same limits, with a list of calls of its own."""
        return replace(self, _engine=replace(self._engine, step=step, calls=[]))

    @property
    def calls(self) -> tuple[Call, ...]:
        return tuple(sorted(self._engine.calls, key=lambda call: (call.role, call.key)))

    @property
    def lm(self) -> dspy.BaseLM:
        """For DSPy's optimisers, and whatever else takes an LM. The engine stores and retries, so DSPy does neither."""
        return dspy.BaseLM(self._engine.config.name, engine=self._engine, cache=False, num_retries=0)

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Within it, roles can be called directly, as the `forward` of a `dspy.Module` does."""
        # DSPy's history and default trace would keep every paper in memory. An optimiser's own trace stays.
        trace = dspy.settings.trace if dspy.settings.caller_modules else None
        with dspy.context(lm=self.lm, trace=trace, disable_history=True, saved_program=self._program):
            yield

    def ask(self, role: Role[A], **inputs: str | list[bytes]) -> A:
        with self.answering():
            return cast(A, role(**inputs).answer)

    def ask_all(self, role: Role[A], questions: Iterable[Mapping[str, str | list[bytes]]]) -> list[A]:
        return gather(partial(self.ask, role, **inputs) for inputs in questions)

    def room(self, role: Role[A]) -> int:
        """How many characters of input the role's model can take."""
        choice, (signature, demos) = self._engine.choice_for(role), role.under(self._program)
        frame = question_for(signature, dict.fromkeys(signature.input_fields, ""), demos).text
        return max((choice.context_tokens - choice.output_tokens) * _FEWEST_CHARS_PER_TOKEN - len(frame), _LEAST_ROOM)
