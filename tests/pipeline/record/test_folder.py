import errno
import json
import shutil
from pathlib import Path

import pytest
from audits import stored_bundle
from builders import DATA
from drafts import PAPER, PLANNED, Project, of_check
from studies import cli, decide, make_study, require_sandbox

import paperaudit
from paperaudit.modules.checks.reproduction.deciding.ledger import StaleOfferError
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Unread
from paperaudit.modules.core.records.plan import funnel
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.record.folder import claim, current, draw, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.rerun.deciding import gate
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running.executor import execute
from paperaudit.modules.results.report.html import pages
from paperaudit.modules.results.report.terminal import coverage
from paperaudit.modules.results.report.wording import headline
from paperaudit.modules.results.triage.decisions import record_verdict


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def differs(project):
    project.audit("finds")
    project.decide()
    assert project.run()
    return project


def full(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


def entry_of(project):
    return Study(project.out).entry(PLANNED)


def files(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file() and file.suffix != ".lock"}


@pytest.mark.parametrize("model", [None, "silent", "pending", "failed"])
@pytest.mark.parametrize("revised", [False, True])
def test_a_run_outlasts_the_plan_that_held_it(differs, model, revised):
    if revised:
        differs.edit("recieve", "receive")
    (finding,) = of_check(differs.audit(model), "reproduction")
    assert (finding.severity, entry_of(differs).state) == ("error", "ran")


def test_a_new_set_up_is_planned_only_once_the_run_no_longer_counts(differs):
    assert of_check(differs.audit("finds", setup=("pip install tqdm",)), "reproduction")
    assert entry_of(differs).setup == ()
    differs.set_rate("0.01")
    assert not of_check(differs.audit("finds", setup=("pip install tqdm",)), "reproduction")
    assert (entry_of(differs).setup, entry_of(differs).state) == (("pip install tqdm",), "waiting")


@pytest.mark.parametrize(
    ("again", "status"),
    [({}, "ran"), ({"model": "pending"}, "pending"), ({"model": "failed"}, "failed"), ({"checks": ["writing"]}, "ran")],
)
def test_paid_findings_are_kept_and_marked(project, again, status):
    first = project.audit("finds")
    record_verdict(first, project.out, of_check(first, "theory")[0].id, "accept", "Ada")
    audit = project.audit(**again)
    assert [finding.decision.verdict for finding in of_check(audit, "theory")] == ["accept"]
    (check,) = (check for check in audit.checks if check.name == "theory")
    assert (check.status, bool(check.earlier)) == (status, True)
    assert "From an earlier audit" in (project.out / "report.md").read_text()


def test_an_earlier_result_holds_only_for_what_it_read(project):
    project.audit("finds")
    project.set_rate("0.2")
    assert len(of_check(project.audit(), "theory")) == 1
    project.edit("harbour", "bay")
    assert of_check(project.audit(), "theory") == []
    project.edit("bay", "harbour")
    assert len(of_check(project.audit(), "theory")) == 1


def test_another_paper_is_refused_and_changes_nothing(project):
    project.audit()
    before = files(project.out)
    project.paper.write_text("# Sorting socks\n\n## Method\n\nSocks are paired by colour, and then by their length.\n")
    with pytest.raises(InputError, match=r"another paper, “Counting tides.*another --out"):
        project.audit()
    assert files(project.out) == before


def test_a_draft_under_a_new_title_and_name_is_welcome(project):
    project.audit()
    project.paper = project.paper.with_name("final.md")
    project.paper.write_text(
        PAPER.replace("Counting tides with a small model", "The sea").replace("recieve", "receive")
    )
    assert [finding.subject for finding in project.audit().changes.fixed] == ["recieve"]


def test_a_second_audit_at_once_is_refused(project):
    project.audit()
    with claim(project.out, current(project.out).paper), pytest.raises(InputError, match="Another audit"):
        project.audit()


def test_a_stale_form_records_nothing(project):
    project.audit("finds")
    study = Study(project.out)
    form = gate.offer_of(study, study.entry(PLANNED))
    project.decide()
    project.run()
    for approved in (True, False):
        with pytest.raises(StaleOfferError, match="Ada has approved"):
            gate.decide(study, form, gate.Answer(approved=approved, by="Bo", via="dashboard"))
    assert (entry_of(project).state, project.run()) == ("ran", False)


def test_no_later_decision_hides_a_run(differs):
    for approved, state in ((False, "ran"), (True, "approved"), (False, "ran")):
        differs.decide(approved)
        assert (entry_of(differs).state, len(of_check(paperaudit.load(differs.out), "reproduction"))) == (state, 1)


def test_a_restored_folder_does_not_run_an_approval_again(project, tmp_path):
    project.audit("finds")
    project.decide()
    backup = shutil.copytree(project.out, tmp_path / "backup")
    assert project.run()
    project.out = backup
    assert not project.run()
    assert "used in another copy" in entry_of(project).reason


def test_a_full_disk_does_not_use_an_approval_up(project, monkeypatch):
    project.audit("finds")
    project.decide()
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("os.fsync", full)
        project.run()
    assert project.run()


def test_a_disk_that_fills_while_the_code_is_copied_does_not_either(tmp_path, monkeypatch):
    require_sandbox()
    decide(study := make_study(tmp_path))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("shutil.copyfile", full)
        execute(study, "run")
    assert execute(study, "run").state == "ran"


def test_an_entry_passes_only_if_all_its_numbers_do(project):
    project.audit("finds")
    targets = [
        {"name": "test accuracy", "quote": "test accuracy of 91.5%", "value": "91.5", "label": "test accuracy"},
        {"name": "rate", "quote": "learning rate of 0.01", "value": "0.01", "label": "rate"},
    ]
    (project.out / "plan.yaml").write_text(json.dumps({"entries": [{"id": PLANNED, "targets": targets}]}))
    for printed, passed in (("test accuracy: 91.5", 0), ("test accuracy: 91.5\nrate: 0.01", 1)):
        project.decide()
        project.run(printed)
        assert funnel(Study(project.out).plan()).passed == passed


def test_a_rejection_covers_only_the_values_that_it_was_about(project):
    first = project.audit()
    record_verdict(first, project.out, of_check(first, "code")[0].id, "reject", "Ada")
    check = ("check", project.paper, "--code", project.code, "--checks", "code", "--fail-on", "warning")
    project.edit("We train with", "We always train with")
    assert (cli(*check).exit_code, cli(*check, "--decisions", project.out).exit_code) == (1, 0)
    project.set_rate("0.001")
    assert cli(*check, "--decisions", project.out).exit_code == 1
    (finding,) = of_check(project.audit(), "code")
    assert (finding.decision, finding.trace[-1].speaker) == (None, "earlier decision")
    project.set_rate("0.1")
    assert of_check(project.audit(), "code")[0].decision.by == "Ada"
    project.edit("0.01", "0.03")
    assert of_check(project.audit(), "code")[0].decision is None


def test_no_pages_stays_set_and_shows_few_lines(project):
    with (project.code / "train.py").open("a") as file:
        file.write("\n" * 5 + "unpublished_trick = True\n")
    for choice, whole in ((False, False), (None, False), (True, True), (None, True)):
        project.audit(report={"pages": choice})
        html = (project.out / "report.html").read_text()
        assert ("unpublished_trick" in html, 'id="paper"' in html, "lr=0.1" in html) == (whole, whole, True)


def test_pages_are_drawn_once_and_outlast_the_pdf(tmp_path, monkeypatch):
    (folder := tmp_path / "project").mkdir()
    paper = shutil.copy(DATA / "sample" / "paper.pdf", folder)
    bundle = run.check(Request(paper=paper, config=load_config(overrides={"checks": ["statistics"]})))
    publish(bundle, folder / "out")
    before = (folder / "out/report.html").read_text()
    monkeypatch.delattr(pages, "drawn_pages")
    publish(bundle, folder / "out")
    draw(out := Path(folder.rename(tmp_path / "renamed"), "out"))
    assert (out / "report.html").read_text() == before
    assert 'id="page-1"' in before


def test_the_headline_says_how_complete_the_audit_is(project):
    ignore = [{"check": "writing"}]
    project.audit("pending", checks=["writing", "theory", "reproduction"], ignore=ignore)
    for name in ("report.md", "report.html"):
        text = (project.out / name).read_text()
        assert "No findings" not in text
        for words in ("Unfinished audit: nothing found so far", "3 waiting", "not selected", "1 finding ignored"):
            assert words in text


def test_a_part_that_was_not_read_is_named():
    audit = stored_bundle().audit
    unread = (Unread(part="rebuttal.tex", reason="nothing includes it"),)
    partial = audit.model_copy(update={"paper": audit.paper.model_copy(update={"unread": unread})})
    assert headline(audit) == "No findings. Checks: 1 complete."
    assert headline(partial) == "No findings in a partial audit. Checks: 1 complete. 1 part of the paper not read."
    assert "Not read: rebuttal.tex (nothing includes it)" in coverage(partial)
