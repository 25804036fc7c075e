"""The steps of the checks as Prefect tasks, with a cache keyed by content."""

import logging
from datetime import timedelta
from typing import Any

from prefect import allow_failure, task
from prefect.futures import PrefectFuture
from prefect.transactions import get_transaction

from paperaudit.modules.checks.base import Context
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.executor import Later, Work, run_graph
from paperaudit.modules.pipeline.keys import step_key

_CACHE_LIFE = timedelta(days=30)
_log = logging.getLogger(__name__)


class StepFailedError(Exception):
    """Marks the task as failed, and carries what the audit will say about it."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.reason)
        self.result = result


def run_as_tasks(context: Context) -> dict[str, Result]:
    futures: dict[str, PrefectFuture[Result]] = {}

    def submit(work: Work) -> Later:
        one = _StepTask(work, [futures[name] for name in work.before if name in futures])
        futures[work.step.name] = one.future
        return one.result

    return run_graph(context, submit)


class _StepTask:
    def __init__(self, work: Work, before: list[PrefectFuture[Result]]) -> None:
        self._work, self._ran = work, False
        # The task takes no arguments, since Prefect would walk through the whole paper in search of futures.
        run: Any = task(
            name=work.step.name, cache_key_fn=lambda *_: self._key(), cache_expiration=_CACHE_LIFE, persist_result=True
        )(lambda: self._run())
        self.future: PrefectFuture[Result] = run.submit(wait_for=[allow_failure(future) for future in before])

    def result(self) -> Result:
        try:
            result = self.future.result()
        except StepFailedError as failure:
            return failure.result
        stored = tuple(call.model_copy(update={"stored": True}) for call in result.calls)
        return result if self._ran else result.model_copy(update={"calls": stored})

    def _key(self) -> str | None:
        return step_key(self._work.step, self._work.context, self._work.earlier())

    def _run(self) -> Result:
        self._ran = True
        result = self._work.run()
        _log.info("%s: %s", self._work.step.name, result.status)
        if result.status == "failed":
            raise StepFailedError(result)
        if not (result.status == "ran" and self._key()) and (transaction := get_transaction()):
            transaction.write_on_commit = False
        return result
