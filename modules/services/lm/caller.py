"""Calls to a provider or a command: how many at once, how fast, within what budget, and how often again."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore, Event

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import ModelError, PendingError
from paperaudit.modules.core.interruption import pause, until_interrupted
from paperaudit.modules.core.isolation import off_the_clock
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.services.lm import command, live
from paperaudit.modules.services.lm.budget import Amount, Budget
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.faults import PassingError, RateLimitError
from paperaudit.modules.services.lm.prompt import Question
from paperaudit.modules.services.lm.reply import Reply

MOST_WAITS = 10
"""For a rate limit, with no answer to any request in between."""
_FIRST_WAIT_SECONDS = 5
_WARMING_SECONDS = 15
_USUAL_ANSWER_TOKENS = 4_000
_log = logging.getLogger(__name__)


def needed(choice: Choice, question: Question) -> Amount:
    """The tokens that it usually takes, and the cost that it cannot pass."""
    tokens = question.tokens + min(_USUAL_ANSWER_TOKENS, choice.output_tokens)
    return Amount(tokens, choice.most_cost(question.most_tokens))


def used_by(choice: Choice, reply: Reply) -> Amount:
    return Amount(reply.input_tokens + reply.output_tokens, reply.cost(choice) or 0)


class Caller:
    """For all the steps of one audit."""

    def __init__(self, config: ModelConfig, shared: Path) -> None:
        self._config, self._shared, self.budget = config, shared, Budget(config, shared)
        self._slots = BoundedSemaphore(config.parallel)
        self._warm: dict[str, Event] = {}
        self._answers: dict[str, int] = {}
        self._shut: set[str] = set()

    def call(self, choice: Choice, question: Question, strict: bool) -> Reply:
        failures = waits = 0
        with self._slots, self._cache_warmed(choice, question):
            while True:
                answers = self._answers.get(choice.name)
                try:
                    return self._once(choice, question, strict)
                except RateLimitError as error:
                    self._sit_out(choice, error, waits)
                    waits = waits + 1 if answers == self._answers.get(choice.name) else 0
                except PassingError as error:
                    if failures == self._config.retries:
                        raise ModelError(f"{choice.name} gave no answer in {failures + 1} tries: {error}") from error
                    pause(min(error.wait or 2**failures, self._config.max_wait_seconds))
                    failures += 1

    def _once(self, choice: Choice, question: Question, strict: bool) -> Reply:
        if self._config.requests_per_minute:
            until_interrupted(partial(wait_turn, self._shared, "model", 60 / self._config.requests_per_minute))
        timeout, amount = self._config.timeout_seconds, needed(choice, question)
        with self.budget.holding(amount) as used:
            try:
                if choice.route == "command":
                    with off_the_clock():
                        reply = command.send(choice, question, timeout)
                else:
                    reply = until_interrupted(partial(live.send, choice, question, timeout, strict))
            except PassingError as error:
                used += [amount] if error.lost else []
                raise
            used.append(used_by(choice, reply))
        self._answers[choice.name] = self._answers.get(choice.name, 0) + 1
        self._shut.discard(choice.name)
        return reply

    def _sit_out(self, choice: Choice, error: RateLimitError, waits: int) -> None:
        """Once one request has waited in vain, the others do not wait all over again."""
        if waits == MOST_WAITS or choice.name in self._shut:
            self._shut.add(choice.name)
            raise PendingError(f"{choice.name} stays at its rate limit; repeat the command later ({error})") from error
        seconds = min(error.wait or _FIRST_WAIT_SECONDS * 2**waits, self._config.max_wait_seconds)
        _log.info("%s is at its rate limit. Waiting %.0f s.", choice.name, seconds)
        with off_the_clock():
            pause(seconds)

    @contextmanager
    def _cache_warmed(self, choice: Choice, question: Question) -> Iterator[None]:
        """A provider serves a prefix from its cache only once it has read it, so the first request gets a start."""
        own = Event()
        if prefix := live.cached_prefix(choice, question):
            first = self._warm.setdefault(digest(choice.name, *prefix), own)
            if first is not own:
                until_interrupted(partial(first.wait, _WARMING_SECONDS))
                first.set()
        try:
            yield
        finally:
            own.set()
