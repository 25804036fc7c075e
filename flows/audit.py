"""The flow of one paper: a task for each step of the configured checks."""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run
from prefect.task_runners import ThreadPoolTaskRunner

from paperaudit.flows.artifacts import attach
from paperaudit.flows.gates import open_gates
from paperaudit.flows.lifetime import attended
from paperaudit.flows.steps import run_as_tasks
from paperaudit.flows.temporary import ensure_server
from paperaudit.modules.conference.views import catch_up
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.inputs.fetch.download import public_form
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.inputs import read_isolated
from paperaudit.modules.pipeline.record.folder import claim, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import open_context, validate
from paperaudit.modules.services.lm.batch.files import batching
from paperaudit.modules.services.lm.batch.submit import in_rounds

_MOST_TASKS = 32
_NEEDED_LATER = ("fastapi.encoders", "pandas", "paperaudit.modules.results.report.views")
_log = logging.getLogger(__name__)
_prepared: ContextVar[Callable[[], None] | None] = ContextVar("prepared", default=None)
"""The work of a caller that has read the inputs already, with options that no parameter of the deployment carries."""


@flow(
    name="audit",
    flow_run_name=lambda: PurePath(flow_run.parameters["paper"]).stem,
    task_runner=ThreadPoolTaskRunner(_MOST_TASKS),
    persist_result=False,
)
def audit_flow(paper: str, out: str, code: str | None = None, config: str | None = None) -> None:
    """Audit one paper, and open a gate for each entry of its plan. Paths are those of the machine that serves."""
    with attended():
        if work := _prepared.get():
            return work()
        config_file, folder = Path(config) if config else None, Path(out).expanduser().absolute()
        validate(request := Request(paper=paper, code=code or None, config=load_config(config_file), out=folder))
        read = task(
            name="read",
            cache_policy=NO_CACHE,
            retries=request.config.task_retries,
            retry_condition_fn=lambda task, task_run, state: isinstance(state.data, UnavailableError),
        )(lambda: read_isolated(request))
        document, repo = read()
        with claim(folder, document):
            _audit(request, document, repo)
        catch_up(folder)
        open_gates(folder, config_file)
        return None


def run_audit(request: Request) -> Audit:
    """For someone who waits: bad input is refused before the server is needed."""
    validate(request)
    paper, repo = read_isolated(request)
    _log.info("Read the paper%s. Starting the checks.", " and its code" if repo else "")
    done: list[Audit] = []
    token = _prepared.set(lambda: done.append(_audit(request, paper, repo)))
    try:
        with claim(request.out, paper):
            for name in _NEEDED_LATER:  # while the server starts
                import_module(name)
            ensure_server()
            audit_flow(public_form(request.paper), str(request.out or ""))
    finally:
        _prepared.reset(token)
    if request.out:
        catch_up(request.out)
    return done[0]


def _audit(request: Request, paper: Paper, repo: Repo | None) -> Audit:
    def one_round() -> Bundle:
        with batching(request.config.model), open_context(request, paper, repo) as context:
            return assemble(request, paper, repo, run_as_tasks(context))

    bundle = in_rounds(request.config.model, one_round)
    if out := request.out:
        draw = partial(publish, bundle, out, request.config.limits)
        bundle = task(name="publish", cache_policy=NO_CACHE)(lambda: draw())()
    attach(bundle.audit, request.out)
    return bundle.audit
