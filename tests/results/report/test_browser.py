import json
import shutil
import subprocess
import threading
from contextlib import contextmanager

import httpx
import pytest
from audits import stored_bundle, stored_finding
from browser import chromium
from builders import DATA
from playwright.sync_api import expect

import paperaudit
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence, UrlEvidence
from paperaudit.modules.core.records.finding import Turn
from paperaudit.modules.core.records.plan import PlanEntry
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.record.folder import current, draw, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.fixes.patches import patch_for
from paperaudit.modules.results.report.loopback import Loopback
from paperaudit.modules.results.report.viewer import Viewer

SAMPLE = DATA / "sample"


@pytest.fixture(scope="module")
def tab():
    with chromium() as page:
        yield page


@pytest.fixture
def page(tab):
    errors = []
    page = tab.context.browser.new_page(viewport={"width": 1500, "height": 900})
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


def published(folder, paper="paper.pdf", **config):
    request = Request(paper=str(SAMPLE / paper), code=str(SAMPLE / "code"), config=load_config(overrides=config))
    return publish(run.check(request), folder).audit


def about(audit, words):
    return next(finding for finding in audit.findings if words in finding.observation.lower())


@contextmanager
def viewing(folder, contest=None):
    viewer = Viewer(folder, current, draw, contest, patch=patch_for)
    server = Loopback(0, viewer.answer)
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield server.url
    finally:
        server.stop()
        thread.join()
        viewer.close()


def test_no_checks_name_breaks_across_lines(page, tmp_path):
    published(tmp_path)
    page.set_viewport_size({"width": 600, "height": 900})
    page.goto((tmp_path / "report.html").as_uri())
    lines = "cell => { const text = new Range(); text.selectNodeContents(cell); return text.getClientRects().length }"
    assert page.get_by_role("cell", name="reproduction", exact=True).evaluate(lines) == 1


@pytest.mark.parametrize("paper", ["paper.pdf", "latex/paper.tex"])
def test_a_click_in_any_panel_moves_the_others(page, tmp_path, paper):
    audit = published(tmp_path, paper)
    rate, epochs = about(audit, "learning rate"), about(audit, "epochs")
    requests = []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#summary")).to_contain_text("What was and was not checked")

    page.click(f".top > a[href='#f-{rate.id}']:not(.badge)")
    expect(page.locator("#paper .current").first).to_be_in_viewport()
    expect(page.locator("#code .current:not(.context)").first).to_contain_text("0.1")

    page.locator(f"#code [data-marks*='{epochs.id}']:not(.context)").first.click()
    expect(page.locator(".finding.current")).to_have_attribute("data-id", epochs.id)
    expect(page.locator("#paper .current").first).to_be_in_viewport()

    light = page.locator(f"#paper [data-marks*='{rate.id}']").first
    light.scroll_into_view_if_needed()
    (light.locator("rect").first if paper.endswith("pdf") else light).click(force=True)
    expect(page.locator(".finding.current")).to_have_attribute("data-id", rate.id)
    assert page.url.endswith(f"#f-{rate.id}")
    assert set(requests) <= {"file", "blob", "data"}


def test_pages_are_drawn_and_their_text_can_be_selected(page, tmp_path):
    published(tmp_path)
    page.goto((tmp_path / "report.html").as_uri() + "#findings")
    page.locator("#page-1").scroll_into_view_if_needed()
    expect(page.locator("#page-1 img")).not_to_have_js_property("naturalWidth", 0)
    page.locator("#page-1 .words text", has_text="Abstract").dblclick()
    assert page.evaluate("getSelection().toString()").strip() == "Abstract"


def test_filters_search_keys_and_links(page, tmp_path):
    audit = published(tmp_path)
    listed, chosen = page.locator(".finding:visible"), page.locator(".finding.current")
    page.goto((tmp_path / "report.html").as_uri() + f"#f-{audit.findings[1].id}")
    for key, index in (("j", 2), ("k", 1), ("k", 0), ("k", 0)):
        page.keyboard.press(key)
        expect(chosen).to_have_attribute("data-id", audit.findings[index].id)
    for name, value, kept in (
        ("check", "writing", lambda finding: finding.check == "writing"),
        ("level", "level 2", lambda finding: finding.check == "code"),
        ("type", "conflict", lambda finding: finding.type == "conflict"),
        ("severity", "error", lambda finding: finding.severity == "error"),
    ):
        page.select_option(f"[name={name}]", value)
        expect(listed).to_have_count(sum(map(kept, audit.findings)))
        page.select_option(f"[name={name}]", "")
    page.locator("#shown").click()
    page.keyboard.press("/")
    page.keyboard.type("SEPERATE")
    expect(listed).to_have_count(1)
    expect(page.locator("#paper .pin:visible")).to_have_count(1)


