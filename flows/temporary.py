"""Prefect's temporary server, made to outlast Ctrl-C and to end with a killed command."""

import atexit
import os
import subprocess
import sys
from pathlib import Path

import prefect
from prefect.settings import PREFECT_API_URL, PREFECT_SERVER_EPHEMERAL_ENABLED, get_current_settings

_UVICORN = "-m uvicorn --factory prefect.server.api.server:create_app --host 127.0.0.1 --log-level error --lifespan on"
_TEMPORARY = {"PREFECT_UI_ENABLED": "0", "PREFECT__SERVER_EPHEMERAL": "1", "PREFECT__SERVER_FINAL": "1"}
_GUARD = "import sys, psutil; server = psutil.Process(int(sys.argv[1])); sys.stdin.read(); server.terminate()"


def ensure_server() -> None:
    """Call before a flow. Where no server runs, this starts a temporary one that ends with this process."""
    if PREFECT_API_URL.value() or not PREFECT_SERVER_EPHEMERAL_ENABLED.value():
        return
    from prefect.server.api.server import SubprocessASGIServer

    class Server(SubprocessASGIServer):
        def _run_uvicorn_command(self) -> subprocess.Popen[bytes]:
            return _spawn(self.port)

    Server().start()  # Prefect keeps one instance, so its clients find this one


def _spawn(port: int | None) -> subprocess.Popen[bytes]:
    """Ctrl-C and `timeout` signal our whole group. A flow that outlives its server spends a minute calling it."""
    settings = get_current_settings().to_environment_variables(exclude_unset=True)
    packages = Path(prefect.__file__).parents[1]  # uvicorn's default is the working folder, often the audited code
    command = [sys.executable, "-P", *_UVICORN.split(), "--app-dir", str(packages), "--port", str(port)]
    server = subprocess.Popen(command, env=os.environ | _TEMPORARY | settings, start_new_session=True)
    _guard(server.pid)
    return server


def _guard(pid: int) -> None:
    """The system closes the guard's input when we die."""
    command, quiet = [sys.executable, "-P", "-c", _GUARD, str(pid)], subprocess.DEVNULL
    guard = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    atexit.register(guard.communicate)
    atexit.register(guard.kill)  # runs first
