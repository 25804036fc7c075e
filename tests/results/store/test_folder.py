import errno
import json
import os

import pandas as pd
import pytest
from audits import stored_bundle, stored_finding

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.claim import Claim, Verdict
from paperaudit.modules.core.records.finding import Decision
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.results.store.folder import load, load_audit, save


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_an_audit_comes_back_as_it_was_saved(tmp_path):
    bundle = stored_bundle(findings=(stored_finding(),))
    save(bundle, tmp_path / "new folder")
    assert load(tmp_path / "new folder") == bundle
    assert load_audit(tmp_path / "new folder" / "audit.json") == bundle.audit


def test_empty_and_full_tables_of_many_papers_read_in_one_call(tmp_path):
    full = stored_bundle(
        "full",
        findings=(stored_finding(decision=Decision(verdict="reject")),),
        claims=(Claim(id="c", origin="paper", text="t", verdicts=(Verdict(claim="c", check="code", outcome="ok"),)),),
        calls=(Call(key="k", step="s", role="r", model="m", input_tokens=7, output_tokens=1),),
    )
    save(stored_bundle("empty"), tmp_path / "a")
    save(full, tmp_path / "b")
    tables = {name: pd.read_parquet(sorted(tmp_path.glob(f"*/{name}.parquet"))) for name in ("findings", "claims")}
    finding = tables["findings"].iloc[0]
    assert (finding.schema_version, finding.paper_id, finding.decision) == (1, "full", "reject")
    assert [item["kind"] for item in finding.evidence] == ["paper", "code", "region"]
    assert tables["claims"].verdicts[0][0]["outcome"] == "ok"
    assert pd.read_parquet(tmp_path / "b/calls.parquet").input_tokens.tolist() == [7]
    assert "priority" in pd.read_parquet(tmp_path / "a/plan.parquet")


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("files_written", [0, 3, 5])
def test_a_full_disk_or_an_interrupt_changes_nothing(tmp_path, monkeypatch, error, files_written):
    save(stored_bundle(), tmp_path)
    before, synced = contents(tmp_path), []

    def sync(descriptor):
        if len(synced) == files_written:
            raise error
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(type(error)):
        save(stored_bundle(sentence="Another paper.", findings=(stored_finding(),)), tmp_path)
    assert contents(tmp_path) == before


def test_an_earlier_paper_is_not_kept(tmp_path):
    save(stored_bundle(), tmp_path)
    save(stored_bundle(sentence="Another paper."), tmp_path)
    assert len(list(tmp_path.glob(".inputs-*"))) == 1
    assert load(tmp_path).paper.passages[0].text == "Another paper."


@pytest.mark.parametrize(
    ("text", "message"),
    [(json.dumps({"schema_version": 2}), "Upgrade paperaudit"), ("[]", "not an audit"), ('{"schema', "damaged")],
)
def test_a_newer_or_damaged_audit_is_refused(tmp_path, text, message):
    (tmp_path / "audit.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load(tmp_path)


def test_a_folder_without_an_audit_is_named(tmp_path):
    with pytest.raises(InputError, match=r"audit\.json.*--out folder"):
        load_audit(tmp_path)
