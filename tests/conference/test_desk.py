import json
import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from commands import run
from conferences import CLEAN, MISSPELT, decide_all, run_here, write_paper

from paperaudit.modules.conference import catalogue, desk
from paperaudit.modules.conference.desk import Desk
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.views import draw_conference
from paperaudit.modules.results.store.folder import load_audit

RELEASED = Path(__file__).parents[1] / "results/store/released/0.1.0"


@pytest.fixture
def layout(tmp_path):
    for name in "abc":
        write_paper(tmp_path / "papers", name, MISSPELT)
    run_here(tmp_path / "papers", tmp_path / "out")
    return Layout(tmp_path / "out")


@pytest.fixture
def post(layout, monkeypatch):
    monkeypatch.setattr(desk.Drawer, "ask", lambda _: None)

    def send(action, **fields):
        status, _, body = opened.answer(action, json.dumps(fields).encode())
        return json.loads(body) if status == 200 else f"{status}: {body.decode()}"

    with closing(Desk(layout)) as opened:
        yield send


def test_deciding_does_not_make_the_next_page_skip_a_finding(post, monkeypatch):
    monkeypatch.setattr(catalogue, "PAGE", 1)
    (first,) = post("queue", decision="undecided")["findings"]
    post("decide", paper="a", id=first["id"], shown=first["shown"], by="Ada", verdict="accept")
    assert post("queue", decision="undecided")["total"] == 2
    assert [item["paper"] for item in post("queue", decision="undecided", after=first["place"])["findings"]] == ["b"]


def test_the_search_takes_its_words_as_text(post):
    assert [post("queue", text=text)["total"] for text in ("RECIÉVE study", "%", "' OR 1 --")] == [3, 0, 0]


def test_a_decision_needs_a_name_a_listed_paper_and_the_values_that_were_shown(post, layout):
    card = post("queue")["findings"][0]
    fields = {"paper": "a", "id": card["id"], "shown": card["shown"], "by": "Ada", "verdict": "accept"}
    for wrong in ({"by": " "}, {"paper": "../papers/a"}, {"shown": "an earlier draft's"}):
        assert post("decide", **fields | wrong).startswith("400")
    assert not list(layout.out.rglob("decisions.json"))
    assert [post(name)[:3] for name in ("approve", "papers/a/approve", "papers/../decide")] == ["404"] * 3


def test_decisions_that_a_killed_desk_left_reach_every_view(layout):
    decide_all(layout.audit("a"), "reject")
    assert draw_conference(layout).rows[0].errors == 0
    assert load_audit(layout.audit("a")).findings[0].decision.verdict == "reject"


def test_an_accepted_finding_counts_for_its_rule_after_it_is_fixed(layout, tmp_path):
    decide_all(layout.audit("a"), "accept")
    decide_all(layout.audit("b"), "reject")
    write_paper(tmp_path / "papers", "a", CLEAN)
    check, rule = run_here(tmp_path / "papers", layout.out)[1].acceptance()
    assert (check.check, rule.rule, rule.share, rule.counts["standing"]) == ("writing", "misspelling", 0.5, 1)


def test_a_conference_of_the_first_release_opens_whole_and_follows_a_command(tmp_path):
    layout = Layout(tmp_path)
    shutil.copytree(RELEASED, layout.audit("moons"))
    before = load_audit(RELEASED)
    (layout.state / "outcomes").mkdir(parents=True)
    for name in ("moons", "withdrawn"):
        outcome = {"version": 1, "id": name, "run": "1", "state": "audited", "saved": True, "seen": [], "new": []}
        (layout.state / f"outcomes/{name}.json").write_text(json.dumps(outcome))
    (layout.state / "gates.json").write_text('{"version": 1, "opened": [["moons", "e41f4e2"]]}')
    pd.DataFrame({"paper_id": ["moons"], "title": ["Moons"]}).to_parquet(tmp_path / "papers.parquet")
    assert run("plan", layout.audit("moons")).returncode == 0
    (row,) = pd.read_parquet(tmp_path / "papers.parquet").to_dict("records")
    assert (row["title"], "differs" in row["verdicts"]) == ("Moons", True)
    findings = pd.read_parquet(tmp_path / "findings.parquet")
    assert sorted(findings.id) == sorted(finding.id for finding in before.findings)
    assert findings.decision.count() == sum(finding.decision is not None for finding in before.findings) > 0
