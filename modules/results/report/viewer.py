"""The report on loopback, where decisions can be saved. Every address starts with a secret made for this run."""

import secrets
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import ValidationError

from paperaudit.modules.core.errors import InputError, ModelError, PendingError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import LogEvidence
from paperaudit.modules.core.records.finding import Decision
from paperaudit.modules.results.report.html.page import Action, html_report
from paperaudit.modules.results.report.html.pages import sheets_of
from paperaudit.modules.results.report.publish import publish
from paperaudit.modules.results.store.folder import load, load_audit
from paperaudit.modules.results.triage.decisions import apply_decisions, record_decision

_LARGEST_POST = 100_000
_HTML, _TEXT = "text/html; charset=utf-8", "text/plain; charset=utf-8"


class _Post(Record):
    id: str
    verdict: Literal["accept", "reject", "unsure"] | None = None
    note: str = ""


class Viewer:
    """`contest` takes a finding's id and a reason."""

    def __init__(self, folder: Path, port: int, contest: Callable[[str, str], object] | None = None) -> None:
        self._folder, self._contest = folder, contest
        self._lock, self._changed = threading.Lock(), False
        self._root = f"/{secrets.token_urlsafe(24)}/"
        apply_decisions(load(folder).audit, folder)
        try:
            self._http = ThreadingHTTPServer(("127.0.0.1", port), _handler(self._answer))
        except OSError as error:
            raise InputError(f"Port {port}: {error.strerror}. Give another --port.") from error
        self.url = f"http://127.0.0.1:{self._http.server_port}{self._root}"

    def serve(self) -> None:
        """Until stopped. The reports and tables are then written again, with the decisions."""
        try:
            self._http.serve_forever(0.1)
        finally:
            self._http.server_close()
            with self._lock:
                if self._changed:
                    publish(load(self._folder), self._folder)

    def stop(self) -> None:
        self._http.shutdown()

    def _answer(self, address: str, body: bytes | None) -> tuple[HTTPStatus, str, bytes]:
        if not secrets.compare_digest(address[: len(self._root)].encode(), self._root.encode()):
            return HTTPStatus.FORBIDDEN, _TEXT, b"Open the address that `paperaudit view` printed."
        name = unquote(address.removeprefix(self._root))
        try:
            with self._lock:
                if body is None and not name:
                    return HTTPStatus.OK, _HTML, self._page().encode(errors="replace")
                if body is None and (log := self._log(name)):
                    return HTTPStatus.OK, _TEXT, log.read_bytes()
                if body is not None and name in self._actions():
                    self._act(name, _Post.model_validate_json(body))
                    return HTTPStatus.OK, _TEXT, b""
        except (InputError, ModelError, PendingError, ValidationError, OSError) as error:
            return HTTPStatus.BAD_REQUEST, _TEXT, str(error).encode(errors="replace")
        return HTTPStatus.NOT_FOUND, _TEXT, b"Not found."

    def _actions(self) -> list[Action]:
        return ["decide", "contest"] if self._contest else ["decide"]

    def _page(self) -> str:
        bundle = load(self._folder)
        bundle = bundle.model_copy(update={"audit": apply_decisions(bundle.audit, self._folder)})
        return html_report(bundle, sheets_of(bundle.paper), self._actions())

    def _log(self, name: str) -> Path | None:
        audit = load_audit(self._folder)
        logs = {entry.outcome.log for entry in audit.plan if entry.outcome}
        logs |= {item.path for finding in audit.findings for item in finding.evidence if isinstance(item, LogEvidence)}
        file = (self._folder / name).resolve() if name in logs else None
        return file if file and file.is_relative_to(self._folder.resolve()) else None

    def _act(self, action: str, post: _Post) -> None:
        if action == "contest" and self._contest:
            self._contest(post.id, post.note)
            return
        decision = Decision(verdict=post.verdict, note=post.note) if post.verdict else None
        record_decision(load_audit(self._folder), self._folder, post.id, decision)
        self._changed = True


def _handler(answer: Callable[[str, bytes | None], tuple[HTTPStatus, str, bytes]]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 30

        def do_GET(self) -> None:
            self._reply(*answer(self.path, None))

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            if length.isdecimal() and int(length) <= _LARGEST_POST:
                self._reply(*answer(self.path, self.rfile.read(int(length))))
            else:
                self._reply(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _TEXT, b"Not saved: a note holds at most 100 kB.")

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
