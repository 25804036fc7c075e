"""What earlier releases stored still opens, whole."""

import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from builders import DATA
from conferences import run_here
from studies import cli

import paperaudit
from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger, is_sealed
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.record.folder import current, draw, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.triage.matching import Likeness, pair

RELEASES = sorted(folder for folder in (Path(__file__).parent / "released").iterdir() if folder.is_dir())
SEALED_WITH = "paperaudit:stored-audit"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return Path(shutil.copytree(request.param, tmp_path / "out"))


def within(old, new):
    """A later release may add keys, and compare more of a stored run's numbers, but not lose or change one."""
    if isinstance(old, str) and old.startswith("Ran: "):
        return re.sub(r"\d+", "", old) == re.sub(r"\d+", "", new)
    if isinstance(old, list) and old and isinstance(old[0], dict) and {"value", "measured"} & old[0].keys():
        new = new[: len(old)]
    if isinstance(old, dict):
        return all(key in new and within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_every_stored_value_comes_back(stored):
    audit = paperaudit.load(stored)
    assert within(json.loads((stored / "audit.json").read_bytes()), audit.model_dump(mode="json"))
    assert {finding.decision.verdict for finding in audit.findings if finding.decision} == {"accept", "reject"}


def test_the_tables_and_the_report_are_written_again_with_nothing_lost(stored):
    before = {file: pd.read_parquet(file) for file in stored.glob("*.parquet")}
    draw(stored)
    assert len(before) == 4
    for file, table in before.items():
        assert within(json.loads(table.to_json()), json.loads(pd.read_parquet(file).to_json()))
    assert "It should be .19." in (stored / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("same_user", [True, False])
def test_approvals_and_runs_keep_their_verdicts(stored, fresh_home, same_user):
    if same_user:
        (fresh_home / "secret").write_text(SEALED_WITH)
    before = json.loads((stored / "audit.json").read_bytes())["plan"]
    after = json.loads(cli("plan", stored, "--format", "json").stdout)
    assert sorted(entry["state"] for entry in after) == ["ran", "ran", "ran", "rejected", "waiting"]
    assert within(before, after)
    assert is_sealed(Ledger(stored).decisions(after[0]["id"])[0]) == same_user


def test_a_later_audit_without_a_model_keeps_what_was_paid_for_and_run(stored):
    before, config = current(stored), load_config()
    request = Request(paper=before.paper.source, config=config, out=stored)
    results = {
        step.name: Result(status="skipped" if "model" in step.needs else "ran") for step in steps_for(config.checks)
    }
    after = publish(assemble(request, before.paper, before.repo, results), stored).audit
    paid = [item for item in before.audit.findings if item.source == "model" or item.check == "reproduction"]
    assert len(paid) > 5
    assert {(item.id, item.decision) for item in paid} <= {(item.id, item.decision) for item in after.findings}
    assert (after.plan, after.changes.fixed) == (before.audit.plan, ())


def test_every_finding_of_a_rule_is_known_again_and_so_keeps_its_decision(stored):
    old = [
        Likeness.of(one)
        for one in paperaudit.load(stored).findings
        if one.source == "rule" and one.check != "reproduction"
    ]
    new = paperaudit.check(DATA / "sample/paper.pdf", DATA / "sample/code").findings
    assert "wrong-gain" in {one.rule for one in old}
    assert set(pair(old, [Likeness.of(one) for one in new]).values()) == set(range(len(old)))


def test_a_conference_opens_whole_and_goes_on(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parent / "released_conference" / "0.1.0", tmp_path / "venue"))
    paper = folder / "out/papers/tides"
    assert within(json.loads((paper / "audit.json").read_bytes()), paperaudit.load(paper).model_dump(mode="json"))
    run_here(folder / "papers.csv", folder / "out", load_config())
    findings = pd.read_parquet(folder / "out/findings.parquet").set_index("check")
    assert (findings.severity["reproduction"], findings.note["writing"]) == ("error", "Quoted from the gauge's manual.")
    assert [(entry.state, entry.approval.by) for entry in paperaudit.load(paper).plan] == [("ran", "chair")]
