"""The Prefect server of `paperaudit serve`, as a child process that ends with its parent."""

import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx

from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.home import home
from paperaudit.modules.core.server import secret

_HOST = "127.0.0.1"
_START_SECONDS = 300
_STOP_SECONDS = 10


@contextmanager
def started(port: int) -> Iterator[str]:
    """The dashboard's address, once the API answers. Port 0 takes any free one."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. Give --port.") from error
    address, log = f"http://{_HOST}:{listener.getsockname()[1]}", home() / "server.log"
    with listener, log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", __name__, str(listener.fileno())],
            env=os.environ | _settings(address),
            cwd=home(),
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            start_new_session=True,  # Ctrl-C must not end it before the runner has said goodbye
        )
    try:
        if not _answers(address, process):
            raise UnavailableError(f"The Prefect server did not start. See {log}.")
        yield address
    finally:
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=_STOP_SECONDS)
        process.kill()
        process.wait()


def _settings(address: str) -> dict[str, str]:
    return {
        "PREFECT_API_URL": f"{address}/api",
        "PREFECT_SERVER_API_AUTH_STRING": secret(),
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": address,
        "PREFECT_SERVER_LOGGING_LEVEL": "WARNING",
        "PREFECT_SERVER_UI_API_URL": "/api",  # relative, so that it works through a tunnel
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home() / "prefect" / "ui"),
    }


def _answers(address: str, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{address}/api/health", trust_env=False).is_success:
                return True
        time.sleep(0.2)
    return False


def _serve(descriptor: int) -> None:
    import uvicorn
    from prefect.server.api.server import create_app

    options = uvicorn.Config(create_app(final=True), log_level="warning", timeout_graceful_shutdown=2)
    server = uvicorn.Server(options)

    def end_with_parent() -> None:
        os.read(0, 1)
        server.should_exit = True

    threading.Thread(target=end_with_parent, daemon=True).start()
    server.run([socket.socket(fileno=descriptor)])


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
