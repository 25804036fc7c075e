"""Keeps a conference's views up to date behind a desk."""

import logging
import threading
from contextlib import closing

from paperaudit.modules.conference.catalogue import Catalogue
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.isolation import Child

_QUIET_SECONDS = 1
_LONGEST_DRAWING_SECONDS = 3_600
_log = logging.getLogger(__name__)


class Drawer:
    """Draws the views in a child process, so that no decision waits for them."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._lock = layout, threading.Lock()
        self._due, self._ending = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._behind = False

    def start(self) -> None:
        """A desk that was killed may have left the views behind."""
        with self._lock:
            if self._thread is None:
                self._behind = self._behind or bool(Catalogue(self._layout).undrawn())
                self._thread = threading.Thread(target=self._loop, daemon=True)
                self._thread.start()
                self._due.set()

    def ask(self) -> None:
        self._behind = True
        self.start()
        self._due.set()

    def finish(self) -> None:
        self._ending.set()
        self._due.set()
        if self._thread:
            self._thread.join()

    def _loop(self) -> None:
        with closing(Child(Limits().memory_mb, _LONGEST_DRAWING_SECONDS, "the limit")) as child:
            while self._behind or not self._ending.is_set():
                self._due.wait()
                self._ending.wait(_QUIET_SECONDS)
                self._due.clear()
                if self._behind:
                    self._behind = False
                    try:
                        child.call(_draw, self._layout)
                    except Exception as error:
                        _log.warning("The decisions are saved, but the index was not written: %s", error)
                if self._ending.is_set():
                    self._due.set()


def _draw(layout: Layout) -> None:
    from paperaudit.modules.conference.views import draw_conference

    draw_conference(layout)
