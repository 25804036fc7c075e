import re

import pytest
from audits import stored_bundle, stored_finding

from paperaudit.modules.core.records.audit import CheckStatus
from paperaudit.modules.core.records.claim import SettingRow
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Edit
from paperaudit.modules.results.report import terminal
from paperaudit.modules.results.report.frames import Frames

CHECKS = (
    CheckStatus(name="writing", level=1, status="ran"),
    CheckStatus(name="theory", level=2, status="skipped", reason="needs a model"),
)


@pytest.mark.parametrize("columns", [30, 47, 100])
def test_the_carets_stand_under_the_word_at_any_width(capsys, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    quote = PaperEvidence(page=1, quote="a seperate set")
    finding = stored_finding(evidence=(quote,), edits=(Edit(at=quote, old="seperate", new="separate"),))
    Frames(stored_bundle(sentence="We tune all [bold] models on a seperate set of gauges.")).show(finding)
    text = capsys.readouterr().out
    above, carets = re.search(r"(.*)\n(.*\^)", text).groups()
    assert above[carets.index("^") : len(carets)] == "seperate"
    assert "We tune all [bold]" in text
    assert "\x1b" not in text


def test_colour_can_be_forced(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    Frames(stored_bundle()).show(stored_finding())
    assert capsys.readouterr().out.startswith("\x1b[1;31merror")


def test_one_line_closes_and_verbose_gives_the_reasons():
    paper, code, _ = stored_finding().evidence
    row = SettingRow(name="epochs", stated="20", used="2", match="unchecked", paper=paper, code=(code,))
    audit = stored_bundle(checks=CHECKS, settings=(row,)).audit
    assert list(terminal.closing(audit)) == [
        "No findings in a partial audit. Checks: 1 complete, 1 skipped. 1 setting unconfirmed. --verbose says more."
    ]
    more = set(terminal.closing(audit, verbose=True))
    assert {"Skipped: theory (needs a model)", "Unconfirmed: epochs: 20, page 1 | 2, train.py:1"} <= more
    assert list(terminal.closing(audit, quiet=True)) == []


def test_quiet_does_not_hide_a_failure():
    audit = stored_bundle(checks=(*CHECKS, CheckStatus(name="code", level=2, status="failed", reason="no room"))).audit
    assert list(terminal.closing(audit, quiet=True)) == ["Failed: code (no room)"]
