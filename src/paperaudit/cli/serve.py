"""`paperaudit serve`."""

from typing import Annotated

import typer

from paperaudit.cli.options import ConfigFile

app = typer.Typer()


@app.command()
def serve(
    config: ConfigFile = None,
    port: Annotated[int, typer.Option("--port", min=0, max=65_535, help="On loopback. 0 takes any free one.")] = 4200,
) -> None:
    """Start the dashboard, with schedules and approval gates."""
    from paperaudit.flows import deployments
    from paperaudit.modules.core.home import home
    from paperaudit.modules.core.server import SECRET

    def ready(address: str) -> None:
        print(f"Dashboard: {address}\nSign in with the line in {home() / SECRET}\nStop with Ctrl-C.", flush=True)

    typer.echo("Starting the Prefect server...", err=True)
    deployments.serve(config, port, ready)
