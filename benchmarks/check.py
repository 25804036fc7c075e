"""The cost of `paperaudit check`, against a process that only extracts the same PDF.

Usage: python benchmarks/check.py PAIRS, where PAIRS holds NAME/paper.pdf and NAME/code/.
Prints a line per pair and a JSON summary. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MOST_RATIO = 3.5
MOST_MEGABYTES = 400
SCALE = 10
MOST_GROWTH = 12
EXTRACT = "import sys, pymupdf\nfor page in pymupdf.open(sys.argv[1]): page.get_text('dict')"
REPEAT = """import sys, pymupdf
large = pymupdf.open()
for _ in range(int(sys.argv[3])): large.insert_pdf(pymupdf.open(sys.argv[1]))
large.save(sys.argv[2], garbage=4)"""


class Cost(NamedTuple):
    seconds: float
    """Of processor time, which other work on the machine disturbs less than it does the clock."""
    wall: float
    megabytes: float


def measure(command: list[str | Path], runs: int) -> Cost:
    """The least time and the most resident memory of a whole process."""
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"Exit status {process.returncode} from: {' '.join(map(str, command))}")
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        costs.append(Cost(usage.ru_utime + usage.ru_stime, wall, megabytes))
    return min(costs)._replace(wall=min(cost.wall for cost in costs), megabytes=max(cost.megabytes for cost in costs))


def check(pair: Path, runs: int) -> Cost:
    program = Path(sys.executable).with_name("paperaudit")
    options = ["--format", "json", "--fail-on", "never"]
    return measure([program, "check", pair / "paper.pdf", "--code", pair / "code", *options], runs)


def enlarge(pair: Path, into: Path) -> None:
    """The paper's pages and the repository, each several times over."""
    subprocess.run([sys.executable, "-c", REPEAT, pair / "paper.pdf", into / "paper.pdf", str(SCALE)], check=True)
    for copy in range(SCALE):
        shutil.copytree(pair / "code", into / "code" / f"part{copy}", symlinks=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="how often each process is timed")
    args = parser.parse_args()
    pairs = sorted(paper.parent for paper in args.pairs.glob("*/paper.pdf") if paper.with_name("code").is_dir())
    if not pairs:
        parser.error(f"{args.pairs} holds no NAME/paper.pdf with NAME/code/")
    costs, ratios, walls = {}, [], []
    for pair in pairs:
        floor = measure([sys.executable, "-c", EXTRACT, pair / "paper.pdf"], args.runs)
        cost = costs[pair] = check(pair, args.runs)
        ratios.append(cost.seconds / floor.seconds)
        walls.append(cost.wall / floor.wall)
        print(f"{pair.name:40} {cost.seconds:6.2f} s {ratios[-1]:5.1f} times {cost.megabytes:5.0f} MB", flush=True)
    middle = sorted(pairs, key=costs.__getitem__)[len(pairs) // 2]
    with tempfile.TemporaryDirectory() as scratch:
        enlarge(middle, Path(scratch))
        large = check(Path(scratch), args.runs)
    ratio, growth = statistics.median(ratios), large.seconds / costs[middle].seconds
    memory = max(cost.megabytes for cost in costs.values())
    summary = {
        "median_seconds": statistics.median(cost.seconds for cost in costs.values()),
        "median_ratio": ratio,
        "median_wall_ratio": statistics.median(walls),
        "most_megabytes": memory,
        "tenfold_growth": growth,
        "tenfold_megabytes": large.megabytes,
    }
    print(json.dumps({name: round(figure, 2) for name, figure in summary.items()} | {"enlarged": middle.name}))
    return int(ratio > MOST_RATIO or memory > MOST_MEGABYTES or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
