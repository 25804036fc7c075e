"""A sandbox's only way out: a web proxy that listens inside it, and runs out here with the user's passwords."""

import base64
import http.client
import select
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler

import httpx

from paperaudit.modules.rerun.running.reach import Reach, host_of, stand_in

HAND_OVER = (
    "import socket, sys;"
    "listener = socket.create_server(('127.0.0.1', 0), backlog=256);"
    "print(listener.getsockname()[1]);"
    "socket.send_fds(socket.socket(fileno=int(sys.argv[1])), [b'.'], [listener.fileno()])"
)
"""Run inside, before any of the code under audit. A socket stays in the network namespace where it was made."""
_SECONDS = 180
_MOST_CONNECTIONS = 128
_CHUNK = 1 << 16
_LARGEST_BODY = 10 << 20
_OWN_HEADERS = {"host", "connection", "keep-alive", "proxy-connection", "proxy-authorization", "transfer-encoding"}


@contextmanager
def gateway(reach: Reach) -> Iterator[socket.socket]:
    """Gives the socket on which `HAND_OVER` is to send the listener."""
    ours, theirs = socket.socketpair()
    ended = threading.Event()
    threading.Thread(target=_serve, args=(ours, reach, ended), daemon=True).start()
    with theirs:
        try:
            yield theirs
        finally:
            ended.set()


def _serve(channel: socket.socket, reach: Reach, ended: threading.Event) -> None:
    with channel:
        received = socket.recv_fds(channel, 1, 1)[1]
    places = threading.Semaphore(_MOST_CONNECTIONS)

    def answer(client: socket.socket) -> None:
        with client, suppress(OSError, httpx.HTTPError):
            _Handler(client, reach)
        places.release()

    for descriptor in received:
        with socket.socket(fileno=descriptor) as listener:
            while not ended.is_set():
                if select.select([listener], [], [], 0.2)[0] and places.acquire(timeout=0.2):
                    threading.Thread(target=answer, args=(listener.accept()[0],), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    """One request a connection, so that each is checked."""

    timeout = _SECONDS
    rbufsize = 0

    def __init__(self, client: socket.socket, reach: Reach) -> None:
        self._reach = reach
        super().__init__(client, ("", 0), None)  # type: ignore[arg-type]

    def do_CONNECT(self) -> None:
        with self._refusing():
            far = self._tunnel(*host_of(httpx.URL(f"https://{self.path}")))
            with far, suppress(OSError):
                self.send_response(200)
                self.end_headers()
                other = {self.connection: far, far: self.connection}
                while ready := select.select(list(other), [], [], _SECONDS)[0]:
                    for end in ready:
                        if not (data := end.recv(_CHUNK)):
                            return
                        other[end].sendall(data)

    def do_GET(self) -> None:
        with self._refusing():
            url = httpx.URL(self.path).copy_with(userinfo=b"")
            if url.scheme != "http":
                raise ValueError(url.scheme)
            sign_in = self._reach.sign_ins.get(host_of(url)) if self.command != "POST" else None
            self._relay(_signed(url, sign_in) if sign_in else url, sign_in)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            self.send_error(403, ascii(str(error))[1:-1])
        except (OSError, ValueError, httpx.HTTPError, httpx.InvalidURL, http.client.HTTPException) as error:
            self.send_error(502, type(error).__name__)  # its words could hold a password

    def _tunnel(self, host: str, port: int) -> socket.socket:
        address = self._reach.address_of(host, port, "https")
        if not (proxy := self._reach.proxy_for(host, "https")):
            return socket.create_connection((address, port), _SECONDS)
        url = httpx.URL(proxy)
        if url.scheme != "http":
            raise PermissionError("The sandbox can use only a proxy whose address starts with http://.")
        word = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        link = http.client.HTTPConnection(*host_of(url), timeout=_SECONDS)
        link.set_tunnel(host, port, {"Proxy-Authorization": f"Basic {word}"} if url.userinfo else {})
        link.connect()
        return link.sock

    def _relay(self, url: httpx.URL, sign_in: httpx.URL | None) -> None:
        address, proxy = self._reach.address_of(*host_of(url), url.scheme), self._reach.proxy_for(url.host, url.scheme)
        headers = {name.lower(): value for name, value in self.headers.items() if name.lower() not in _OWN_HEADERS}
        headers |= {"host": url.netloc.decode(), "accept-encoding": "identity"}
        left, body = min(int(headers.get("content-length", 0)), _LARGEST_BODY), b""
        while left > len(body) and (piece := self.rfile.read(left - len(body))):
            body += piece
        trusted = ssl.create_default_context(cafile=self._reach.certificates) if url.scheme == "https" else False
        target = url if proxy else url.copy_with(host=address)
        with (
            httpx.Client(proxy=proxy, verify=trusted, trust_env=False, timeout=_SECONDS) as client,
            client.stream(self.command, target, headers=headers, content=body) as reply,
        ):
            kept = {name: value for name, value in reply.headers.items() if name not in _OWN_HEADERS}
            pieces = reply.iter_raw(_CHUNK)
            if sign_in:
                kept = {name: _unsigned(value.encode(), sign_in).decode() for name, value in kept.items()}
                if self.command == "GET" and any(kind in kept.get("content-type", "") for kind in ("html", "json")):
                    pieces = iter([_unsigned(reply.read(), sign_in)])
                    kept = {name: kept[name] for name in kept.keys() - {"content-length", "content-encoding"}}
            self.send_response_only(reply.status_code)
            for name, value in kept.items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(httpx.HTTPError):
                for piece in pieces:
                    self.connection.sendall(piece)


def _signed(url: httpx.URL, sign_in: httpx.URL) -> httpx.URL:
    """A conda channel has its token in the path."""
    path = url.raw_path.replace(b"/t/-/", sign_in.raw_path, 1) if sign_in.path != "/" else url.raw_path
    return sign_in.copy_with(raw_path=path)


def _unsigned(text: bytes, sign_in: httpx.URL) -> bytes:
    """Links to the index lead back here, where the password is."""
    for known in (str(sign_in), str(sign_in.copy_with(userinfo=b""))):
        text = text.replace(known.encode(), stand_in(sign_in).encode())
    return text
