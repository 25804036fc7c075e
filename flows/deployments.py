"""What `paperaudit serve` offers."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.schemas.filters import DeploymentFilter, DeploymentFilterTags
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import TerminationSignal
from prefect.runner import Runner
from prefect.schedules import Cron
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings
from prefect.types.entrypoint import EntrypointType

from paperaudit.flows import server, upkeep
from paperaudit.flows.audit import audit_flow
from paperaudit.flows.conference import conference_flow
from paperaudit.flows.reproduce import reproduce_flow
from paperaudit.flows.runtime import use_own_server
from paperaudit.modules.conference.addresses import address_of
from paperaudit.modules.conference.hall import showing_desks
from paperaudit.modules.conference.listings import rooted
from paperaudit.modules.core.config.conference import Served
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.server import announce, secret, sole_server
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.graph import steps_for

_DECLARED = "declared-conference"
_FLOWS: tuple[Flow[..., Any], ...] = (audit_flow, conference_flow, reproduce_flow)
_RUNS_AT_ONCE = 4
_POLL_SECONDS = 2


def serve(config: Path | None, port: int, desk_port: int, ready: Callable[[str, dict[str, str | None]], None]) -> None:
    """Until interrupted. `ready` is given the dashboard's address, and that of each declared conference's desk."""
    config = config and config.absolute()
    offered, declared = deployments(config), load_config(config).conference.served
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with sole_server(), showing_desks(desk_port), server.started(port) as address:
        use_own_server(api := f"{address}/api")
        with temporary_settings({PREFECT_API_URL: api, PREFECT_API_AUTH_STRING: secret()}):
            runner = Runner(name="paperaudit", limit=_RUNS_AT_ONCE, query_seconds=_POLL_SECONDS)
            _forget_undeclared(offered)
            ids = [UUID(str(runner.add_deployment(deployment))) for deployment in offered]
            upkeep.end_lost_runs(ids)
            for deployment, served in zip(ids[len(_FLOWS) :], declared, strict=True):
                upkeep.make_up(deployment, served)
            announce(api)
            ready(address, {served.name: address_of(served.out) for served in declared})
            with upkeep.tending_gates(), suppress(KeyboardInterrupt, TerminationSignal):
                asyncio.run(runner.start())


def deployments(config: Path | None) -> list[RunnerDeployment]:
    settings = load_config(config)
    steps_for(settings.checks)
    defaults = {"config": config and str(config)}
    general = [deployment_of(item, item.name, parameters=defaults) for item in _FLOWS]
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
        concurrency_limit=None,  # a killed run would keep its slot for good; the folder's lock ends with its holder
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
