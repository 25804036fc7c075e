"""A server on loopback. Every address starts with a secret made for this run."""

import secrets
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote

from paperaudit.modules.core.errors import InputError

HTML, TEXT, JSON = "text/html; charset=utf-8", "text/plain; charset=utf-8", "application/json"
Reply = tuple[HTTPStatus, str, bytes]
Answer = Callable[[str, bytes | None], Reply]
"""Takes the address after the secret, and the body of a POST. It is called from several threads at once."""
_LARGEST_POST = 250_000


class Loopback:
    def __init__(self, port: int, answer: Answer, root: str | None = None) -> None:
        """With the root `/`, it is for `answer` to ask for a secret."""
        self._root, self._answer = root or f"/{secrets.token_urlsafe(24)}/", answer
        try:
            self._http = ThreadingHTTPServer(("127.0.0.1", port), _handler(self._guarded))
        except OSError as error:
            raise InputError(f"Port {port}: {error.strerror}. Give another --port.") from error
        self.url = f"http://127.0.0.1:{self._http.server_port}{self._root}"

    def serve(self) -> None:
        """Until stopped."""
        with self._http:
            self._http.serve_forever(0.1)

    def stop(self) -> None:
        self._http.shutdown()

    def _guarded(self, address: str, body: bytes | None) -> Reply:
        if not secrets.compare_digest(address[: len(self._root)].encode(), self._root.encode()):
            return HTTPStatus.FORBIDDEN, TEXT, b"Open the address that `paperaudit view` printed."
        return self._answer(unquote(address.removeprefix(self._root)), body)


def _handler(answer: Answer) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_GET(self) -> None:
            self._reply(*answer(self.path, None))

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if length.isdecimal() and int(length) <= _LARGEST_POST:
                self._reply(*answer(self.path, self.rfile.read(int(length))))
            else:
                self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TEXT, b"Not saved: a note holds at most 100 kB.")

        def _reply(self, status: HTTPStatus, media_type: str, body: bytes) -> None:
            self.send_response(status)
            self.send_header("Content-Type", media_type)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("X-Content-Type-Options", "nosniff")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            """The addresses hold the secret."""

    return Handler
