"""The whole `audit` command on the sample, against another installation, in turns.

    python benchmarks/start.py OTHER/bin/paperaudit

`first` starts with an empty PAPERAUDIT_HOME. `later` is the second run in that home, with every step's key changed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

SAMPLE = Path(__file__).parents[1] / "data" / "sample"


def seconds(command: str, folder: Path, run: int) -> float:
    (config := folder / "config.yaml").write_text(f"limits: {{pages: {1_000 + run}}}")
    options = "--code", SAMPLE / "code", "--out", folder / f"out-{run}", "--config", config
    environment = os.environ | {"PAPERAUDIT_HOME": str(folder / "home")}
    start = time.perf_counter()
    subprocess.run([command, "audit", SAMPLE / "paper.pdf", *options], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    commands = {"other": arguments.other, "this": str(Path(sys.executable).with_name("paperaudit"))}
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(arguments.rounds):
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                for run, kind in enumerate(("first", "later")):
                    times[kind, name].append(seconds(command, Path(folder), run))
    for kind in ("first", "later"):
        other, this = (statistics.median(times[kind, name]) for name in commands)
        print(f"{kind}: {this:.1f} s against {other:.1f} s, {this / other:.2f} of it")


if __name__ == "__main__":
    main()
