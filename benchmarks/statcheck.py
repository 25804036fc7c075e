"""The statistics check beside the R package statcheck, on generated results or on those in papers.

    PYTHONPATH=tests/support python benchmarks/statcheck.py [PAPER ...] [--lines FILE] [--generated 2000]

Needs Rscript with statcheck. Both tools get the same text, one result or sentence at a time, so that this compares
their arithmetic and their patterns, not their PDF readers.
"""

import argparse
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from builders import make_context, make_paper
from scipy import stats

from paperaudit.modules.checks import statistics
from paperaudit.modules.checks.statistics import p_values
from paperaudit.modules.checks.statistics.reported_tests import reported_tests
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.reader import read_paper

R = """input <- file("stdin")
for (line in readLines(input, encoding = "UTF-8")) {
  capture.output(found <- tryCatch(statcheck::statcheck(paste("", line), messages = FALSE), error = function(e) NULL))
  cat(NROW(found), sum(found$error), sum(found$decision_error), "\\n")
}"""
MENTIONS_P = re.compile(r"\b(?:p ?[<=>]|n\.?s\b)", re.IGNORECASE)


def generated(count: int) -> Iterator[str]:
    """Half are printed faithfully. The rest have p halved, doubled or replaced."""
    chance = random.Random(0)
    for _ in range(count):
        small, large, size = chance.randint(1, 6), chance.randint(5, 300), chance.uniform(0.1, 4)
        sign = chance.choice(["", "-"])
        head, p = chance.choice(
            [
                (f"t({large}) = {sign}{size:.2f}", 2 * stats.t.sf(size, large)),
                (f"F({small}, {large}) = {2 * size:.2f}", stats.f.sf(2 * size, small, large)),
                (f"χ2({small}, N = {large}) = {4 * size:.2f}", stats.chi2.sf(4 * size, small)),
                (f"r({large}) = {sign}{size / (size**2 + large) ** 0.5:.2f}", 2 * stats.t.sf(size, large)),
                (f"z = {sign}{size:.2f}", 2 * stats.norm.sf(size)),
            ]
        )
        p = chance.choice([p, p, p, p / 2, min(2 * p, 0.99), chance.random() / 5])
        bound = next((f"p < {level}" for level in (".001", ".01", ".05") if p < float(level)), "ns")
        yield f"{head}, {chance.choice([f'p = {p:.3f}', f'p = {p:.2f}', bound])}"


def ours(text: str) -> tuple[int, int, int]:
    """Results read, inconsistent ones, and those of them that cross 0.05."""
    findings = [one for one in statistics.rules(make_context(make_paper(text))).findings if one.rule == "p-value"]
    return len(list(reported_tests(text))), len(findings), sum("other side" in one.observation for one in findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="*")
    parser.add_argument("--lines", type=Path, help="a file with one result a line")
    parser.add_argument("--generated", type=int, default=0)
    options = parser.parse_args()
    p_values.NEGLIGIBLE = 0  # statcheck counts every inconsistency
    passages = [passage.text for paper in options.papers for passage in read_paper(paper, Limits()).passages]
    texts = [*filter(MENTIONS_P.search, passages), *generated(options.generated)]
    texts += options.lines.read_text(encoding="utf-8").splitlines() if options.lines else []
    run = subprocess.run(
        ["Rscript", "-e", R], input="\n".join(texts) + "\n", stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    totals = Counter[str]()
    for text, line in zip(texts, run.stdout.splitlines(), strict=True):
        mine, theirs = ours(text), tuple(map(int, line.split()))
        totals.update({"read by us": mine[0], "read by statcheck": theirs[0]})
        totals.update({"inconsistent for us": mine[1], "inconsistent for statcheck": theirs[1]})
        if mine[0] or theirs[0]:
            totals.update(["texts alike" if mine == theirs else "texts that differ"])
        if mine != theirs:
            print(f"ours {mine}, statcheck {theirs}: {text}")
    print(dict(totals))


if __name__ == "__main__":
    main()
