import pytest
from browser import chromium
from conferences import MISSPELT, run_here, write_paper

from paperaudit.modules.conference.page import index_page
from paperaudit.modules.conference.records import Row
from paperaudit.modules.conference.tally import Results

MARKUP = "</script><b>Bold</b> & Größe"


@pytest.fixture(scope="module")
def page():
    with chromium() as opened:
        yield opened


def listed(page):
    return page.locator("#rows td:first-child").all_inner_texts()


def test_5000_papers_are_sorted_and_filtered_a_page_at_a_time(page, tmp_path):
    rows = [
        Row(paper_id=f"p{n}", title=f"Study {n}", state="audited", reason=None, unchanged=False, errors=n // 4_000 * n)
        for n in range(4_999)
    ]
    rows.append(Row(paper_id="odd", title=MARKUP, state="failed", reason="not a PDF", unchanged=False))
    (tmp_path / "index.html").write_text(index_page(Results(rows), "papers.csv"), encoding="utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    assert listed(page) == ["odd", *(f"p{n}" for n in range(99))]
    page.click("#next")
    assert page.inner_text("#count") == "101–200 of 5000"
    page.click("#columns [name=errors]")
    assert listed(page)[:2] == ["p4998", "p4997"]
    page.click("#views [name='with errors']")
    assert page.inner_text("#count") == "1–100 of 999"
    page.click("#views [name=papers]")
    page.fill("#search", "GROßE")
    assert listed(page) == ["odd"]
    assert page.inner_text("td.title").splitlines() == [MARKUP, "not a PDF"]


def test_a_row_leads_to_its_report(page, tmp_path):
    write_paper(tmp_path / "papers", "two words", MISSPELT)
    run_here(tmp_path / "papers", tmp_path / "out")
    page.goto((tmp_path / "out/index.html").as_uri())
    assert page.locator("figure", has_text="Findings by check").locator(".bar").get_attribute("title") == "1 error"
    page.click("td.title a")
    page.wait_for_url("**/report.html#*")
    assert "recieve" in page.inner_text("body")
