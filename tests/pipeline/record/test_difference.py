"""Fixed means checked again and found right."""

import json

import pytest
from drafts import THEOREM, Project
from studies import cli

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.record.difference import between, last_two


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def fate(project, check):
    return [name for name, findings in last_two(project.out) for finding in findings if finding.check == check]


@pytest.mark.parametrize(
    ("rate", "expected"), [("0.01", "fixed"), ("0.001", "remaining"), ("schedule(epoch)", "unchecked")]
)
def test_a_setting_is_fixed_only_if_it_now_matches(project, rate, expected):
    project.audit()
    project.set_rate(rate)
    project.audit()
    assert fate(project, "code") == [expected]


@pytest.mark.parametrize("again", [{"ignore": [{"check": "code"}]}, {"subfolder": "tools"}, {"checks": ["writing"]}])
def test_a_finding_that_is_out_of_sight_is_not_fixed(project, again):
    project.audit()
    (project.code / "tools").mkdir()
    (project.code / "tools/train.py").write_text((project.code / "train.py").read_text().replace("0.1", "0.01"))
    (project.code / "train.py").write_text((project.code / "train.py").read_text() + "# later\n")
    project.audit(**again)
    assert fate(project, "code") == ["unchecked"]


@pytest.mark.parametrize(
    ("old", "model", "expected"),
    [(THEOREM, "silent", "fixed"), (THEOREM, None, "unchecked"), ("harbour", "silent", "unchecked")],
)
def test_a_models_finding_is_fixed_if_the_words_changed_and_a_model_read_them(project, old, model, expected):
    project.audit("finds")
    project.edit(old, "Some tides are high.")
    project.audit(model)
    assert fate(project, "theory") == [expected]


def test_a_reruns_error_is_fixed_only_by_a_run_that_passes(project):
    project.audit("finds")
    project.decide()
    project.run()
    (project.code / "NOTES.md").write_text("One more line.\n")
    project.audit("finds")
    assert fate(project, "reproduction") == ["unchecked"]
    project.decide()
    project.run("test accuracy: 91.5")
    assert fate(project, "reproduction") == ["fixed"]


def test_diff_and_the_reports_say_what_was_fixed_past_an_audit_that_waited(project):
    project.audit()
    with pytest.raises(InputError, match="only one audit"):
        last_two(project.out)
    project.edit("recieve", "receive")
    project.audit("pending")
    project.audit("silent")
    assert [item["subject"] for item in json.loads(cli("diff", project.out, "--format", "json").stdout)["fixed"]] == [
        "recieve"
    ]
    for name in ("report.md", "report.html"):
        assert "Since the audit before: 1 fixed, 0 new." in (project.out / name).read_text()


@pytest.mark.parametrize("name", ["", "audit.json"])
def test_two_papers_are_not_compared(project, tmp_path, name):
    project.audit()
    first, project.out = project.out, tmp_path / "other"
    project.paper.write_text("# Sorting socks by hand\n\n## Approach\n\nSocks are paired by colour and by length.\n")
    project.audit()
    with pytest.raises(InputError, match="different papers"):
        between(first / name, project.out / name)
