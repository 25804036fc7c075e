"""What a conference run costs above a bare process pool, how it scales, and a projection to a large conference.

    python benchmarks/conference.py PAIRS [--papers 230]

PAIRS holds NAME/paper.pdf or NAME/paper.md, and NAME/code/. A tenth of the papers are taken from it, and ten stamped
copies of each make the full set, so both sizes have the same mix. Rules only, with a running `paperaudit serve`.
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import httpx
import psutil
import pymupdf

from paperaudit.modules.core.server import running_api, secret
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.record.folder import publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import audit

COMMAND = (sys.executable, "-P", "-m", "paperaudit")
COPIES = 10
PROJECTED = 3_300
WORKERS = min(os.cpu_count() or 1, 8)
Row = tuple[str, str, str]


def stamped(pair: Path, number: int, folder: Path) -> Row:
    source = next(file for file in sorted(pair.glob("paper.*")) if file.suffix in (".pdf", ".md"))
    copy, stamp = folder / f"{number}{source.suffix}", f"Submission {number}."
    if source.suffix == ".pdf":
        with pymupdf.open(source) as document:
            document[-1].insert_text((72, 20), stamp)
            document.save(copy)
    else:
        copy.write_bytes(source.read_bytes() + f"\n\n{stamp}\n".encode())
    return str(number), str(copy), str(pair / "code")


def manifest(file: Path, rows: list[Row]) -> Path:
    with file.open("w", newline="") as opened:
        csv.writer(opened).writerows([("id", "paper", "code"), *rows])
    return file


def bare_audit(row: Row, out: Path) -> None:
    name, paper, code = row
    publish(audit(Request(paper=paper, code=code, config=load_config(), out=out / name, paper_id=name)), out / name)


def bare_pool(rows: list[Row], out: Path) -> float:
    start = time.monotonic()
    with ProcessPoolExecutor(WORKERS) as pool:
        list(pool.map(bare_audit, rows, [out] * len(rows)))
    return reported(f"bare pool, {len(rows)} papers", start)


def conference(label: str, source: Path, out: Path) -> float:
    start, peak = time.monotonic(), 0
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen([*COMMAND, "conference", source, "--out", out], stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read())
    return reported(label, start, f", main process {peak >> 20} MB")


def reported(label: str, start: float, more: str = "") -> float:
    seconds = time.monotonic() - start
    print(f"{label}: {seconds:.1f} s, load {os.getloadavg()[0]:.1f}{more}", flush=True)
    return seconds


@contextmanager
def serving() -> Iterator[None]:
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as process:
        try:
            if not (process.stdout and process.stdout.readline()):
                sys.exit("The server did not start.")
            yield
        finally:
            process.terminate()
            process.communicate()


def stored_states() -> Counter[str]:
    user, _, password = secret().partition(":")
    states: Counter[str] = Counter()
    with httpx.Client(auth=(user, password), trust_env=False, timeout=60) as client:
        while runs := client.post(f"{running_api()}/flow_runs/filter", json={"offset": states.total()}).json():
            states.update(run["state_name"] for run in runs)
    return states


def estimated_tokens(source: Path, out: Path) -> list[int]:
    command = [*COMMAND, "conference", str(source), "--out", str(out), "--dry-run"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return [int(number.replace(",", "")) for number in re.findall(r"([\d,]+) (?:tokens in|out)\b", printed)]


def measure(pairs: list[Path], tenth: int, work: Path) -> None:
    chosen = list(islice(cycle(pairs), tenth)) * COPIES
    rows = [stamped(pair, number, work) for number, pair in enumerate(chosen)]
    few, many, count = manifest(work / "few.csv", rows[:tenth]), manifest(work / "many.csv", rows), len(rows)
    print(f"{count} papers, {WORKERS} workers, load {os.getloadavg()[0]:.1f}", flush=True)
    bare = bare_pool(rows, work / "bare")
    with serving():
        full = conference(f"conference, {count} papers", many, work / "many")
        states = stored_states()
        again = conference("unchanged rerun", many, work / "many")
        small = conference(f"conference, {tenth} papers", few, work / "few")
    print(f"Above the bare pool: {(full - bare) / count:.2f} s a paper (target: at most 1.5)")
    print(f"Stored states of {count + 1} runs: {dict(states)}")
    print(f"Rerun: {again / full:.1%} of the first (target: under 10%)")
    print(f"Ten times the papers: {full / small:.1f} times as long (target: at most 11)")
    tokens_in, tokens_out = (total * PROJECTED / tenth / 1e6 for total in estimated_tokens(few, work / "priced"))
    print(f"Projection to {PROJECTED:,} papers: {full / count * PROJECTED / 3600:.1f} h for the rules")
    print(f"Projection of --dry-run: {tokens_in:,.0f} million tokens in, {tokens_out:,.0f} million out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--papers", type=int, default=230, help="rounded down to a multiple of ten")
    arguments = parser.parse_args()
    pairs = sorted(code.parent for code in arguments.pairs.absolute().glob("*/code"))
    if not pairs or arguments.papers < COPIES:
        parser.error("give a folder of NAME/paper.pdf and NAME/code/, and at least ten papers")
    pymupdf.TOOLS.mupdf_display_errors(False)
    with tempfile.TemporaryDirectory(prefix="paperaudit-bench-") as work:
        os.environ["PAPERAUDIT_HOME"] = str(Path(work, "home"))
        os.environ.pop("PREFECT_API_URL", None)
        measure(pairs, arguments.papers // COPIES, Path(work))


if __name__ == "__main__":
    main()
