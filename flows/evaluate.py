"""The flow of an evaluation: a task for each pair."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.task_runners import ThreadPoolTaskRunner

from paperaudit.flows.temporary import ensure_server
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.interruption import passing_on_interrupts
from paperaudit.modules.core.scratch import scratch_folder
from paperaudit.modules.evaluation.methods import Method
from paperaudit.modules.evaluation.records import Outcome, Pair
from paperaudit.modules.evaluation.results import save_results
from paperaudit.modules.evaluation.trial import run_pair
from paperaudit.modules.services.lm.batch.files import batching
from paperaudit.modules.services.lm.batch.submit import in_rounds

_PAIRS_AT_ONCE = 4
_log = logging.getLogger(__name__)


def run_evaluation(
    pairs: Sequence[Pair], methods: Mapping[str, Method], config: Config, out: Path
) -> tuple[list[Outcome], str | None]:
    """The outcomes and their table. While any answer is awaited there is no table, and earlier results stay."""
    at_once = config.conference.workers or _PAIRS_AT_ONCE

    def one(pair: Pair, shared: Path) -> list[Outcome]:
        outcomes = run_pair(pair, methods, config, out, shared)
        _log.info("%s: %s", pair.id, ", ".join(dict.fromkeys(outcome.status for outcome in outcomes)))
        return outcomes

    def submit(pair: Pair, shared: Path) -> PrefectFuture[list[Outcome]]:
        return task(name="pair", task_run_name=pair.id, cache_policy=NO_CACHE)(lambda: one(pair, shared)).submit()

    @flow(name="evaluate", task_runner=ThreadPoolTaskRunner(at_once), persist_result=False)
    def evaluate() -> tuple[list[Outcome], str | None]:
        with batching(config.model), scratch_folder() as shared, passing_on_interrupts():
            futures = [submit(pair, shared) for pair in pairs]
            outcomes = [outcome for future in futures for outcome in future.result()]
        if any(outcome.status == "pending" for outcome in outcomes):
            return outcomes, None
        table = save_results(outcomes, out)
        create_markdown_artifact(table, description="Results")
        return outcomes, table

    ensure_server()
    return in_rounds(config.model, evaluate)
