"""The report's size, opening time and highlights, for each PAIRS/NAME/paper.pdf.

PYTHONPATH=tests/support python benchmarks/report.py PAIRS
"""

import random
import sys
import tempfile
import time
from pathlib import Path

from browser import chromium
from rapidfuzz.fuzz import ratio

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.merge import merge_findings
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import check
from paperaudit.modules.results.report.html.marks import highlights
from paperaudit.modules.results.report.html.page import html_report
from paperaudit.modules.results.report.html.sheets import Sheet, kept_sheets

QUOTES = 40
ALIKE = 90


def with_quotes(bundle: Bundle) -> Bundle:
    """Seeded sentences stand in for a model's findings."""
    anchors = PaperAnchors(bundle.paper)
    sentences = [at for at, item in enumerate(bundle.paper.passages) if item.kind == "sentence" and len(item.text) > 40]
    fields = {"check": "writing", "rule": "x", "severity": "warning", "source": "model"}
    findings = merge_findings(
        Finding(**fields, observation="o", suggestion="s", evidence=(anchors.cite(at),))
        for at in random.Random(0).sample(sentences, min(QUOTES, len(sentences)))
    )
    return bundle.model_copy(update={"audit": bundle.audit.model_copy(update={"findings": findings})})


def on_their_quotes(bundle: Bundle, sheets: list[Sheet]) -> int:
    """How many highlights cover the words of their quote."""
    covered = {finding.id: "" for finding in bundle.audit.findings}
    for page, found in sorted(highlights(bundle.paper, sheets, bundle.audit.findings).items()):
        for highlight in found:
            covered[highlight.mark.finding.id] += "".join(
                text
                for left, top, right, bottom in highlight.boxes
                for line in sheets[page - 1].lines
                for box, text in line
                if left <= (box[0] + box[2]) / 2 <= right and top <= (box[1] + box[3]) / 2 <= bottom
            )
    return sum(ratio(squash(covered[one.id]), squash(one.evidence[0].quote)) >= ALIKE for one in bundle.audit.findings)


def main(pairs: Path) -> None:
    print("pair\tpages\tMB\tseconds\ton their quote\tof")
    with chromium() as page, tempfile.TemporaryDirectory() as folder:
        page.goto("about:blank")
        for paper in sorted(pairs.glob("*/paper.pdf")):
            bundle = with_quotes(
                check(Request(paper=str(paper), code=str(paper.parent / "code"), config=load_config()))
            )
            sheets, file = kept_sheets(bundle.paper, Path(folder)), Path(folder, f"{paper.parent.name}.html")
            size = file.write_bytes(html_report(bundle, sheets).encode())
            start = time.perf_counter()
            page.goto(file.as_uri())
            page.keyboard.press("j")
            page.locator(".sheet img[src]").first.wait_for()
            seconds = time.perf_counter() - start
            right, of = on_their_quotes(bundle, sheets), len(bundle.audit.findings)
            print(f"{paper.parent.name}\t{len(sheets)}\t{size / 1e6:.1f}\t{seconds:.2f}\t{right}\t{of}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
