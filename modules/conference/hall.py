"""The desks and reports that `serve` shows. They share a port that is not the dashboard's, and none of its rights."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

from paperaudit.modules.conference.addresses import announce_desks, folder_at
from paperaudit.modules.conference.desk import UNNAMED, Desk
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.record.folder import current, draw
from paperaudit.modules.results.report.loopback import TEXT, Loopback, Reply
from paperaudit.modules.results.report.viewer import Viewer


class _Hall:
    def __init__(self) -> None:
        self._open: dict[Path, Desk | Viewer] = {}
        self._lock = threading.Lock()

    def answer(self, address: str, body: bytes | None) -> Reply:
        token, slash, name = address.partition("/")
        if not slash or (folder := folder_at(token)) is None:
            return HTTPStatus.FORBIDDEN, TEXT, b"Open the whole address that `paperaudit serve` or a run gave."
        try:
            with self._lock:
                shown = self._open[folder] = self._open.get(folder) or _opened(folder)
        except InputError as error:
            return HTTPStatus.NOT_FOUND, TEXT, str(error).encode(errors="replace")
        return shown.answer(name, body)

    def close(self) -> None:
        for shown in list(self._open.values()):
            shown.close()


def _opened(folder: Path) -> Desk | Viewer:
    if (layout := Layout(folder)).state.is_dir():
        return Desk(layout)
    try:
        current(folder)
    except InputError as error:
        raise InputError("Nothing has been audited here yet. Come back after the first run.") from error
    return Viewer(folder, current, draw, by=UNNAMED, extras=["name"])


@contextmanager
def showing_desks(port: int) -> Iterator[None]:
    hall = _Hall()
    try:
        server = Loopback(port, hall.answer, root="/")
    except InputError as error:
        raise InputError(f"Port {port} cannot be used for the desks. Give --desk-port.") from error
    announce_desks(server.url.removesuffix("/"))
    threading.Thread(target=server.serve, daemon=True).start()
    try:
        yield
    finally:
        server.stop()
        hall.close()
