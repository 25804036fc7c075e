"""A chair's day in Chromium, with a real server: a schedule, triage, gates, a kill, a revised paper and letters."""

import os
import threading
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pandas as pd
import psutil
import yaml
from browser import chromium
from builders import DATA
from conferences import CLEAN, MISSPELT, write_paper
from playwright.sync_api import expect
from serving import serving, until
from studies import require_sandbox

from paperaudit.modules.results.store.folder import load_audit

expect.set_options(timeout=240_000)


class Host(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.set()
        self.server.willing.wait()
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder)) as host:
        host.asked, host.willing, host.handle_error = threading.Event(), threading.Event(), lambda *_: None
        host.willing.set()
        threading.Thread(target=host.serve_forever).start()
        try:
            yield host
        finally:
            host.willing.set()
            host.shutdown()


def declare(folder, cron):
    served = {"name": "spring", "source": "papers.csv", "out": "spring", "cron": cron}
    config = {"checks": ["writing", "code", "reproduction"], "conference": {"workers": 2, "served": [served]}}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return "--config", folder / "config.yaml"


def cron_at(moment, seconds=0):
    return f"{moment.minute} {moment.hour} {moment.day} {moment.month} * {seconds}"


def begun(server):
    return sorted(
        server.runs("conference", state={"type": {"not_any_": ["SCHEDULED"]}}), key=lambda run: run["created"]
    )


def picture(page, name):
    """For docs/images."""
    if folder := os.environ.get("PICTURES"):
        page.wait_for_timeout(1_500)
        page.screenshot(path=f"{folder}/{name}.png", animations="disabled")


def sign_in(page, server):
    page.goto(server.address)
    page.get_by_role("textbox").fill(server.secret)
    page.get_by_role("button", name="Login").click()
    page.wait_for_url("**/dashboard*")


def approve_in_form(page):
    """What the form showed."""
    page.get_by_role("button", name="Open menu").click()
    page.get_by_role("menuitem", name="Resume").click()
    form = page.get_by_role("dialog", name="Resume Flow Run")
    form.get_by_role("spinbutton", name="Time limit").fill("20")
    form.get_by_role("button", name="Select Decision").click()
    page.get_by_role("option", name="approve").click()
    form.get_by_role("textbox", name="Your name").fill("Ada")
    shown = form.inner_text()
    form.get_by_text("runs once").scroll_into_view_if_needed()
    picture(page, "gate")
    form.get_by_role("button", name="Resume").click()
    form.wait_for(state="hidden")
    return shown


def fire_the_schedule(server):
    declared, soon = server.api("deployments/name/conference/spring", "GET"), datetime.now(UTC) + timedelta(seconds=2)
    schedule = f"deployments/{declared['id']}/schedules/{declared['schedules'][0]['id']}"
    server.api(schedule, "PATCH", schedule={"cron": cron_at(soon, soon.second), "timezone": "UTC"})
    server.api(f"deployments/{declared['id']}/schedule", start_time=f"{soon - timedelta(seconds=1)}", max_runs=1)
    return until(lambda: begun(server))[0]


def triage(page, desk):
    page.goto(desk)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Paper", exact=True).fill("102")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_have_text("1 finding")
    page.keyboard.press("a")
    expect(page.locator(".mark")).to_have_text("accepted by Ada")
    page.goto(f"{desk}#check=writing&paper=103")
    expect(page.locator("#evidence a")).to_contain_text("103")
    page.keyboard.press("r")
    expect(page.locator(".mark")).to_have_text("rejected by Ada")


