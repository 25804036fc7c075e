from pathlib import Path

import pytest
from audits import stored_bundle, stored_finding

from paperaudit.modules.core.config.ignore import IgnoreRule
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import CheckStatus
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.results.triage.comparison import compare
from paperaudit.modules.results.triage.decisions import apply_decisions, record_verdict
from paperaudit.modules.results.triage.ignore import apply_ignores


def finding(name, quote, code="epochs = 2", **fields):
    evidence = PaperEvidence(page=3, quote=quote), CodeEvidence(path="src/train.py", line=9, end_line=9, quote=code)
    return stored_finding(id=name, evidence=evidence, **fields)


def audit(*findings, **fields):
    """Of a draft of its own."""
    made = stored_bundle(findings=findings, **fields).audit
    return made.model_copy(update={"paper": made.paper.model_copy(update={"digest": repr(findings)})})


def test_a_decision_follows_its_finding_into_a_reworded_draft(tmp_path):
    rejected = record_verdict(audit(finding("a", "We train for 20 epochs.")), tmp_path, "a", "reject", "Ada")
    revised = audit(finding("c", "The rate is 0.1.", "lr = 1"), finding("b", "We then train all models for 20 epochs."))
    assert [item.decision for item in apply_decisions(revised, tmp_path).findings] == [None, rejected]


def test_a_decision_can_be_taken_back(tmp_path):
    rejected, _ = (record_verdict(audit(finding("a", "Text.")), tmp_path, "a", v, "Ada") for v in ("reject", None))
    assert apply_decisions(audit(finding("a", "Text.", decision=rejected)), tmp_path).findings[0].decision is None


def test_damaged_decisions_are_never_overwritten(tmp_path):
    (tmp_path / "decisions.json").write_text("{ oops")
    with pytest.raises(InputError, match="cannot be read"):
        record_verdict(audit(finding("a", "Text.")), tmp_path, "a", "reject", "Ada")
    assert (tmp_path / "decisions.json").read_text() == "{ oops"


def test_findings_are_fixed_new_or_remaining():
    old = audit(finding("a", "We train for 20 epochs."), finding("b", "The rate is 0.1.", "lr = 1"))
    new = audit(finding("c", "We train it for 20 epochs."), finding("d", "Dropout is off.", "p = 0.5"))
    difference = compare(old, new)
    assert {name: [item.id for item in items] for name, items in difference} == {
        "fixed": ["b"],
        "new": ["d"],
        "remaining": ["c"],
        "unchecked": [],
    }


def test_a_models_finding_is_not_fixed_by_a_run_without_a_model():
    old = audit(finding("a", "One.", source="model"), finding("b", "Two.", "lr = 1"))
    difference = compare(
        old, audit(checks=(CheckStatus(name="code", level=2, status="partial", reason="needs a model"),))
    )
    assert ([item.id for item in difference.fixed], [item.id for item in difference.unchecked]) == (["b"], ["a"])


@pytest.mark.parametrize(
    ("rule", "hidden"),
    [
        ({"id": "a"}, True),
        ({"check": "Code", "rule": "setting"}, True),
        ({"check": "code", "rule": "other"}, False),
        ({"check": "code/setting"}, True),
        ({"check": "code/other"}, False),
        ({"path": "study/src/train.py"}, True),
        ({"path": "study/src/"}, True),
        ({"path": "other/src/train.py"}, False),
        ({"path": "./src/"}, True),
        ({"path": "src/*.py"}, True),
        ({"path": "sr"}, False),
    ],
)
def test_the_ignore_list(rule, hidden):
    assert (apply_ignores([finding("a", "Text.")], [IgnoreRule(**rule)], [Path("study")]) == []) is hidden
