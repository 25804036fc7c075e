"""What `paperaudit serve` offers."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import Flow, flow, get_client
from prefect.client.schemas.filters import DeploymentFilter, DeploymentFilterTags
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import TerminationSignal
from prefect.runner import Runner
from prefect.runtime import flow_run
from prefect.schedules import Cron
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings
from prefect.types.entrypoint import EntrypointType

from paperaudit.flows import server
from paperaudit.flows.audit import audit_flow
from paperaudit.flows.conference import conference_flow
from paperaudit.flows.reproduce import open_gates, reproduce_flow
from paperaudit.flows.runtime import use_own_server
from paperaudit.modules.conference.listings import rooted
from paperaudit.modules.core.config.conference import Served
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.server import announce, secret, sole_server
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.request import Request

_DECLARED = "declared-conference"
_RUNS_AT_ONCE = 4
_POLL_SECONDS = 2


@flow(name="audit", flow_run_name=lambda: _paper_name())
def served_audit(paper: str, out: str, code: str | None = None, config: str | None = None) -> None:
    """Audit one paper, and open a gate for each entry of its plan. Paths are those of the machine that serves."""
    config_file, folder = Path(config) if config else None, Path(out).expanduser().absolute()
    audit_flow.fn(Request(paper=paper, code=code or None, config=load_config(config_file), out=folder))
    open_gates(folder, config_file)


def _paper_name() -> str:
    return Path(flow_run.parameters["paper"]).stem


def serve(config: Path | None, port: int, ready: Callable[[str], None]) -> None:
    """Until interrupted. `ready` is given the dashboard's address."""
    offered = deployments(config and config.absolute())
    with sole_server(), server.started(port) as address:
        use_own_server(api := f"{address}/api")
        with temporary_settings({PREFECT_API_URL: api, PREFECT_API_AUTH_STRING: secret()}):
            runner = Runner(name="paperaudit", limit=_RUNS_AT_ONCE, query_seconds=_POLL_SECONDS)
            _forget_undeclared(offered)
            for deployment in offered:
                runner.add_deployment(deployment)
            announce(api)
            ready(address)
            with suppress(KeyboardInterrupt, TerminationSignal):
                asyncio.run(runner.start())


def deployments(config: Path | None) -> list[RunnerDeployment]:
    settings = load_config(config)
    steps_for(settings.checks)
    defaults = {"config": config and str(config)}
    flows: tuple[Flow[..., Any], ...] = (served_audit, conference_flow, reproduce_flow)
    general = [deployment_of(item, item.name, parameters=defaults) for item in flows]
    return general + [_declared(served, config) for served in settings.conference.served if config]


def deployment_of(item: Flow[..., Any], name: str, **options: Any) -> RunnerDeployment:
    return RunnerDeployment.from_flow(item, name, entrypoint_type=EntrypointType.MODULE_PATH, **options)


def _declared(served: Served, config: Path) -> RunnerDeployment:
    try:
        schedules = [Cron(served.cron, timezone=served.timezone, slug="declared")] if served.cron else []
    except ValueError as error:
        raise InputError(f"{config}: `{served.cron}` is no cron line. Write five fields, like `0 2 * * *`.") from error
    parameters = {"source": rooted(served.source, config.parent), "out": str(served.out), "config": str(config)}
    return deployment_of(
        conference_flow,
        served.name,
        parameters=parameters | {"work_pool": served.work_pool},
        schedules=schedules,
        tags=[_DECLARED],
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
    )


def _forget_undeclared(offered: list[RunnerDeployment]) -> None:
    """The config file is the truth: a conference or a schedule that it no longer declares is removed."""
    declared = {deployment.name: deployment for deployment in offered if _DECLARED in deployment.tags}
    with get_client(sync_client=True) as client:
        tagged = DeploymentFilter(tags=DeploymentFilterTags(all_=[_DECLARED]))
        for stored in client.read_deployments(deployment_filter=tagged):
            if stored.name not in declared:
                client.delete_deployment(stored.id)
            else:
                for schedule in stored.schedules:
                    client.delete_deployment_schedule(stored.id, schedule.id)
