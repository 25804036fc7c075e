import pytest
from conferences import CLEAN, run_here, write_paper
from files import commit_files, served

from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.results.store.folder import load_audit


def audited(folder, code, revision="", sentence=CLEAN):
    write_paper(folder, "a", sentence)
    (folder / "papers.csv").write_text(f"id,paper,code,revision\na,a.md,{code},{revision}\n")
    due, results = run_here(folder / "papers.csv", folder / "out", load_config(overrides={"checks": ["code"]}))
    return due, results.rows[0], load_audit(folder / "out/papers/a")


@pytest.mark.parametrize(("status", "state", "rules"), [(404, "audited", ["dead-link"]), (503, "failed", [])])
def test_a_dead_link_is_a_finding_and_an_outage_is_not(tmp_path, status, state, rules):
    with served(tmp_path) as address:
        _, row, audit = audited(tmp_path, f"{address}/status/{status}/project.git")
    assert (row.state, [finding.rule for finding in audit.findings]) == (state, rules)


def test_a_repository_without_code_is_a_finding(tmp_path):
    commit_files(tmp_path / "project", {"README.md": "Coming soon.\n"})
    _, row, audit = audited(tmp_path, (tmp_path / "project").as_uri())
    assert (row.state, [finding.rule for finding in audit.findings]) == ("audited", ["empty-repository"])


def test_a_repository_that_points_to_its_code_elsewhere_accuses_nobody(tmp_path):
    commit_files(tmp_path / "project", {"README.md": "It is now part of https://github.com/ada/moons.\n"})
    _, row, audit = audited(tmp_path, (tmp_path / "project").as_uri())
    assert (row.state, audit.findings) == ("audited", ())
    assert audit.checks[0].reason.endswith("points to https://github.com/ada/moons.")


def test_the_commit_is_recorded_and_a_new_one_is_audited(tmp_path):
    url = (tmp_path / "project").as_uri()
    first = commit_files(tmp_path / "project", {"train.py": "epochs = 2\n"})
    assert audited(tmp_path, url)[1].commit == first
    assert audited(tmp_path, url)[0] == []
    second = commit_files(tmp_path / "project", {"train.py": "epochs = 3\n"})
    assert audited(tmp_path, url)[1].commit == second


def test_a_wrong_revision_in_the_manifest_accuses_nobody(tmp_path):
    commit_files(tmp_path / "project", {"train.py": "epochs = 2\n"})
    _, row, audit = audited(tmp_path, (tmp_path / "project").as_uri(), "v9")
    assert (row.state, audit.findings) == ("failed", ())
    assert "v9" in row.reason


def test_the_papers_own_link_is_named_and_not_fetched_offline(tmp_path):
    _, row, audit = audited(tmp_path, "", sentence="Our code is available at https://github.com/example/moons.")
    assert (row.state, row.has_code) == ("audited", False)
    assert "https://github.com/example/moons. It is fetched only with --online" in audit.checks[0].reason