def test_the_whole_day(tmp_path, fresh_home):
    require_sandbox()
    out, sample = tmp_path / "spring", DATA / "sample"
    for number in range(102, 107):
        write_paper(tmp_path, number, MISSPELT if number < 105 else CLEAN)
    with hosting(tmp_path) as host, chromium(1300, 850) as page:
        page.set_default_timeout(240_000)
        rows = [f"101,{sample / 'paper.pdf'},{sample / 'code'}", *(f"{n},{n}.md" for n in range(102, 107))]
        (tmp_path / "papers.csv").write_text("\n".join(["id,paper,code", *rows]))
        with serving(fresh_home, *declare(tmp_path, "0 2 29 2 *")) as server:
            night, desk = fire_the_schedule(server), server.desks["spring"]
            assert (night["auto_scheduled"], server.reached(night)["message"]) == (True, "6 papers: 6 audited.")
            triage(page, desk)
            token = desk.split("/")[3]
            assert httpx.get(desk.replace(token, token[:-4] + "zzzz"), trust_env=False).status_code == 403
            refused = httpx.post(f"{server.address}/api/flow_runs/filter", auth=("paperaudit", token), trust_env=False)
            assert refused.status_code == 401

            ids = {entry.title.split()[0]: entry.id for entry in load_audit(out / "papers/101").plan}
            gates = {run["parameters"]["entry"]: run for run in server.runs("reproduce")}
            detect, train = gates.pop(ids["detect.py"]), gates.pop(ids["train.py"])
            assert detect["name"].startswith("101: ") and "precision" in detect["name"]
            assert [server.reached(gate, "PAUSED")["name"] for gate in (detect, train)] == ["Suspended"] * 2
            sign_in(page, server)
            page.goto(f"{server.address}/v2/runs/flow-run/{night['id']}")
            expect(page.get_by_text(desk).first).to_be_visible()
            picture(page, "dashboard")
            page.goto(f"{desk}#tab=papers")
            page.goto(page.locator(f"td.runs a[href$='{detect['id']}']").get_attribute("href"))
            assert "python detect.py" in approve_in_form(page)
            assert server.command("reject", out / "papers/101", ids["train.py"], "--by", "Bo").returncode == 0
            assert server.reached(train)["message"] == "Rejected by Bo on the command line, so this form is closed."
            assert [server.reached(detect)[key] for key in ("name", "type")] == ["Differs", "FAILED"]
            assert pd.read_parquet(out / "papers.parquet").verdicts[0].tolist() == ["differs"]

            page.goto(f"{desk}#check=reproduction")
            expect(page.locator("#evidence")).to_contain_text("detection precision: 90.8")
            page.keyboard.press("a")
            expect(page.locator(".mark")).to_have_text("accepted by Ada")

            write_paper(tmp_path, 104, CLEAN)
            rows[3] = f"104,http://127.0.0.1:{host.server_port}/104.md"
            (tmp_path / "papers.csv").write_text("\n".join(["id,paper,code", *rows]))
            host.willing.clear()
            killed = server.start("conference/spring")
            until(host.asked.is_set)
            left = psutil.Process(server.process.pid).children(recursive=True)
            server.process.kill()
            until(lambda: not any(map(is_alive, left)))
            host.willing.set()

        with serving(fresh_home, *declare(tmp_path, cron_at(datetime.now(UTC) - timedelta(minutes=1), "*"))) as server:
            assert server.reached(killed)["type"] == "CRASHED"
            again = until(lambda: begun(server)[2:])[0]
            assert server.reached(again)["message"] == "6 papers: 1 audited, 5 unchanged."
            assert len(begun(server)) == 3
            assert sorted(run["state_name"] for run in server.runs("paper", name={"any_": ["104"]})) == [
                *("Completed", "Completed", "Crashed")
            ]
            assert server.desks["spring"].split("/")[3] == token
            page.goto(f"{server.desks['spring']}#tab=papers")
            expect(page.locator("#rows tr", has_text="study of 104")).to_contain_text("Resolved: ")
            expect(page.locator("td.runs .differs")).to_have_count(1)
            assert server.command("letters", out).returncode == 0

    approval = next(entry.approval for entry in load_audit(out / "papers/101").plan if entry.id == ids["detect.py"])
    assert (approval.by, approval.via, approval.grant.minutes) == ("Ada", "dashboard", 20)
    assert sorted(file.stem for file in out.glob("letters/*.html")) == ["101", "102"]
    assert "detection precision: 90.8" in (out / "letters/101.md").read_text(encoding="utf-8")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
