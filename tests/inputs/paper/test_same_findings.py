"""One paper in every format."""

import subprocess

import pypandoc
import pytest
from files import write_files
from pdfs import PROSE, Sheets

import paperaudit

SENTENCES = [
    "We train by SGD with a learning rate of 0.01 and then check the tides.",
    "Gauges recieve the signal in the the morning, as Table 1 shows for each site.",
    "The lagoons differed in height, t(28) = 1.10, p = .01, as was known [1].",
    "The depths of the sites are in Table 3, and were taken from a survey [2].",
]
ROWS = [["Site", "Height", "Depth"], ["North", "1.2", "3.4"], ["South", "1.5", "2.9"], ["East", "1.1", "4.0"]]
WORKS = [
    "Ida Moss and Tom Reed. Tides of the northern coast. Coastal Studies, 12:1-14, 2019.",
    "Eva Lund. A survey of shallow lagoons. Survey Methods, 4:30-41, 2021.",
    "Min Park. Models for tidal records. Ocean Letters, 7:5-9, 2015.",
]
CODE = "import torch\noptimizer = torch.optim.SGD(model.parameters(), lr=0.1)\n"
EXPECTED = {"setting", "misspelling", "doubled-word", "missing-target", "uncited_reference"}


def markdown():
    rows = ["| " + " | ".join(row) + " |" for row in (ROWS[0], ["---"] * 3, *ROWS[1:])]
    works = [f"[{number}] {work}" for number, work in enumerate(WORKS, 1)]
    head = [
        "---\ntitle: Tides of Shallow Lagoons\n---",
        "# 1 Introduction",
        PROSE,
        "# 2 Experiments",
        "\n".join(SENTENCES),
    ]
    return "\n\n".join([*head, "Table 1. Heights by site.", "\n".join(rows), "# References", *works])


def latex():
    text = "\n".join(SENTENCES).replace("[1]", "\\cite{w0}").replace("[2]", "\\cite{w1}")
    rows = " \\\\\n".join(" & ".join(row) for row in ROWS)
    works = "\n".join(f"\\bibitem{{w{at}}} {work}" for at, work in enumerate(WORKS))
    return (
        "\\documentclass{article}\\title{Tides of Shallow Lagoons}\\begin{document}\\section{Introduction}\n"
        f"{PROSE}\n\\section{{Experiments}}\n{text}\n\\begin{{table}}\\caption{{Heights by site.}}"
        f"\\begin{{tabular}}{{lrr}}{rows}"
        f"\\end{{tabular}}\\end{{table}}\\begin{{thebibliography}}{{9}}{works}\\end{{thebibliography}}\\end{{document}}"
    )


def pdf(folder):
    sheets = (
        Sheets()
        .prose()
        .heading("2 Experiments")
        .line(*SENTENCES)
        .table("Table 1: Heights by site.", ROWS)
        .heading("References")
    )
    return sheets.line(*(f"[{number}] {work}" for number, work in enumerate(WORKS, 1))).save(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"paper.md": markdown(), "paper.qmd": markdown(), "paper.tex": latex(), "code/train.py": CODE}
    folder = write_files(tmp_path_factory.mktemp("formats"), files)
    subprocess.run([pypandoc.get_pandoc_path(), "paper.md", "-o", "paper.docx"], cwd=folder, check=True)
    pdf(folder)
    return folder


def findings(paper):
    return sorted(
        (item.check, item.rule, item.observation) for item in paperaudit.check(paper, paper.parent / "code").findings
    )


@pytest.mark.parametrize("name", ["paper.tex", "paper.docx", "paper.md", "paper.qmd"])
def test_each_format_gives_the_findings_of_the_pdf(folder, name):
    found = findings(folder / name)
    assert found == findings(folder / "paper.pdf")
    assert {rule for check, rule, _ in found if check != "statistics"} == EXPECTED
    assert [check for check, _, _ in found].count("statistics") == 1
