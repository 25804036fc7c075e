"""What a decision costs in each audit folder given. The folders are copied first."""

import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from paperaudit.modules.pipeline.record.folder import current, draw
from paperaudit.modules.results.triage.decisions import Verdict, record_verdict

TRIES = 5


def command_seconds(*arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-P", "-m", "paperaudit", *arguments], check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def redraw_seconds(out: Path, finding: str, verdict: Verdict) -> float:
    record_verdict(current(out).audit, out, finding, verdict, "benchmark")
    start = time.process_time()
    draw(out)
    return time.process_time() - start


for folder in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(shutil.copytree(folder, Path(scratch, "out")))
        audit, start = current(out).audit, time.perf_counter()
        for finding in audit.findings:
            record_verdict(audit, out, finding.id, "accept", "benchmark")
        saving = (time.perf_counter() - start) / max(len(audit.findings), 1)
        entry = next(entry.id for entry in audit.plan if entry.state != "ran")
        rejecting = statistics.median(command_seconds("reject", str(out), entry) for _ in range(TRIES))
        print(
            f"{folder}: {audit.paper.pages} pages, a verdict {saving * 1000:.0f} ms, `reject` {rejecting:.2f} s of CPU"
        )
        for verdict in ("unsure", "reject"):
            seconds = statistics.median(redraw_seconds(out, item.id, verdict) for item in audit.findings[:TRIES])
            print(f"    the views after a finding's `{verdict}`: {seconds:.2f} s of CPU")
