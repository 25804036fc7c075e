"""How the number rules grow: a LaTeX table that sentences cite, at one size and at ten times that."""

import random
import tempfile
import time
from pathlib import Path

from paperaudit import api

SIZES = (200, 200, 2000)
"""The first run pays for the imports."""


def source(size: int) -> str:
    """Every tenth row has a sentence, with one right number and one that is stale."""
    draw = random.Random(0)
    cells = [[f"{draw.uniform(50, 90):.3f}" for _ in range(3)] for _ in range(size)]
    rows = "\n".join(rf"Net{at}x & {' & '.join(row)} \\" for at, row in enumerate(cells))
    sentences = "\n\n".join(
        rf"In Table~\ref{{t}}, Net{at}x reaches {first} on Birds and {float(second) + 0.3:.3f} on Cars."
        for at, (first, second, _) in enumerate(cells)
        if at % 10 == 0
    )
    return rf"""\documentclass{{article}}\title{{Nets}}\begin{{document}}\maketitle\section{{Results}}
{sentences}
\begin{{table}}\caption{{Accuracy.}}\label{{t}}\begin{{tabular}}{{lccc}}
Method & Birds & Cars & Dogs \\
{rows}
\end{{tabular}}\end{{table}}\end{{document}}"""


if __name__ == "__main__":
    for count in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            (paper := Path(scratch, "paper.tex")).write_text(source(count))
            start = time.process_time()
            findings = api.check(paper, checks=["consistency"]).findings
            print(f"{count} rows: {time.process_time() - start:.2f} s, {len(findings)} findings")
