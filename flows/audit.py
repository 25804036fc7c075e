"""The flow of one paper: a task for each step of the configured checks."""

import logging
from functools import partial

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from paperaudit.flows.artifacts import attach
from paperaudit.flows.steps import run_as_tasks
from paperaudit.flows.temporary import ensure_server
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.inputs import read_isolated
from paperaudit.modules.pipeline.record.folder import claim, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import open_context, validate
from paperaudit.modules.services.lm.batch import batching

_MOST_TASKS = 32
_log = logging.getLogger(__name__)
_flow = partial(flow, name="audit", task_runner=ThreadPoolTaskRunner(_MOST_TASKS), persist_result=False)


@_flow(flow_run_name="{request.name}")
def audit_flow(request: Request) -> Audit:
    validate(request)
    read = task(
        name="read",
        cache_policy=NO_CACHE,
        retries=request.config.task_retries,
        retry_condition_fn=lambda task, task_run, state: isinstance(state.data, UnavailableError),
    )(lambda: read_isolated(request))
    paper, repo = read()
    with claim(request.out, paper):
        return _audit(request, paper, repo)


def run_audit(request: Request) -> Audit:
    """The same flow for someone who waits: bad input is refused before a temporary server is started."""
    validate(request)
    paper, repo = read_isolated(request)
    _log.info("Read the paper%s. Starting the checks.", " and its code" if repo else "")

    @_flow(flow_run_name=request.name)
    def checks() -> Audit:
        return _audit(request, paper, repo)

    with claim(request.out, paper):
        ensure_server()
        audit: Audit = checks()
    return audit


def _audit(request: Request, paper: Paper, repo: Repo | None) -> Audit:
    with batching(request.config.model.batch), open_context(request, paper, repo) as context:
        bundle = assemble(request, paper, repo, run_as_tasks(context))
    if out := request.out:
        draw = partial(publish, bundle, out, request.config.limits)
        bundle = task(name="publish", cache_policy=NO_CACHE)(lambda: draw())()
    attach(bundle.audit)
    return bundle.audit
