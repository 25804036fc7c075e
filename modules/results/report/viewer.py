"""One audit's report as a page on which decisions are saved. All its addresses are relative."""

import base64
import getpass
import json
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path

from pydantic import Field, ValidationError

from paperaudit.modules.core.errors import InputError, ModelError, PendingError, UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, LogEvidence
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.html.page import Action, Extra, html_report
from paperaudit.modules.results.report.html.sheets import kept_sheets
from paperaudit.modules.results.report.loopback import HTML, JSON, TEXT, Reply
from paperaudit.modules.results.triage.decisions import (
    Verdict,
    apply_decisions,
    finding_named,
    record_note,
    record_verdict,
)

_log = logging.getLogger(__name__)


class _Post(Record):
    """Only what is given is changed, so that a page that is out of date cannot undo what it never showed."""

    id: str
    verdict: Verdict | None = None
    note: str = ""
    seen: str = ""
    """The note as the page last had it from the server."""
    shown: str = ""
    """Which state of the findings the page shows."""
    by: str = ""
    edit: int = Field(default=0, ge=0)


class Viewer:
    """`current` gives the audit as it stands, `draw` writes its views, and `contest` takes an id and a reason.

    A `patch` shows lines of the files on this disk, so it is not for a page that others open.
    """

    def __init__(
        self,
        folder: Path,
        current: Callable[[Path], Bundle],
        draw: Callable[[Path], object],
        contest: Callable[[str, str], object] | None = None,
        by: str | None = None,
        extras: Sequence[Extra] = (),
        patch: Callable[[Edit, Bundle], bytes | None] | None = None,
    ) -> None:
        self._folder, self._current, self._draw, self._contest = folder, current, draw, contest
        self._by, self._extras = by or getpass.getuser(), extras
        self._patch_for = patch
        self._shown: dict[str, Audit] = {}
        self._drawing, self._due = ThreadPoolExecutor(1), threading.Lock()

    def answer(self, name: str, body: bytes | None) -> Reply:
        try:
            if body is None and not name:
                return HTTPStatus.OK, HTML, self._page().encode(errors="replace")
            if body is None and (log := self._log(name)):
                return HTTPStatus.OK, TEXT, log.read_bytes()
            if body is not None and name in self._actions():
                reply = self._act(name, _Post.model_validate_json(body))
                return HTTPStatus.OK, JSON, json.dumps(reply).encode()
        except (InputError, ModelError, PendingError, UnavailableError, ValidationError, OSError) as error:
            return HTTPStatus.BAD_REQUEST, TEXT, str(error).encode(errors="replace")
        return HTTPStatus.NOT_FOUND, TEXT, b"Not found."

    def close(self) -> None:
        """Waits until the reports and tables hold the last decision."""
        self._drawing.shutdown()

    def _actions(self) -> list[Action]:
        offered: dict[Action, object] = {"decide": True, "contest": self._contest, "patch": self._patch_for}
        return [action for action, is_offered in offered.items() if is_offered]

    def _page(self) -> str:
        bundle = self._current(self._folder)
        shown = digest(*(item.model_dump_json(exclude={"decision", "trace"}) for item in bundle.audit.findings))[:16]
        self._shown[shown] = bundle.audit
        return html_report(bundle, kept_sheets(bundle.paper, self._folder), self._actions(), shown, self._extras)

    def _log(self, name: str) -> Path | None:
        audit = self._current(self._folder).audit
        logs = {entry.outcome.log for entry in audit.plan if entry.outcome}
        logs |= {item.path for finding in audit.findings for item in finding.evidence if isinstance(item, LogEvidence)}
        file = (self._folder / name).resolve() if name in logs else None
        return file if file and file.is_relative_to(self._folder.resolve()) else None

    def _act(self, action: str, post: _Post) -> dict[str, object]:
        if action == "contest" and self._contest:
            self._contest(post.id, post.note)
            return {}
        audit, decision = self._shown.get(post.shown) or self._current(self._folder).audit, None
        if action == "patch":
            return self._patch(finding_named(audit, self._folder, post.id), post.edit)
        by = post.by.strip() or self._by
        if "note" in post.model_fields_set:
            decision = record_note(audit, self._folder, post.id, post.note, by, post.seen)
        if "verdict" in post.model_fields_set:
            decision = record_verdict(audit, self._folder, post.id, post.verdict, by)
        if self._due.acquire(blocking=False):
            self._drawing.submit(self._redraw)
        now = apply_decisions(audit, self._folder)
        return {
            "note": decision.note if decision else "",
            "verdicts": {item.id: item.decision.verdict for item in now.findings if item.decision},
            "total": wording.total(now),
        }

    def _patch(self, finding: Finding, number: int) -> dict[str, object]:
        if number >= len(finding.edits):
            raise InputError("The finding has changed. Reload the page.")
        bundle, edit = self._current(self._folder), finding.edits[number]
        if not (patch := self._patch_for and self._patch_for(edit, bundle)):
            reason = "the file has changed or moved since the audit, or the place in it is in doubt"
            raise InputError(f"No patch: {reason}. Write {edit.new} for {edit.old} at {wording.place(edit.at)}.")
        is_code = isinstance(edit.at, CodeEvidence)
        folder = bundle.repo.root if is_code and bundle.repo else Path(bundle.paper.source).parent
        return {"patch": base64.b64encode(patch).decode(), "folder": str(folder)}

    def _redraw(self) -> None:
        self._due.release()
        try:
            self._draw(self._folder)
        except (InputError, OSError) as error:
            _log.warning("The decision is saved, but the reports were not written: %s", error)
