"""The accepted papers of an OpenReview venue, through its official client and the user's own login."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from paperaudit.modules.conference.listings.ids import id_from
from paperaudit.modules.conference.records import Entry, Source
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.inputs.fetch.download import BusyError

_SECONDS_BETWEEN_DOWNLOADS = 0.2
_TIMEOUT_SECONDS = 120
_LOGIN_SECONDS = 86_400  # downloads keep pace with the audits, which outlast the usual hour
_REFUSED = (400, 401, 403)
_STOPS = {
    429: "OpenReview allows no more PDFs for now. A run in an hour or later goes on.",
    401: "The login to OpenReview has run out. The next run goes on.",
}


def read_venue(venue: str, config: Config, downloads: Path) -> Source:
    try:
        from openreview import MfaRequiredException, OpenReviewException
    except ImportError as error:
        raise InputError("OpenReview needs its client. Run `pip install openreview-py`.") from error
    if not venue:
        raise InputError("openreview: needs a venue's id, such as openreview:ICLR.cc/2025/Conference.")
    try:
        with redirect_stdout(sys.stderr):  # the client prints its retries
            client, notes = _accepted(venue, config.conference.openreview_url)
    except MfaRequiredException as error:
        raise InputError("OpenReview asks for a second factor. Run this in a terminal, and type the code.") from error
    except OpenReviewException as error:
        reply = error.args[0] if isinstance(error.args[0], dict) else {}
        if reply.get("status") in _REFUSED:
            raise InputError(
                f"OpenReview refused {venue} ({reply.get('name')}). Set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD."
            ) from error
        raise UnavailableError(f"OpenReview gave no list of {venue}: {str(error)[:200]}") from error
    except (OSError, ValueError, KeyError) as error:
        raise UnavailableError(f"OpenReview gave no list of {venue}: {str(error)[:200]}") from error
    entries = {note.id: _entry(note, downloads) for note in notes}
    return Source(list(entries.values()), _Pdfs(client, entries, downloads).bring)


def _accepted(venue: str, url: str) -> tuple[Any, list[Any]]:
    """Venues up to about 2023 are on the older API alone, which may give rejected papers the venue's id too."""
    from openreview import Client
    from openreview.api import OpenReviewClient

    client = _timed(OpenReviewClient(baseurl=url, tokenExpiresIn=_LOGIN_SECONDS))
    if (notes := client.get_all_notes(content={"venueid": venue})) or "api2" not in url:
        return client, notes
    client = _timed(Client(baseurl=url.replace("api2", "api", 1), token=client.token))
    notes = client.get_all_notes(content={"venueid": venue})
    return client, [note for note in notes if "submitted" not in _field(note, "venue").lower()]


def _timed(client: Any) -> Any:
    get = client.session.get  # it sets no timeout of its own
    client.session.get = lambda *args, **options: get(*args, **options, timeout=_TIMEOUT_SECONDS)
    return client


def _entry(note: Any, downloads: Path) -> Entry:
    paper_id, pdf = id_from(str(note.number or note.id)), _field(note, "pdf")  # note ids can differ in case alone
    return Entry(
        id=paper_id,
        # The field names the file by its content, so a revised paper is downloaded again and no other is.
        paper=str(downloads / digest(note.id, pdf)[:16] / f"{paper_id}.pdf"),
        link=_field(note, "code") or _field(note, "software") or None,
        title=_field(note, "title"),
        authors=_field(note, "authors"),
        problem=None if pdf else "OpenReview lists no PDF for it.",
    )


def _field(note: Any, name: str) -> str:
    field = (note.content or {}).get(name, "")
    value = field.get("value", "") if isinstance(field, dict) else field
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


class _Pdfs:
    """The client would wait out the hourly cap, paper after paper, so its retries are off for PDFs."""

    def __init__(self, client: Any, entries: dict[str, Entry], downloads: Path) -> None:
        self._client, self._downloads = client, downloads
        self._notes = {entry.id: note for note, entry in entries.items()}
        self._stop: str | None = None
        client.session.mount(client.pdf_url, type(client.session.get_adapter(client.pdf_url))(max_retries=0))

    def bring(self, entry: Entry) -> None:
        client, file = self._client, Path(entry.paper)
        if entry.problem or file.exists():
            return
        if self._stop is None:
            wait_turn(self._downloads, "openreview", _SECONDS_BETWEEN_DOWNLOADS)
            try:
                reply = client.session.get(client.pdf_url, params={"id": self._notes[entry.id]}, headers=client.headers)
            except OSError as error:
                raise UnavailableError("OpenReview could not be reached for the PDF. Try again later.") from error
            self._stop = _STOPS.get(reply.status_code)
        if self._stop:
            raise BusyError(self._stop)
        if not reply.ok:
            raise UnavailableError(f"OpenReview did not give the PDF (HTTP {reply.status_code}): {reply.text[:200]}")
        write_atomic(file, reply.content)
