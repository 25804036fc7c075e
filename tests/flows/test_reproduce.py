"""The gate as a person meets it: a real server, a restart, and the dashboard's form in Chromium."""

import os
from datetime import UTC, datetime, timedelta

import psutil
from browser import chromium
from builders import DATA
from serving import serving, until
from studies import edit_plan, require_sandbox

from paperaudit.modules.results.store.folder import load_audit


def gates(server, state):
    return {run["parameters"]["entry"]: run for run in server.runs("reproduce", state={"name": {"any_": [state]}})}


def sign_in(page, server):
    page.set_default_timeout(240_000)
    page.goto(server.address)
    page.get_by_role("textbox").fill(server.secret)
    page.get_by_role("button", name="Login").click()
    page.wait_for_url("**/dashboard*")


def approve_in_form(page, address, picture=None):
    """What the form showed."""
    page.goto(address)
    page.get_by_role("button", name="Open menu").click()
    page.get_by_role("menuitem", name="Resume").click()
    form = page.get_by_role("dialog", name="Resume Flow Run")
    form.get_by_role("spinbutton", name="Time limit").fill("20")
    form.get_by_role("button", name="Select Decision").click()
    page.get_by_role("option", name="approve").click()
    form.get_by_role("textbox", name="Your name").fill("reviewer 2")
    shown = form.inner_text()
    if picture:
        form.get_by_text("runs once").scroll_into_view_if_needed()
        page.screenshot(path=picture, animations="disabled")
    form.get_by_role("button", name="Resume").click()
    form.wait_for(state="hidden")
    return shown


def test_the_sample_through_the_form_and_across_a_restart(tmp_path, fresh_home):
    require_sandbox()
    (out := tmp_path / "out").mkdir()
    edit_plan(out, commands="echo one", targets=[])
    (config := tmp_path / "config.yaml").write_text("checks: [reproduction]")
    inputs = {"paper": str(DATA / "sample/paper.pdf"), "code": str(DATA / "sample/code"), "out": str(out)}
    with serving(fresh_home, "--config", config) as server:
        audit = server.start("audit/audit", **inputs)
        assert server.reached(audit)["type"] == "COMPLETED"
        until(lambda: len(gates(server, "Suspended")) == 3)
        until(lambda: len(psutil.Process(server.process.pid).children()) == 1)  # the server, and no run
        forms, links = gates(server, "Suspended"), server.artifacts(audit)
    ids = {entry.title.split()[0]: entry.id for entry in load_audit(out).plan}
    assert not list(out.glob("runs/*/"))

    with serving(fresh_home, "--config", config) as server, chromium(1300, 1000) as page:
        assert server.command("reproduce", out).returncode == 3
        assert len(server.runs("reproduce")) == 3
        edit_plan(out, commands="echo two", targets=[])
        answer = {"decision": "approve", "name": "reviewer 2"}
        server.api(f"flow_runs/{forms['run']['id']}/resume", run_input=answer)
        sign_in(page, server)
        for name in ("train.py", "detect.py"):
            link = links[f"Reproduction of {ids[name]}"].partition("(")[2].removesuffix(")")
            assert f"python {name}" in approve_in_form(page, server.address + link, os.environ.get("GATE_PICTURE"))
        assert [server.reached(forms[ids[name]])["name"] for name in ("train.py", "detect.py")] == ["Passed", "Differs"]

        assert server.reached(forms["run"], "PAUSED")["type"] == "PAUSED"
        assert not list(out.glob("approvals/run/*.json"))
        start = (datetime.now(UTC) + timedelta(days=1)).replace(microsecond=0)
        server.api(f"flow_runs/{forms['run']['id']}/resume", run_input=answer | {"start": start.isoformat()})
        assert server.reached(forms["run"])["name"] == "Approved"
        assert datetime.fromisoformat(gates(server, "Scheduled")["run"]["expected_start_time"]) == start

    result = load_audit(out)
    plan = {entry.id: entry for entry in result.plan}
    assert [plan[ids[name]].state for name in ("train.py", "detect.py", "evaluate.py")] == ["ran", "ran", "blocked"]
    approval = plan[ids["train.py"]].approval
    assert (approval.by, approval.via, approval.grant.minutes) == ("reviewer 2", "dashboard", 20)
    assert (plan["run"].state, plan["run"].approval.offer.recipe.commands) == ("approved", ("echo two",))
    assert [(finding.severity, finding.evidence[1].quote) for finding in result.findings] == [
        ("error", "detection precision: 90.8")
    ]
