"""The official client, against a server on loopback that follows OpenReview's published API."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.listings import read_source
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.config import load_config

VENUE = "Moons.cc/2025/Conference"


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
        if url.path == "/notes":
            notes = self.server.notes if query["content.venueid"] == VENUE else []
            page = [item for item in notes if item["id"] > query.get("after", "")][:2]
            return self.reply({"notes": page, "count": len(notes)})
        self.server.downloads.append(query["id"])
        return self.reply({"name": "NotFoundError"}, 404) if query["id"] == "n3" else self.reply(query["id"])

    def reply(self, body, status=200):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENREVIEW_USERNAME", "chair@example.org")
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "right")
    with ThreadingHTTPServer(("127.0.0.1", 0), OpenReview) as server:
        server.downloads = []
        server.notes = [note(1, title="Moons", pdf="/a", code="github.com/a/b"), note(2), note(3, pdf="/c")]
        config = load_config(overrides={"conference": {"openreview_url": f"http://127.0.0.1:{server.server_port}"}})
        server.read = lambda venue=VENUE: read_source(f"openreview:{venue}", config, Layout(tmp_path))
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_all_pages_are_read_and_a_missing_pdf_costs_one_paper(site):
    first, second, third = site.read()
    assert (first.id, first.title, first.link, first.code) == ("1", "Moons", "github.com/a/b", None)
    assert Path(first.paper).read_text() == '"n1"'
    assert second.problem == "OpenReview lists no PDF for it."
    assert "NotFoundError" in third.problem


def test_only_a_revised_pdf_is_downloaded_again(site):
    del site.notes[1:]
    before = site.read()
    assert site.read() == before
    site.notes[0] = note(1, pdf="/revised")
    assert site.read()[0].paper != before[0].paper
    assert site.downloads == ["n1", "n1"]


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
