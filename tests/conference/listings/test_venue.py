"""The official client, against a server on loopback that follows OpenReview's published API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from builders import DATA
from conferences import run_here, writing_config

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import read_source
from paperaudit.modules.core.errors import InputError

VENUE, OLD_VENUE = "Moons.cc/2025/Conference", "Moons.cc/2021/Conference"


def note(number, **fields):
    return {"id": f"n{number}", "number": number, "content": {name: {"value": text} for name, text in fields.items()}}


class OpenReview(BaseHTTPRequestHandler):
    def do_POST(self):
        login = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if login["password"] != "right":
            return self.reply({"name": "LoginError", "status": 400}, 400)
        return self.reply({"token": "token", "user": {"profile": {"id": "~Chair1"}}})

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if self.headers["Authorization"] != "Bearer token":
            return self.reply({"name": "ChallengeRequiredError", "status": 403}, 403)
        if url.path == "/api/notes":
            old = self.server.old if query["content.venueid"] == OLD_VENUE and "after" not in query else []
            return self.reply({"notes": old, "count": len(old)})
        if url.path == "/api2/notes":
            notes = self.server.notes if query["content.venueid"] == VENUE else []
            page = [item for item in notes if item["id"] > query.get("after", "")][:2]
            return self.reply({"notes": page, "count": len(notes)})
        self.server.downloads.append(query["id"])
        if len(self.server.downloads) > self.server.cap:
            return self.reply({"name": "RateLimitError", "status": 429}, 429)
        return self.reply({"name": "NotFoundError"}, 404) if query["id"] == "n3" else self.reply(None)

    def reply(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After", "3600")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() if body else (DATA / "sample/paper.pdf").read_bytes())

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENREVIEW_USERNAME", "chair@example.org")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "right")
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenReview) as server:
        server.downloads, server.cap = [], 99
        server.notes = [note(1, title="Moons", pdf="/a", code="github.com/a/b"), note(2), note(3, pdf="/c")]
        config = writing_config(conference={"openreview_url": f"http://127.0.0.1:{server.server_port}/api2"})
        server.read = lambda venue=VENUE: read_source(f"openreview:{venue}", config, Layout(tmp_path))
        server.run = lambda venue=VENUE: run_here(f"openreview:{venue}", tmp_path, config)[1].rows
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_all_pages_are_read_and_a_missing_pdf_costs_one_paper(site):
    first = site.read().entries[0]
    assert (first.id, first.title, first.link, first.code) == ("1", "Moons", "github.com/a/b", None)
    assert site.downloads == []
    rows = site.run()
    assert [row.state for row in rows] == ["audited", "failed", "failed"]
    assert rows[1].reason == "OpenReview lists no PDF for it."
    assert "NotFoundError" in rows[2].reason


def test_only_a_revised_pdf_is_downloaded_again(site):
    del site.notes[1:]
    for pdf in ("/a", "/a", "/revised"):
        site.notes[0] = note(1, pdf=pdf)
        source = site.read()
        source.bring(source.entries[0])
    assert site.downloads == ["n1", "n1"]


def test_at_the_hourly_cap_what_is_there_is_audited_and_the_rest_is_pending(site):
    site.notes, site.cap = [note(number, pdf="/a") for number in (1, 2, 4)], 1
    assert [row.state for row in site.run()] == ["audited", "pending", "pending"]
    assert site.downloads == ["n1", "n2"]
    site.cap = 3
    assert [(row.state, row.unchanged) for row in site.run()] == [
        ("audited", True),
        ("audited", False),
        ("pending", False),
    ]


def test_an_old_venue_is_read_from_the_older_api_without_its_rejected_papers(site):
    site.old = [
        {"id": f"o{number}", "number": number, "content": {"venue": venue, "pdf": "/a", "authors": ["Ada", "Bo"]}}
        for number, venue in enumerate(("Moons 2021 Poster", "Moons 2021 Submitted"), 1)
    ]
    (entry,) = (source := site.read(OLD_VENUE)).entries
    source.bring(entry)
    assert (entry.authors, Path(entry.paper).read_bytes()[:4]) == ("Ada, Bo", b"%PDF")


def test_a_refusal_names_the_login_and_a_wrong_venue_is_no_success(site, monkeypatch):
    with pytest.raises(InputError, match="lists no papers"):
        site.read("Moons.cc/1999")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "wrong")
    with pytest.raises(InputError, match=r"LoginError.*OPENREVIEW_PASSWORD"):
        site.read()
    monkeypatch.delenv("OPENREVIEW_USERNAME")
    monkeypatch.delenv("OPENREVIEW_PASSWORD")
    with pytest.raises(InputError, match="ChallengeRequiredError"):
        site.read()
