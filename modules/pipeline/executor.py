"""The one executor of the step graph. Whoever calls it chooses only where each step runs."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from paperaudit.modules.checks.base import Context, Step
from paperaudit.modules.core.records.result import Call, Result
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.step import obstacle, run_step, unmet_needs

Later = Callable[[], Result]
"""Waits for a step, and gives its result."""
_MOST_THREADS = 32


@dataclass(frozen=True)
class Work:
    """One step, ready to be run anywhere."""

    step: Step
    context: Context
    before: Mapping[str, Later]

    def earlier(self) -> dict[str, Result]:
        return {name: later() for name, later in self.before.items()}

    def run(self) -> Result:
        """A step that fails is tried again, and the calls of every try are counted. A batch would answer the same."""
        config, earlier = self.context.config, self.earlier()
        if blocked := obstacle(self.step, self.context, earlier):
            return blocked
        paid: list[Call] = []
        for _ in range(1 if config.model.batch else 1 + config.task_retries):
            result = run_step(self.step, self.context, earlier)
            counted = {call.key for call in paid}
            paid += [call for call in result.calls if not (call.stored and call.key in counted)]
            if result.status != "failed":
                break
        return result.model_copy(update={"calls": tuple(paid)})


def run_graph(context: Context, submit: Callable[[Work], Later]) -> dict[str, Result]:
    """A step whose needs are not met is not submitted."""
    started: dict[str, Later] = {}
    for step in steps_for(context.config.checks):
        if unmet_needs(step, context):
            started[step.name] = Work(step, context, {}).run
        else:
            before = {name: started[name] for name in (*step.after, *step.prefers)}
            started[step.name] = submit(Work(step, context, before))
    return {name: later() for name, later in started.items()}


@contextmanager
def in_threads(context: Context) -> Iterator[Callable[[Work], Later]]:
    """More than one thread pays only while steps wait for a model or a service."""
    with ThreadPoolExecutor(_MOST_THREADS if context.lm or context.config.online else 1) as pool:
        yield lambda work: pool.submit(work.run).result
