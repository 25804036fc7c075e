import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conferences import CLEAN, MISSPELT, run_here, writing_config

from paperaudit.modules.conference import downloads
from paperaudit.modules.conference.records import Download
from paperaudit.modules.conference.run import new_job


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        tag = host.tags and f'"{hash(host.text)}"'
        status = host.status or (304 if tag and self.headers["If-None-Match"] == tag else 200)
        host.answers.append(status)
        self.send_response(status)
        if tag:
            self.send_header("ETag", tag)
        self.end_headers()
        if status == 200:
            self.wfile.write(f"# Moons\n\n## Abstract\n\nWe study moons.\n\n## Method\n\n{host.text}\n".encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.text, server.tags, server.status, server.answers = MISSPELT, True, None, []

        def run(ids="a"):
            rows = "".join(f"{name},http://127.0.0.1:{server.server_port}/{name}.md\n" for name in ids)
            (tmp_path / "papers.csv").write_text(f"id,paper\n{rows}")
            return run_here(tmp_path / "papers.csv", tmp_path / "out")

        server.run = run
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(("tags", "second_answer"), [(True, 304), (False, 200)])
def test_a_paper_at_one_address_is_audited_again_when_it_changes(host, tags, second_answer):
    host.tags = tags
    assert [host.run()[0], host.run()[0]] == [["a"], []]
    assert host.answers == [200, second_answer]
    host.text = CLEAN
    assert host.run()[1].rows[0].errors == 0


def test_a_busy_host_is_left_alone_and_no_audit_is_given_up(host):
    host.run()
    host.status, host.answers = 429, []
    assert [row.state for row in host.run("abc")[1].rows] == ["audited", "pending", "pending"]
    assert host.answers == [429, 429]
    host.status = None
    assert host.run("abc")[0] == ["b", "c"]


def test_arxiv_is_paced_under_all_its_names_and_a_fixed_version_is_not_asked_after(tmp_path, monkeypatch):
    turns, job, known = [], new_job(tmp_path, writing_config()), Download(content="", validators={})
    monkeypatch.setattr(downloads, "wait_turn", lambda *turn: turns.append(turn))
    monkeypatch.setattr(downloads, "download_unless", lambda *_: (None, {}))
    for url in ("arxiv.org/abs/2401.1", "export.arxiv.org/pdf/2401.2", "arxiv.org/pdf/2401.3v2", "example.org/4.pdf"):
        assert not downloads.has_changed(job, f"https://{url}", known)
    assert turns == [(job.shared, "arxiv.org", 3)] * 2
