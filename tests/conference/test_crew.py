import os

from conferences import MISSPELT, write_paper, writing_config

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


def test_a_dry_run_prices_each_paper_and_stores_no_audit(tmp_path):
    write_paper(tmp_path / "papers", "a", MISSPELT)
    (tmp_path / "papers/broken.pdf").touch()
    model = {"name": "openai/any", "input_price": 1, "output_price": 2}
    with open_run(str(tmp_path / "papers"), tmp_path / "out", writing_config(model=model)) as run:
        prices = price(run.job, run.due, lambda _: None)
    usage = prices.papers["a"]
    assert round(usage.cost * 1e6) == usage.input_tokens + 2 * usage.output_tokens > 0
    assert list(prices.unread) == ["broken"]
    assert not (tmp_path / "out/papers").exists()
