"""`paperaudit serve`."""

from typing import Annotated

import typer

from paperaudit.cli.options import ConfigFile

app = typer.Typer()
_DESK_OFFSET = 100


@app.command()
def serve(
    config: ConfigFile = None,
    port: Annotated[int, typer.Option("--port", min=0, max=65_535, help="On loopback. 0 takes any free one.")] = 4200,
    desk_port: Annotated[
        int | None,
        typer.Option("--desk-port", min=0, max=65_535, help="For desks and reports. Default: 100 above --port."),
    ] = None,
) -> None:
    """Start the dashboard, with schedules and approval gates, and serve the desks and reports."""
    from paperaudit.flows import deployments
    from paperaudit.modules.core.home import home
    from paperaudit.modules.core.server import SECRET

    def ready(address: str, desks: dict[str, str | None]) -> None:
        print(f"Dashboard: {address}\nSign in with the line in {home() / SECRET}")
        for name, desk in desks.items():
            print(f"Desk of {name}: {desk}")
        print("Stop with Ctrl-C.", flush=True)

    typer.echo("Starting the Prefect server...", err=True)
    beside = port + _DESK_OFFSET if 0 < port <= 65_535 - _DESK_OFFSET else 0
    deployments.serve(config, port, beside if desk_port is None else desk_port, ready)
