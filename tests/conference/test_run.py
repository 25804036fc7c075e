import os

import pandas as pd
import pytest
from chat import ChatServer
from conferences import CLEAN, MISSPELT, run_here, write_paper, writing_config

from paperaudit.modules.conference import run as runs
from paperaudit.modules.conference.records import Outcome
from paperaudit.modules.conference.run import open_run
from paperaudit.modules.conference.summary import summary_lines
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.results.store.folder import load_audit
from paperaudit.modules.services.lm import caller


@pytest.fixture
def papers(tmp_path):
    write_paper(tmp_path / "papers", "a", MISSPELT)
    write_paper(tmp_path / "papers" / "b", "paper", CLEAN)
    (tmp_path / "papers/b/code").mkdir()
    (tmp_path / "papers/b/code/train.py").write_text("epochs = 2\n")
    return tmp_path / "papers"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_each_table_is_one_pandas_call(papers, out):
    run_here(papers, out)
    table = pd.read_parquet(out / "papers.parquet")
    assert table[["paper_id", "state", "errors", "has_code"]].to_numpy().tolist() == [
        ["a", "audited", 1, False],
        ["b", "audited", 0, True],
    ]
    assert all((out / report).exists() for report in table.report)
    assert pd.read_parquet(out / "findings.parquet")[["paper_id", "rule"]].to_numpy().tolist() == [["a", "misspelling"]]
    assert {"paper_id", "schema_version", "match"} <= set(pd.read_parquet(out / "claims.parquet"))


def test_a_rerun_audits_only_what_changed(papers, out, monkeypatch):
    assert run_here(papers, out)[0] == ["a", "b"]
    os.utime(papers / "a.md")
    assert run_here(papers, out, writing_config(conference={"workers": 1}, model={"max_tokens": 9}))[0] == []
    (papers / "b/code/train.py").write_text("epochs = 3\n")
    assert run_here(papers, out)[0] == ["b"]
    (out / "papers/a/audit.json").unlink()
    assert run_here(papers, out)[0] == ["a"]
    monkeypatch.setattr(runs, "release_key", lambda: "the next release")
    assert run_here(papers, out)[0] == ["a", "b"]
    assert run_here(papers, out, writing_config(checks=["statistics"]))[0] == ["a", "b"]


def test_a_supplement_is_audited_with_its_paper_and_watched_for_changes(papers, out):
    write_paper(papers / "b", "supplement", "Nothing is wrong here.")
    run_here(papers, out)
    write_paper(papers / "b", "supplement", "It is hard to seperate them.")
    due, results = run_here(papers, out)
    assert (due, results.rows[1].errors) == (["b"], 1)


def test_one_rate_limit_covers_all_papers(papers, out, monkeypatch):
    turns = []
    monkeypatch.setattr(caller, "wait_turn", lambda *turn: turns.append(turn))
    with ChatServer() as server:
        model = {"name": "openai/x", "api_base": server.url, "requests_per_minute": 30}
        run_here(papers, out, writing_config(model=model))
    assert len(turns) == len(server.bodies) == 2
    ((folder, _, seconds),) = set(turns)
    assert folder.is_relative_to(out)
    assert seconds == 2


def test_a_rerun_shows_new_and_resolved_findings(papers, out):
    assert summary_lines(run_here(papers, out)[1])[1] == "1 error and 0 warnings."
    write_paper(papers, "a", CLEAN, "It is hard to seperate them.")
    lines = summary_lines(run_here(papers, out)[1])
    assert lines[:2] == ["2 papers: 1 audited, 1 unchanged.", "1 error and 0 warnings; this run: 1 new, 1 resolved."]
    assert lines[2] == "They bear on: presentation 1. Undecided: 1."
    assert lines[-2].startswith("New: a: ") and "seperate" in lines[-2]
    assert lines[-1].startswith("Resolved: a: ") and "recieve" in lines[-1]


def test_a_check_that_did_not_run_resolves_nothing(papers, out):
    run_here(papers, out)
    write_paper(papers, "a", MISSPELT, "We then sort it.")
    results = run_here(papers, out, writing_config(checks=["statistics"]))[1]
    assert results.rows[0].resolved == ()
    assert summary_lines(results)[-1].startswith("Gone, but not checked again: a: ")


def test_a_missing_repository_fails_its_paper_until_it_is_there(papers, out):
    manifest = papers / "papers.csv"
    manifest.write_text("id,paper,code\na,a.md,later\n")
    (row,) = run_here(manifest, out)[1].rows
    assert (row.state, row.errors) == ("failed", 1)
    assert "later" in row.reason
    assert run_here(manifest, out)[0] == ["a"]
    (papers / "b/code").rename(papers / "later")
    assert run_here(manifest, out)[1].rows[0].state == "audited"


def test_a_damaged_view_or_catalogue_is_drawn_again_from_the_facts(papers, out):
    run_here(papers, out)
    (out / "papers/a/audit.json").write_text("{")
    assert run_here(papers, out)[1].rows[0].errors == len(load_audit(out / "papers/a").findings) == 1
    next(out.glob(".conference/catalogue-*")).write_text("no database" * 100)
    with pytest.raises(OSError, match="will be made again"):
        run_here(papers, out)
    assert run_here(papers, out)[1].rows[0].errors == 1


def test_a_damaged_record_is_listed_and_made_again(papers, out):
    run_here(papers, out)
    next(out.glob("papers/a/record/inputs/*")).unlink()
    (out / "papers/a/notes.txt").touch()
    assert "missing or damaged" in run_here(papers, out)[1].rows[0].reason
    due, results = run_here(papers, out)
    assert (due, results.rows[0].errors) == (["a"], 1)


def test_a_second_run_on_the_folder_is_refused(papers, out):
    with open_run(str(papers), out, writing_config()), pytest.raises(InputError, match="in use by another run"):
        run_here(papers, out)
    assert run_here(papers, out)[0] == ["a", "b"]


def test_a_mistyped_source_creates_no_folder(tmp_path, out):
    with pytest.raises(InputError, match="No such file"):
        run_here(tmp_path / "papres.csv", out)
    assert not out.exists()


def test_a_refusal_that_two_papers_share_ends_the_run(papers, out):
    with open_run(str(papers), out, writing_config()) as run:
        refused = Outcome(id="a", run=run.job.run, state="failed", reason="The key is wrong.", config_fault=True)
        run.report(refused)
        with pytest.raises(InputError, match="The key is wrong"):
            run.report(refused)
