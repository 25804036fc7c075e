import json

import pandas as pd
import pytest
from audits import stored_bundle, stored_finding

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.claim import Claim, Verdict
from paperaudit.modules.core.records.finding import Decision
from paperaudit.modules.core.records.result import Call
from paperaudit.modules.pipeline.record.folder import current, publish
from paperaudit.modules.results.store.folder import load_audit


def test_an_audit_comes_back_as_it_was_saved(tmp_path):
    bundle = stored_bundle(findings=(stored_finding(),))
    publish(bundle, tmp_path / "new folder")
    assert current(tmp_path / "new folder") == bundle
    assert load_audit(tmp_path / "new folder" / "audit.json") == bundle.audit


def test_empty_and_full_tables_of_many_papers_read_in_one_call(tmp_path):
    full = stored_bundle(
        "full",
        findings=(stored_finding(decision=Decision(verdict="reject")),),
        claims=(Claim(id="c", origin="paper", text="t", verdicts=(Verdict(claim="c", check="code", outcome="ok"),)),),
        calls=(Call(key="k", step="s", role="r", model="m", input_tokens=7, output_tokens=1),),
    )
    publish(stored_bundle("empty"), tmp_path / "a")
    publish(full, tmp_path / "b")
    tables = {name: pd.read_parquet(sorted(tmp_path.glob(f"*/{name}.parquet"))) for name in ("findings", "claims")}
    finding = tables["findings"].iloc[0]
    assert (finding.schema_version, finding.paper_id, finding.decision) == (1, "full", "reject")
    assert [item["kind"] for item in finding.evidence] == ["paper", "code", "region"]
    assert tables["claims"].verdicts[0][0]["outcome"] == "ok"
    assert pd.read_parquet(tmp_path / "b/calls.parquet").input_tokens.tolist() == [7]
    assert "priority" in pd.read_parquet(tmp_path / "a/plan.parquet")


def test_an_earlier_draft_is_not_kept(tmp_path):
    publish(stored_bundle(), tmp_path)
    publish(stored_bundle(sentence="Another draft."), tmp_path)
    assert len(list(tmp_path.glob("record/inputs/*"))) == 1
    assert current(tmp_path).paper.passages[0].text == "Another draft."


@pytest.mark.parametrize(
    ("text", "message"),
    [(json.dumps({"schema_version": 2}), "Upgrade paperaudit"), ("[]", "not an audit"), ('{"schema', "damaged")],
)
def test_a_newer_or_damaged_audit_is_refused(tmp_path, text, message):
    (tmp_path / "audit.json").write_text(text)
    with pytest.raises(InputError, match=message):
        current(tmp_path)


def test_a_folder_without_an_audit_is_named(tmp_path):
    with pytest.raises(InputError, match=r"audit\.json.*--out folder"):
        load_audit(tmp_path)
