"""A Prefect server for one command, started beside the command's own work and gone when the command is."""

import atexit
import os
import socket
import subprocess
import sys
from functools import cache

from paperaudit.modules.core.errors import UnavailableError

_START_SECONDS = 180
_END_SECONDS = 5


def start_server() -> None:
    """Returns at once, and imports nothing of Prefect. Where a server runs already, it does nothing."""
    if not os.environ.get("PREFECT_API_URL"):
        _spawn()


def ensure_server() -> None:
    """Call before a flow."""
    if os.environ.get("PREFECT_API_URL"):
        return
    api = _spawn()
    import httpx
    from prefect.context import refresh_global_settings_context

    try:
        httpx.get(f"{api}/health", timeout=_START_SECONDS, trust_env=False).raise_for_status()
    except httpx.HTTPError as error:
        raise UnavailableError("Prefect's temporary server did not start. Is PAPERAUDIT_HOME writable?") from error
    os.environ["PREFECT_API_URL"] = api
    refresh_global_settings_context()
    del os.environ["PREFECT_API_URL"]  # a program that the caller starts may outlive this server


@cache
def _spawn() -> str:
    """The socket listens from now on, so a request waits in it until the server is ready.

    The server has a session of its own, since Ctrl-C and `timeout` signal our whole group, and a flow that outlives
    its server spends a minute calling it. It ends when its input closes, which the system does even if we are killed.
    """
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-P", "-m", "paperaudit.flows.temporary_server", str(listener.fileno())]
        api = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
        server = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            cwd="/",
            env=os.environ | {"PREFECT_API_URL": api},  # with an address, it keeps our secret and seeks no other server
            start_new_session=True,
        )
        atexit.register(_stop, server)
        return api


def _stop(server: subprocess.Popen[bytes]) -> None:
    try:
        server.communicate(timeout=_END_SECONDS)
    except subprocess.TimeoutExpired:
        server.kill()
        server.wait()
