"""The accepted papers of an OpenReview venue, through its official client and the user's own login."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from paperaudit.modules.conference.listings.ids import id_from
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.core.records.base import digest

_SECONDS_BETWEEN_DOWNLOADS = 0.2
_TIMEOUT_SECONDS = 120
_LOGIN_SECONDS = 86_400  # the usual hour is too short for thousands of downloads
_REFUSED = (400, 401, 403)


def read_venue(venue: str, config: Config, downloads: Path) -> list[Entry]:
    try:
        from openreview import MfaRequiredException, OpenReviewException
        from openreview.api import OpenReviewClient
    except ImportError as error:
        raise InputError("OpenReview needs its client. Run `pip install openreview-py`.") from error
    if not venue:
        raise InputError("openreview: needs a venue's id, such as openreview:ICLR.cc/2025/Conference.")
    try:
        with redirect_stdout(sys.stderr):  # the client prints its retries
            client = OpenReviewClient(baseurl=config.conference.openreview_url, tokenExpiresIn=_LOGIN_SECONDS)
            get = client.session.get  # it sets no timeout of its own
            client.session.get = lambda *args, **options: get(*args, **options, timeout=_TIMEOUT_SECONDS)
            notes = client.get_all_notes(content={"venueid": venue})
            return [_entry(client, note, downloads, OpenReviewException) for note in notes]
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


def _entry(client: Any, note: Any, downloads: Path, refusal: type[Exception]) -> Entry:
    fields = {name: str(field.get("value", "")) for name, field in (note.content or {}).items()}
    paper_id = id_from(str(note.number or note.id))  # note ids can differ in letter case alone
    # The field names the file by its content, so a revised paper is downloaded again and no other is.
    file = downloads / digest(note.id, fields.get("pdf", ""))[:16] / f"{paper_id}.pdf"
    problem = None if fields.get("pdf") else "OpenReview lists no PDF for it."
    if not problem and not file.exists():
        wait_turn(downloads, "openreview", _SECONDS_BETWEEN_DOWNLOADS)
        try:
            pdf = client.get_pdf(note.id)
        except (refusal, OSError) as error:
            problem = f"OpenReview did not give the PDF: {str(error)[:200]}"
        else:
            write_atomic(file, pdf)
    link = fields.get("code") or fields.get("software") or None
    return Entry(id=paper_id, paper=str(file), link=link, title=fields.get("title", ""), problem=problem)