def test_a_narrow_screen_shows_one_panel_at_a_time(page, tmp_path):
    finding = about(published(tmp_path), "learning rate")
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto((tmp_path / "report.html").as_uri() + f"#f-{finding.id}")
    expect(page.locator(".panel:visible")).to_have_id("list")
    page.click("[data-tab=paper]")
    expect(page.locator("#paper .current").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_markup_stays_text(page, tmp_path):
    markup = "</script></textarea>\"'><img src=x onerror=alert(1)><b id=injected>{{7*7}}"
    evidence = (
        PaperEvidence(page=1, quote=markup),
        CodeEvidence(path=markup, line=1, end_line=1, quote=markup),
        UrlEvidence(url="javascript:alert(1)"),
    )
    texts = {"observation": f"{markup} `{markup}` x^({markup})", "suggestion": markup, "evidence": evidence}
    bundle = stored_bundle(
        sentence=markup, findings=(stored_finding(**texts, trace=(Turn(speaker=markup, text=markup),)),)
    )
    titled = bundle.audit.model_copy(update={"paper": bundle.audit.paper.model_copy(update={"title": markup})})
    publish(bundle.model_copy(update={"audit": titled}), tmp_path)
    page.goto((tmp_path / "report.html").as_uri() + "#findings")
    for place in ("h1", "#paper mark", ".why", "blockquote"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(page.locator("#injected, img, [href^=javascript]")).to_have_count(0)


def test_decisions_are_saved_and_survive_a_rerun(page, tmp_path):
    first, second = published(tmp_path).findings[:2]
    with viewing(tmp_path) as url:
        page.goto(f"{url}#f-{first.id}")
        page.fill(".current textarea", "Meant <b>so</b>")
        page.click(".current [data-verdict=reject]")
        expect(page.locator(".finding.current")).to_have_attribute("data-decision", "reject")
        page.keyboard.press("j")
        page.keyboard.press("a")
        expect(page.locator(".finding.current")).to_have_attribute("data-decision", "accept")
        page.reload()
        expect(page.locator(f"[data-id='{first.id}'] textarea")).to_have_value("Meant <b>so</b>")
    assert json.loads((tmp_path / "audit.json").read_text())["findings"][0]["decision"]["verdict"] == "reject"
    decided = {item.id: item.decision.verdict for item in published(tmp_path).findings if item.decision}
    assert decided == {first.id: "reject", second.id: "accept"}


def test_counts_follow_decisions(page, tmp_path):
    findings = [stored_finding(id=f"f{n}", rule=f"r{n}", observation=f"Fault {n}.", impact="results") for n in range(6)]
    publish(stored_bundle(findings=tuple(findings)), tmp_path)
    with viewing(tmp_path) as url:
        page.goto(url)
        page.click("[data-only=results]")
        page.click(".current [data-verdict=reject]")
        expect(page.locator("#to-findings")).to_have_text("Findings (5)")
        page.click("#to-summary")
        expect(page.locator("#total")).to_contain_text("5 errors (1 rejected)")
        expect(page.locator("[data-only=results] b")).to_have_text("5")
        expect(page.locator(".top:visible")).to_contain_text([f"Fault {n}." for n in range(1, 6)])


def test_search_matches_words_and_notes_but_no_labels(page, tmp_path):
    publish(stored_bundle(findings=(stored_finding(observation="A separate f(x) differs."),)), tmp_path)
    with viewing(tmp_path) as url:
        page.goto(f"{url}#findings")
        page.fill("textarea", "Ask Ömer")
        expect(page.locator(".decide output")).to_have_text("Saved")
        for words, count in (("reject", 0), ("ömer sep", 1), ("rate", 0), ("f(x", 1), ("how", 0), ("train.py", 1)):
            page.fill("#search", words)
            expect(page.locator(".finding:visible")).to_have_count(count)


def test_links_to_what_is_gone_slight_or_contested(page, tmp_path):
    turns = Turn(speaker="objection", text="A script sets it."), Turn(speaker="arbiter", text="It stands. None does.")
    slight = stored_finding(id="s1", suggestion="Say so.")
    publish(stored_bundle(findings=(stored_finding(trace=turns),), appendix=(slight,)), tmp_path)
    address = (tmp_path / "report.html").as_uri()
    page.goto(f"{address}#f-old")
    expect(page.get_by_role("alert")).to_contain_text("old is not in this report")
    expect(page.locator(".finding.current")).to_have_count(0)
    page.goto(f"{address}#f-s1")
    expect(page.get_by_text("Say so.")).to_be_visible()
    page.goto(f"{address}#f-f1")
    expect(page.get_by_text("It stands. None does.")).to_be_visible()
    expect(page.locator("#gone")).to_be_hidden()


def test_a_defence_and_a_recipes_patch_are_in_plain_sight(page, tmp_path):
    turns = Turn(speaker="defence", text="A script sets it."), Turn(speaker="adjudicator", text="None is run.")
    entry = PlanEntry(id="e1", title="Run", patch="--- a/run.py\n+++ b/run.py\n@@ -1 +1 @@\n-xrange\n+range\n")
    publish(stored_bundle(findings=(stored_finding(trace=turns),), plan=(entry,)), tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_text("The patch touches run.py")).to_be_visible()
    expect(page.locator(".diff ins")).to_have_text("+range")
    page.click("#to-findings")
    expect(page.get_by_text("A script sets it.")).to_be_visible()


def test_the_dark_theme_leaves_a_pdfs_pages_light(page, tmp_path):
    published(tmp_path)
    page.emulate_media(color_scheme="dark")
    page.goto((tmp_path / "report.html").as_uri() + "#findings")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 30)")
    expect(page.locator("#page-1")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_author_picks_a_side_and_gets_its_patch(page, tmp_path):
    study, out = shutil.copytree(SAMPLE, tmp_path / "study"), tmp_path / "out"
    request = Request(paper=str(study / "latex/paper.tex"), code=str(study / "code"), config=load_config())
    finding = about(publish(run.check(request), out).audit, "learning rate")
    with viewing(out) as url:
        page.goto(f"{url}#f-{finding.id}")
        for side, file, words in (("code", "train.py", "RATE = 0.01"), ("paper", "paper.tex", "rate of 0.1 ")):
            page.locator(".current [data-edit]", has_text=f"Change the {side}").click()
            expect(page.locator(".current .patch")).to_contain_text(f"+++ b/{file}")
            with page.expect_download() as download:
                page.click(".current .patch a")
            folder = page.inner_text(".current .folder")
            assert words not in (study / folder / file).read_text()
            subprocess.run(["git", "apply", download.value.path()], cwd=folder, check=True)
            assert words in (study / folder / file).read_text()
        again = httpx.post(f"{url}patch", json={"id": finding.id, "edit": 0}, trust_env=False)
        assert again.text.startswith("No patch: the file has changed")
    shared = Viewer(out, current, draw, extras=["name"])
    assert shared.answer("patch", json.dumps({"id": finding.id}).encode())[0] == 404


def test_a_text_paper_has_paragraphs_lists_and_tables(page, tmp_path):
    (tmp_path / "paper.tex").write_text(
        r"""\documentclass{article}\begin{document}
        We fit trees. We set n\_estimators and $\beta_1$.
        \begin{enumerate}\item Dry them. Wait a day. \item Weigh them.\end{enumerate}
        Then we stop.
        \begin{tabular}{lll} Model & \multicolumn{2}{c}{Error} \\ \hline Tree & 1.5 & 2.5 \end{tabular}
        \end{document}"""
    )
    publish(run.check(Request(paper=str(tmp_path / "paper.tex"), config=load_config())), tmp_path / "out")
    page.goto((tmp_path / "out/report.html").as_uri() + "#findings")
    expect(page.locator(".text [data-marker]")).to_have_text(["Dry them. Wait a day.", "Weigh them."])
    expect(page.locator(".text sub")).to_have_text(["1"])
    expect(page.locator(".text td[colspan='2']")).to_have_text("Error")


def test_contesting_sends_the_reason(page, tmp_path):
    finding, asked = published(tmp_path).findings[0], []
    with viewing(tmp_path, lambda *question: asked.append(question)) as url:
        page.goto(f"{url}#findings")
        page.fill(".current textarea", "run.sh overrides it")
        with page.expect_navigation():
            page.click(".current [data-contest]")
    assert asked == [(finding.id, "run.sh overrides it")]


def test_the_viewer_needs_its_secret_and_serves_no_other_file(tmp_path):
    finding = published(tmp_path).findings[0]
    with viewing(tmp_path) as url, httpx.Client(trust_env=False) as client:
        bare = url.rstrip("/").rpartition("/")[0]
        assert client.get(f"{bare}/").status_code == 403
        assert client.post(f"{bare}/decide", json={"id": finding.id, "verdict": "reject"}).status_code == 403
        assert client.get(f"{url}audit.json").status_code == 404
        assert client.post(f"{url}contest", json={"id": finding.id}).status_code == 404
        assert "no finding" in client.post(f"{url}decide", json={"id": "gone", "verdict": "reject"}).text
    assert not any(item.decision for item in paperaudit.load(tmp_path).findings)


def test_a_report_without_pages_holds_only_the_quotes(tmp_path):
    published(tmp_path, report={"pages": False})
    with viewing(tmp_path) as url:
        finding = paperaudit.load(tmp_path).findings[0]
        httpx.post(f"{url}decide", json={"id": finding.id, "verdict": "accept"}, trust_env=False).raise_for_status()
    html = (tmp_path / "report.html").read_text()
    assert "seperate" in html
    assert 'id="paper"' not in html
    assert "cross-entropy" not in html


def stored_note(folder):
    return paperaudit.load(folder).findings[0].decision.note


@pytest.mark.parametrize("then", ["reload", "second click", "close"])
def test_a_note_outlasts_what_follows_it(page, tmp_path, then):
    publish(stored_bundle(findings=(stored_finding(),)), tmp_path)
    with viewing(tmp_path) as url:
        page.goto(f"{url}#findings")
        page.click("[data-verdict=reject]")
        expect(page.locator(".decide output")).to_have_text("Saved")
        page.fill("textarea", "Meant so")
        expect(page.locator(".decide output")).not_to_have_text("Saved")
        if then == "second click":
            page.click("[data-verdict=reject]")
            expect(page.locator(".finding")).to_have_attribute("data-decision", "unsure")
        elif then == "reload":
            page.reload()
            expect(page.locator("textarea")).to_have_value("Meant so")
        else:
            page.goto("about:blank")
        for _ in range(200):
            if "Meant so" in (tmp_path / "report.md").read_text():
                break
            page.wait_for_timeout(50)
        assert "Meant so" in (tmp_path / "report.md").read_text()
    assert stored_note(tmp_path) == "Meant so"


def test_two_windows_keep_each_others_notes(page, tab, tmp_path):
    publish(stored_bundle(findings=(stored_finding(),)), tmp_path)
    with viewing(tmp_path) as url:
        for window in (page, tab):
            window.goto(f"{url}#findings")
        page.fill("textarea", "From the first.")
        expect(page.locator(".decide output")).to_have_text("Saved")
        tab.click("[data-verdict=accept]")
        expect(tab.locator("textarea")).to_have_value("From the first.")
        for window, text in ((tab, "From the second."), (page, "Changed in the first.")):
            window.fill("textarea", text)
            expect(window.locator(".decide output")).to_have_text("Saved")
        expect(page.locator(".finding")).to_have_attribute("data-decision", "accept")
    assert stored_note(tmp_path) == "From the second.\n\nChanged in the first."


def test_a_slow_contest_neither_blocks_nor_wipes_a_note(page, tmp_path):
    publish(stored_bundle(findings=(stored_finding(),)), tmp_path)
    answered = threading.Event()
    with viewing(tmp_path, lambda *_: answered.wait(30)) as url:
        page.goto(f"{url}#findings")
        page.fill("textarea", "A reason.")
        page.click("[data-contest]")
        expect(page.locator(".decide output")).to_have_text("Asking the model…")
        page.fill("textarea", "A reason. And more.")
        expect(page.locator(".decide output")).to_have_text("Saved")
        answered.set()
        expect(page.locator(".decide output")).to_contain_text("Answered")
        expect(page.locator("textarea")).to_have_value(stored_note(tmp_path))
    assert stored_note(tmp_path) == "A reason. And more."
