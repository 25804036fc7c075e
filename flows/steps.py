"""The steps of the checks as Prefect tasks, with retries and a cache keyed by content."""

import logging
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from prefect import allow_failure, task
from prefect.futures import PrefectFuture
from prefect.transactions import get_transaction

from paperaudit.modules.checks.base import Context, Step
from paperaudit.modules.core.records.result import Call, Result
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.keys import step_key
from paperaudit.modules.pipeline.step import run_step, unmet_needs

_CACHE_LIFE = timedelta(days=30)
_log = logging.getLogger(__name__)


class StepFailedError(Exception):
    """Marks the task as failed, and carries what the audit will say about it."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.reason)
        self.result = result


def run_as_tasks(context: Context) -> dict[str, Result]:
    """A step whose needs are not met gets no task, as the server records only a few tasks a second."""
    runs: dict[str, _StepRun] = {}
    for step in steps_for(context.config.checks):
        runs[step.name] = _StepRun(step, context, {name: runs[name] for name in (*step.after, *step.prefers)})
    return {name: run.result() for name, run in runs.items()}


class _StepRun:
    def __init__(self, step: Step, context: Context, before: Mapping[str, "_StepRun"]) -> None:
        self._step, self._context, self._before = step, context, before
        self._paid: list[Call] = []
        self._ran = False
        self.future: PrefectFuture[Result] | None = None if unmet_needs(step, context) else self._submit()

    def result(self) -> Result:
        if self.future is None:
            return run_step(self._step, self._context, {})
        try:
            result = self.future.result()
        except StepFailedError as failure:
            return failure.result
        stored = tuple(call.model_copy(update={"stored": True}) for call in result.calls)
        return result if self._ran else result.model_copy(update={"calls": stored})

    def _submit(self) -> PrefectFuture[Result]:
        config = self._context.config
        # The task takes no arguments, since Prefect would walk through the whole paper in search of futures.
        run: Any = task(
            name=self._step.name,
            retries=0 if config.model.batch else config.task_retries,
            retry_condition_fn=lambda task, task_run, state: isinstance(state.data, StepFailedError),
            cache_key_fn=lambda *_: step_key(self._step, self._context, self._earlier()),
            cache_expiration=_CACHE_LIFE,
            persist_result=True,
        )(lambda: self._run())
        future: PrefectFuture[Result] = run.submit(
            wait_for=[allow_failure(earlier.future) for earlier in self._before.values() if earlier.future]
        )
        return future

    def _earlier(self) -> dict[str, Result]:
        return {name: run.result() for name, run in self._before.items()}

    def _run(self) -> Result:
        self._ran = True
        earlier = self._earlier()
        result = run_step(self._step, self._context, earlier)
        counted = {call.key for call in self._paid}
        self._paid += [call for call in result.calls if not (call.stored and call.key in counted)]
        result = result.model_copy(update={"calls": tuple(self._paid)})
        _log.info("%s: %s", self._step.name, result.status)
        if result.status == "failed":
            raise StepFailedError(result)
        reusable = result.status == "ran" and step_key(self._step, self._context, earlier)
        if not reusable and (transaction := get_transaction()):
            transaction.write_on_commit = False
        return result
