"""The chair's desk: one queue over all papers, and their reports. It can read and decide, and nothing else."""

import base64
import gzip
import json
import threading
from collections.abc import Callable
from functools import lru_cache, partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from paperaudit.modules.conference.cards import shown_of, state_of, verdict_of
from paperaudit.modules.conference.catalogue import PAGE, Catalogue, Query
from paperaudit.modules.conference.drawer import Drawer
from paperaudit.modules.conference.gates import read_gates
from paperaudit.modules.conference.layout import INDEX, Layout
from paperaudit.modules.conference.page import content_of, desk_page
from paperaudit.modules.conference.roll import read_roll
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.server import running_api
from paperaudit.modules.results.report.loopback import HTML, JSON, TEXT, Reply
from paperaudit.modules.results.triage.decisions import Verdict, record_note, record_verdict

UNNAMED = "an unnamed reviewer"
_REPORTS_KEPT = 100


class _Post(Record):
    """Only what is given is changed."""

    paper: str
    id: str
    shown: str
    by: str = Field(pattern=r"\S", max_length=200)
    verdict: Verdict | None = None
    seen_verdict: str = "undecided"
    note: str = ""
    seen_note: str = ""


class _Papers(Record):
    papers: frozenset[str] = Field(max_length=200)


class _Place(Record):
    paper: str
    page: int


class Desk:
    """`contest` takes a paper's folder, a finding's id and a reason."""

    def __init__(self, layout: Layout, contest: Callable[[Path, str, str], object] | None = None, by: str = "") -> None:
        self._layout, self._catalogue, self._contest = layout, Catalogue(layout), contest
        self._name, self._by = read_roll(layout).name, by
        self._deciding, self._drawer = threading.Lock(), Drawer(layout)
        self._viewer = lru_cache(_REPORTS_KEPT)(self._open_report)

    def answer(self, name: str, body: bytes | None) -> Reply:
        actions = {
            "queue": self._queue,
            "content": self._content,
            "states": self._states,
            "decide": self._decide,
            "sheet": self._sheet,
        }
        try:
            if name.startswith("papers/"):
                return self._report(name.removeprefix("papers/"), body)
            if body is None and name in ("", INDEX):
                return HTTPStatus.OK, HTML, desk_page(self._name, self._by).encode(errors="replace")
            if body is not None and name in actions:
                return HTTPStatus.OK, JSON, json.dumps(actions[name](body)).encode()
        except (InputError, ValidationError, OSError) as error:
            return HTTPStatus.BAD_REQUEST, TEXT, str(error).encode(errors="replace")
        return HTTPStatus.NOT_FOUND, TEXT, b"Not found."

    def close(self) -> None:
        """Waits until the index, the tables and the reports hold the last decision."""
        self._drawer.finish()

    def _queue(self, body: bytes) -> dict[str, Any]:
        query = Query.model_validate_json(body)
        catalogue = self._catalogue if query.after else self._catalogue.refreshed()
        total, findings = catalogue.queue(query)
        self._drawer.start()
        page = {"total": total, "findings": findings, "more": len(findings) == PAGE}
        return page | {"rules": catalogue.rules(), "papers": catalogue.states()}

    def _content(self, _: bytes) -> dict[str, Any]:
        results, api = Results(self._catalogue.refreshed().rows(), read_gates(self._layout)), running_api()
        return content_of(results, api and api.removesuffix("/api"))

    def _states(self, body: bytes) -> dict[str, Any]:
        """What anyone has decided on these papers by now."""
        audits = {paper: self._catalogue.audit(paper) for paper in _Papers.model_validate_json(body).papers}
        return {
            paper: {finding.id: state_of(finding.decision) for finding in audit.findings}
            for paper, audit in audits.items()
            if audit
        }

    def _sheet(self, body: bytes) -> dict[str, Any]:
        """A page's picture, for a finding about a figure or the layout."""
        from paperaudit.modules.results.report.html.sheets import kept_sheets

        place = _Place.model_validate_json(body)
        if self._catalogue.audit(place.paper):
            folder = self._layout.audit(place.paper)
            for sheet in kept_sheets(_current(folder).paper, folder):
                if sheet.number == place.page:
                    picture = base64.b64encode(gzip.decompress(sheet.picture)).decode()
                    return {
                        "width": sheet.width,
                        "height": sheet.height,
                        "href": f"data:{sheet.media_type};base64,{picture}",
                    }
        raise InputError("There is no picture of this page.")

    def _decide(self, body: bytes) -> dict[str, Any]:
        """A verdict that would replace one which its giver has not seen is not saved."""
        post = _Post.model_validate_json(body)
        folder, by = self._layout.audit(post.paper), post.by.strip()
        with self._deciding:
            audit = self._catalogue.audit(post.paper)
            finding = next((item for item in audit.findings if item.id == post.id), None) if audit else None
            if audit is None or finding is None or shown_of(finding) != post.shown:
                raise InputError("The paper was audited again, and this finding has changed. Reload the page.")
            decision, crossed = finding.decision, False
            if "note" in post.model_fields_set:
                decision = record_note(audit, folder, post.id, post.note, by, post.seen_note)
            if "verdict" in post.model_fields_set:
                crossed = verdict_of(finding) not in (post.seen_verdict, post.verdict)
                decision = decision if crossed else record_verdict(audit, folder, post.id, post.verdict, by)
        self._drawer.ask()
        return {"state": state_of(decision), "crossed": crossed}

    def _report(self, name: str, body: bytes | None) -> Reply:
        paper, _, rest = name.partition("/")
        if self._catalogue.audit(paper) is None and self._catalogue.refreshed().audit(paper) is None:
            return HTTPStatus.NOT_FOUND, TEXT, b"This paper has no current audit. The desk's list of papers says why."
        return self._viewer(paper)(rest, body)

    def _open_report(self, paper: str) -> Callable[[str, bytes | None], Reply]:
        from paperaudit.modules.results.report.viewer import Viewer

        folder = self._layout.audit(paper)
        contest = partial(self._ask_again, folder) if self._contest else None
        return Viewer(folder, _current, lambda _: self._drawer.ask(), contest, UNNAMED, ("back", "name")).answer

    def _ask_again(self, folder: Path, finding: str, reason: str) -> None:
        assert self._contest
        self._contest(folder, finding, reason)
        self._drawer.ask()


def _current(folder: Path) -> Bundle:
    from paperaudit.modules.pipeline.record.folder import current

    return current(folder)
