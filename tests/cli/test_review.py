import pytest
from audits import stored_bundle
from studies import cli

from paperaudit.modules.pipeline.record.folder import publish


@pytest.mark.parametrize("name", ["", "report.html", "audit.json"])
def test_view_takes_the_report_for_its_folder(tmp_path, monkeypatch, name):
    publish(stored_bundle(), tmp_path)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("socketserver.BaseServer.serve_forever", interrupt)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    result = cli("view", tmp_path / name, "--no-browser")
    assert result.exit_code == 0
    assert f"Decisions are saved in {tmp_path} as" in result.stderr
