import os
import re
import time

from chat import waiting_requests
from conferences import MISSPELT, run_here, write_paper, writing_config

from paperaudit.modules.conference import crew as crews
from paperaudit.modules.conference.crew import Crew
from paperaudit.modules.conference.pricing import price
from paperaudit.modules.conference.run import open_run


def test_a_broken_paper_and_a_crash_cost_those_papers_only(tmp_path, monkeypatch):
    papers = tmp_path / "papers"
    for name in ("crash", "good"):
        write_paper(papers, name, MISSPELT)
    (papers / "broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    call = crews.Child.call
    monkeypatch.setattr(
        crews.Child,
        "call",
        lambda child, work, job, entry: (
            call(child, os._exit, 9) if entry.id == "crash" else call(child, work, job, entry)
        ),
    )
    with open_run(str(papers), tmp_path / "out", writing_config(conference={"workers": 1})) as run:
        crew = Crew(run.job)
        crew.each(run.due, crew.audit)
        broken, crash, good = run.finish().rows
    assert (broken.state, broken.errors) == ("failed", None)
    assert "broken.pdf" in broken.reason
    assert "crashed (exit code 9)" in crash.reason
    assert (good.state, good.errors) == ("audited", 1)


def test_a_paper_that_hangs_is_stopped_and_listed(tmp_path, monkeypatch):
    write_paper(tmp_path / "papers", "a", MISSPELT)
    call = crews.Child.call
    monkeypatch.setattr(crews.Child, "call", lambda child, *_: call(child, time.sleep, 3600))
    with open_run(str(tmp_path / "papers"), tmp_path / "out", writing_config(conference={"paper_seconds": 1})) as run:
        crew = Crew(run.job)
        crew.each(run.due, crew.audit)
        (row,) = run.finish().rows
    assert row.state == "failed"
    assert "conference.paper_seconds" in row.reason


def test_one_budget_covers_all_papers_in_all_processes(tmp_path):
    for name in "abcd":
        write_paper(tmp_path / "papers", name, MISSPELT)
    model = {"name": "openai/any", "batch": tmp_path / "batch", "max_tokens": 1}
    refused = run_here(tmp_path / "papers", tmp_path / "out", writing_config(model=model))[1].rows[0].reason
    one = int(re.search(r"may need ([\d,]+)", refused)[1].replace(",", ""))
    config = writing_config(model=model | {"max_tokens": one * 5 // 2}, conference={"workers": 2})
    with open_run(str(tmp_path / "papers"), tmp_path / "out", config) as run:
        crew = Crew(run.job)
        crew.each(run.due, crew.audit)
        rows = run.finish().having("pending")
    assert len(waiting_requests(tmp_path / "batch")) == 2
    assert sorted("budget" in row.reason for row in rows) == [False, False, True, True]


def test_a_dry_run_prices_each_paper_and_stores_no_audit(tmp_path):
    write_paper(tmp_path / "papers", "a", MISSPELT)
    (tmp_path / "papers/broken.pdf").touch()
    model = {"name": "openai/any", "input_price": 1, "output_price": 2}
    with open_run(str(tmp_path / "papers"), tmp_path / "out", writing_config(model=model)) as run:
        prices = price(run.job, run.due, run.bring, lambda _: None)
    usage = prices.papers["a"]
    assert round(usage.cost * 1e6) == usage.input_tokens + 2 * usage.output_tokens > 0
    assert list(prices.unread) == ["broken"]
    assert not (tmp_path / "out/papers").exists()
