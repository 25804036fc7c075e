"""The index and the desk, in Chromium."""

import re
import threading
from contextlib import closing, contextmanager

import pandas as pd
import pytest
from browser import chromium
from builders import DATA
from conferences import MISSPELT, run_here, write_paper, writing_config
from playwright.sync_api import expect

from paperaudit.modules.conference.desk import Desk
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.page import index_page
from paperaudit.modules.conference.records import Outcome, Row
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.core.records.evidence import RegionEvidence
from paperaudit.modules.pipeline.record.folder import publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import check
from paperaudit.modules.results.report.loopback import Loopback
from paperaudit.modules.results.store.folder import load_audit

MARKUP = "</script><b>Bold</b> & Größe"
WRONG_P = "The effect was significant, t(28) = 0.5, p < .001."
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


@pytest.fixture
def out(tmp_path):
    write_paper(tmp_path / "papers", "two words", MISSPELT)
    write_paper(tmp_path / "papers", "z", "It is hard to seperate them.", WRONG_P)
    run_here(tmp_path / "papers", tmp_path / "out", writing_config(checks=["writing", "statistics", "code"]))
    return tmp_path / "out"


@contextmanager
def desk_at(out):
    with closing(Desk(Layout(out))) as desk:
        threading.Thread(target=(server := Loopback(0, desk.answer)).serve).start()
        try:
            yield server.url
        finally:
            server.stop()


def listed(page):
    return page.locator("#rows td:first-child").all_inner_texts()


def sit_down(page, address, name):
    page.goto(address)
    expect(page.locator("#findings li")).to_have_count(3)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("Type your name")
    page.keyboard.type(f"{name}\n")


def test_5000_papers_are_sorted_and_filtered_a_page_at_a_time(page, tmp_path):
    rows = [
        Row(paper_id=f"p{n}", title=f"Study {n}", state="audited", reason=None, results=n // 4_000 * n)
        for n in range(4_999)
    ]
    rows.append(Row(paper_id="odd", title=MARKUP, state="failed", reason="not a PDF"))
    (tmp_path / "index.html").write_text(index_page(Results(rows), "papers.csv"), encoding="utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    assert listed(page)[:2] == ["p4998", "p4997"]
    page.click("#columns [name=id]")
    assert listed(page) == ["odd", *(f"p{n}" for n in range(99))]
    page.click("#next")
    assert page.inner_text("#count") == "101–200 of 5000"
    page.click("#views [name='with findings on results']")
    assert page.inner_text("#count") == "1–100 of 999"
    page.click("#views [name=papers]")
    page.fill("#search", "GROßE")
    assert listed(page) == ["odd"]
    assert page.inner_text("td.title").splitlines() == [f"failed {MARKUP}", "not a PDF"]


def test_a_row_leads_to_its_report_and_both_ways_back_keep_the_filter(page, out):
    page.goto((out / "index.html").as_uri())
    page.fill("#search", "two")
    for back in (page.go_back, page.get_by_role("link", name="Conference").click):
        page.click("td.title a")
        page.wait_for_url("**/report.html#*")
        assert "recieve" in page.inner_text("body")
        back()
        expect(page.locator("#rows td:first-child")).to_have_text(["two words"])
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("figure", has_text="each check ran").locator("dt:text-is('code') + dd + dd")).to_have_text(
        "0 of 2"
    )


def test_a_finding_about_the_layout_shows_its_part_of_the_page(page, tmp_path):
    bundle = check(Request(paper=str(DATA / "sample/paper.pdf"), config=writing_config()))
    region = {"evidence": (RegionEvidence(page=1, bbox=(100, 200, 300, 260)),)}
    audit = bundle.audit.model_copy(update={"findings": (bundle.audit.findings[0].model_copy(update=region),)})
    publish(bundle.model_copy(update={"audit": audit}), (layout := Layout(tmp_path)).audit("moons"))
    layout.record(Outcome(id="moons", run="1", state="audited", saved=True))
    with desk_at(tmp_path) as address:
        page.goto(address)
        expect(page.locator(".region image")).to_have_attribute("href", re.compile("^data:image/"))
        expect(page.locator(".region rect")).to_have_attribute("height", "60")


def test_two_people_decide_from_the_keyboard_and_every_view_follows(page, out):
    with desk_at(out) as address, page.context.browser.new_page() as other:
        other.route("**/states", lambda request: request.abort())  # so that it is out of date
        sit_down(page, address, "Ada")
        sit_down(other, address, "Bo")
        expect(page.locator("#evidence")).to_contain_text(WRONG_P)  # by impact, and not by paper
        page.keyboard.type("nWe asked a statistician")
        page.keyboard.press("Escape")
        page.keyboard.press("a")
        expect(page.locator("#findings .mark").first).to_have_text("accepted by Ada")
        other.keyboard.press("r")
        expect(other.get_by_role("alert")).to_contain_text("just accepted by Ada")
        other.keyboard.type("jr")
        expect(page.locator("#findings .mark")).to_have_text(["accepted by Ada", "rejected by Bo", ""])
        page.select_option("[name=decision]", "accept")
        expect(page.locator("#findings li")).to_have_count(1)
        page.keyboard.press("o")
        page.get_by_role("link", name="Conference").click()
        page.reload()
        expect(page.locator("#note")).to_have_value("We asked a statistician")
        page.get_by_role("link", name="Overview").click()
        expect(page.locator("#acceptance .check td:last-child")).to_have_text(["100%", "0%"])
    assert pd.read_parquet(out / "papers.parquet")[["accepted", "undecided"]].sum().tolist() == [1, 1]
    assert sorted(pd.read_parquet(out / "findings.parquet").decision.dropna()) == ["accept", "reject"]
    assert load_audit(out / "papers/two words").findings[0].decision.by == "Bo"
