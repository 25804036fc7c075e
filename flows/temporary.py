"""Prefect's temporary server is stopped at exit only, so a killed command would leave it running for ever."""

import atexit
import subprocess
import sys
from functools import cache

from prefect.settings import PREFECT_API_URL, PREFECT_SERVER_EPHEMERAL_ENABLED

_GUARD = "import sys, psutil; server = psutil.Process(int(sys.argv[1])); sys.stdin.read(); server.terminate()"


def ensure_server() -> None:
    """Call before a flow. Where no server runs, this starts a temporary one that ends with this process."""
    if PREFECT_API_URL.value() or not PREFECT_SERVER_EPHEMERAL_ENABLED.value():
        return
    from prefect.server.api.server import SubprocessASGIServer

    server = SubprocessASGIServer()
    server.start()
    if server.server_process:
        _guard(server.server_process.pid)


@cache
def _guard(pid: int) -> None:
    """The system closes the guard's input when we die."""
    command = [sys.executable, "-P", "-c", _GUARD, str(pid)]
    guard = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    atexit.register(guard.communicate)
    atexit.register(guard.kill)  # runs first
