"""How long the desk of a large conference takes to open, and a decision to reach the disk.

    python benchmarks/desk.py [--papers 3300] [--findings 60000]

The sample paper's audit is stored under many ids, with its findings repeated up to the number asked for. The desk is
`paperaudit view`, and is opened in a headless Chromium that is already running.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from paperaudit.modules.conference.cards import IMPACTS
from paperaudit.modules.conference.catalogue import Catalogue
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.records import Listed, Outcome, Roll
from paperaudit.modules.conference.roll import write_roll
from paperaudit.modules.conference.views import draw_conference
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import audit
from paperaudit.modules.results.store import facts

SAMPLE = Path(__file__).parents[1] / "data" / "sample"
OPENINGS, DECISIONS = 3, 50


def build(layout: Layout, papers: int, findings: int) -> None:
    bundle = audit(Request(paper=str(SAMPLE / "paper.pdf"), code=str(SAMPLE / "code"), config=load_config()))
    roll = Roll(name="large", papers=tuple(Listed(id=str(n), title=f"Study {n}") for n in range(papers)))
    write_roll(layout, roll)
    chance, catalogue = random.Random(0), Catalogue(layout)
    for number, paper in enumerate(roll.papers):
        count = findings // papers + (number < findings % papers)
        found = tuple(
            item.model_copy(
                update={"id": f"f{n}", "subject": str(n), "weight": chance.random(), "impact": chance.choice(IMPACTS)}
            )
            for n, item in enumerate(islice(cycle(bundle.audit.findings), count))
        )
        own = bundle.audit.model_copy(update={"paper_id": paper.id, "findings": found})
        stored = facts.Stored(number=1, at=datetime.now(UTC), audit=own, basis=bundle.basis)
        facts.add_audit(layout.audit(paper.id), stored, facts.Inputs(paper=bundle.paper, repo=bundle.repo))
        layout.record(Outcome(id=paper.id, run="", state="audited", saved=True))
        catalogue.note_drawn(paper, own)


def report(label: str, seconds: list[float]) -> None:
    figures = f"median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s"
    print(f"{label}: {figures} of {len(seconds)}, load {os.getloadavg()[0]:.1f}", flush=True)


def decide(address: str) -> list[float]:
    """One after another, a fifth of a second apart, while the views are drawn in the background."""
    seconds = []
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        for card in client.post("queue", json={"decision": "undecided"}).json()["findings"][:DECISIONS]:
            fields = {name: card[name] for name in ("paper", "id", "shown")} | {"by": "Ada", "verdict": "accept"}
            start = time.monotonic()
            reply = client.post("decide", content=json.dumps(fields))
            seconds.append(time.monotonic() - start)
            assert reply.json()["state"]["verdict"] == "accept"
            time.sleep(0.2)
    return seconds


def measure(layout: Layout) -> None:
    command = [sys.executable, "-P", "-m", "paperaudit", "view", str(layout.out), "--no-browser"]
    times: dict[str, list[float]] = {"command to first finding": [], "reload": [], "filter": [], "list of papers": []}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for opening in range(OPENINGS):
            marks = [time.monotonic()]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as desk:
                assert desk.stdout
                address = desk.stdout.readline().strip()
                try:
                    for act, sign in (
                        (lambda: page.goto(address), "#evidence h2"),  # noqa: B023
                        (page.reload, "#evidence h2"),
                        (lambda: page.select_option("[name=impact]", "presentation"), "#evidence .presentation"),
                        (lambda: page.click("[data-tab=papers]"), "#rows tr"),
                    ):
                        act()
                        page.wait_for_function("sign => document.querySelector(sign)", arg=sign)
                        marks.append(time.monotonic())
                    if opening == OPENINGS - 1:
                        report("decision on disk", decide(address))
                finally:
                    desk.terminate()
            for label, start, end in zip(times, marks, marks[1:], strict=False):
                times[label].append(end - start)
    for label, seconds in times.items():
        report(label, seconds)
    start = time.monotonic()
    draw_conference(layout)
    report("index and tables", [time.monotonic() - start])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--papers", type=int, default=3_300)
    parser.add_argument("--findings", type=int, default=60_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="paperaudit-bench-") as work:
        os.environ["PAPERAUDIT_HOME"] = str(Path(work, "home"))
        build(layout := Layout(Path(work, "out")), arguments.papers, arguments.findings)
        measure(layout)


if __name__ == "__main__":
    main()
