import json
import re
import subprocess

import pytest
from builders import DATA
from files import write_archive, write_files
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import paperaudit
from paperaudit.cli.check import app
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Decision, Edit
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.fixing import fix
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.fixes.patches import patch_for
from paperaudit.modules.results.fixes.source import Source

FRAMES = {
    "a.tex": "\\documentclass{article}\n\\begin{document}\n\\section{Étude}\n%s\n\\end{document}",
    "a.md": "# Étude\n\n%s\n",
}
ASIDES = {
    "a.tex": ["\\label{sec:recieve}", "% we recieve the the mail\n", "\\textbf{Bold} $x_i$ words."],
    "a.md": [
        "[A link](http://a.org/recieve).",
        "It holds <!-- we recieve the the mail --> here.",
        "**Bold** $x_i$ words.",
    ],
}
SLIPS = [
    ("Users recieve their results sooner.", "Users receive their results sooner."),
    ("Waiting fell in the the long queue.", "Waiting fell in the long queue."),
    ("Waiting fell in the\nthe short queue.", "Waiting fell in the\nshort queue."),
    ("It is one of the of the best rules.", "It is one of the best rules."),
    ("Unfortunatly, the café was full.", "Unfortunately, the café was full."),
    ("The estimate gave us a estimate of load.", "The estimate gave us an estimate of load."),
    ("Each adress has a seperate queue.", "Each address has a separate queue."),
    ("We wait for 12.5 minutes.", "We wait for 12.5 minutes."),
]


def request(paper, **config):
    return Request(paper=str(paper), config=load_config(overrides={"checks": ["writing"], **config}))


def faults(paper):
    return {(finding.rule, finding.subject) for finding in run.check(request(paper)).audit.findings}


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--checks", "writing"], catch_exceptions=False)


@settings(derandomize=True, deadline=None, database=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(
    name=st.sampled_from(list(FRAMES)),
    parts=st.lists(st.sampled_from([*SLIPS, 0, 1, 2]), min_size=1, max_size=9, unique=True),
    gap=st.sampled_from([" ", "\n", "\n\n"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_fixing_removes_the_slips_adds_none_and_touches_nothing_else(tmp_path, name, parts, gap, end, encoding):
    def saved(side):
        body = gap.join(ASIDES[name][part] if isinstance(part, int) else part[side] for part in parts)
        return (FRAMES[name] % body).replace("\n", end).encode(encoding)

    (paper := tmp_path / name).write_bytes(saved(0))
    fix(request(paper))
    assert paper.read_bytes() == saved(1)
    assert faults(paper) == set()
    assert fix(request(paper)) == 0
    assert paper.read_bytes() == saved(1)


def test_diff_and_sarif_show_what_fix_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wrong, right = ("\n".join(slip[side] for slip in SLIPS).replace("\n", "\r\n") for side in (0, 1))
    write_files(tmp_path, {"main.tex": FRAMES["a.tex"] % "\\input{my part/b}", "my part/b.tex": wrong.encode()})
    (part := tmp_path / "my part/b.tex").chmod(0o640)

    lines = wrong.splitlines(keepends=True)
    results = json.loads(command("main.tex", "--format", "sarif").stdout)["runs"][0]["results"]
    (changes := [item["fixes"][0]["artifactChanges"][0] for item in results]).reverse()
    assert {change["artifactLocation"]["uri"] for change in changes} == {"my%20part/b.tex"}
    offered = [
        (*item["deletedRegion"].values(), item["insertedContent"]["text"])
        for change in changes
        for item in change["replacements"]
    ]
    for line, start, _, stop, text in sorted(offered, reverse=True):
        lines[line - 1] = lines[line - 1][: start - 1] + text + lines[line - 1][stop - 1 :]
    assert "".join(lines) == right

    shown = command("main.tex", "--diff")
    assert (shown.exit_code, part.read_bytes()) == (1, wrong.encode())
    subprocess.run(["git", "apply"], input=shown.stdout_bytes, check=True, capture_output=True)
    assert part.read_bytes() == right.encode()

    part.write_bytes(wrong.encode())
    part.chmod(0o640)
    assert command("main.tex", "--fix").exit_code == command("main.tex", "--diff").exit_code == 0
    assert (part.read_bytes(), part.stat().st_mode & 0o777) == (right.encode(), 0o640)


def test_what_is_ignored_rejected_doubtful_or_code_stays(tmp_path):
    kept = "Each adress has a seperate queue. We call `recieve` on it. We read alloud “the the sign”."
    paper = write_files(tmp_path, {"a.md": " ".join(slip[0] for slip in SLIPS[1:6]) + " " + kept}) / "a.md"

    def reject(audit):
        no = {"decision": Decision(verdict="reject")}
        findings = (item.model_copy(update=no) if item.subject == "seperate" else item for item in audit.findings)
        return audit.model_copy(update={"findings": tuple(findings)})

    assert fix(request(paper, ignore=[{"check": "writing", "subject": "adress"}]), reject) == 5
    assert paper.read_text().endswith(kept)


def test_only_a_source_on_disk_is_fixed(tmp_path):
    archive = write_archive(tmp_path / "a.zip", {"a.tex": FRAMES["a.tex"] % SLIPS[0][0]})
    for paper in (archive, DATA / "sample/paper.pdf"):
        with pytest.raises(InputError, match="Give the LaTeX or Markdown source"):
            fix(request(paper))


@pytest.mark.parametrize(
    ("name", "source", "quote", "old", "new", "expected"),
    [
        ("a.tex", "A rate of $10^{-3}$ is used.", "rate of 10^-3 is", "10^-3", "0.01", "A rate of $0.01$ is used."),
        ("a.tex", "at $3 \\times 10^{-4}$.", "at 3 × 10^-4.", "3 × 10^-4", "5×10^-4", "at $0.0005$."),
        ("a.tex", "gains \\textbf{7.1}\\% % 7.1\\%", "gains 7.1%", "7.1%", "7.4%", "gains \\textbf{7.4}\\% % 7.1\\%"),
        (
            "a.md",
            "We drop 0.1, and step by 0.1 or 0.15.",
            "and step by 0.1",
            "0.1",
            "0.2",
            "We drop 0.1, and step by 0.2 or 0.15.",
        ),
        ("a.md", "| 7.5 | 7.5 |", "7.5 | 7.5", "7.5", "7.6", None),
        ("a.tex", "A rate of \\lr.", "A rate of 0.1.", "0.1", "0.2", None),
        (
            "a.py",
            "add('--lr', default=1e-2)",
            "add('--lr', default=1e-2)",
            "1e-2",
            "10^-3",
            "add('--lr', default=0.001)",
        ),
        ("a.py", "steps = 500", "steps = 500", "500", "10,000", "steps = 10000"),
    ],
)
def test_a_value_is_changed_where_it_is_written(tmp_path, name, source, quote, old, new, expected):
    at = (CodeEvidence if name == "a.py" else PaperEvidence)(path=name, line=1, end_line=1, quote=quote)
    file = Source(write_files(tmp_path, {name: source}) / name, name)
    assert (file.changed() if file.make(Edit(at=at, old=old, new=new)) else None) == expected


def test_a_setting_has_a_patch_for_each_side_and_is_never_fixed_unasked(tmp_path):
    code = "import torch\noptimizer = torch.optim.SGD(model.parameters(), lr=0.1, momentum=0.9)\n"
    text = FRAMES["a.tex"] % "We train by SGD with a learning rate of $10^{-2}$ and a momentum of 0.9."
    write_files(tmp_path, {"a.tex": text, "code/train.py": code})
    asked = Request(paper=str(tmp_path / "a.tex"), code=str(tmp_path / "code"), config=load_config())
    assert fix(asked) == 0
    bundle = run.check(asked)
    (finding,) = paperaudit.check(asked.paper, asked.code).findings
    added = [re.findall(r"(?m)^\+(?!\+)(.*)", patch_for(edit, bundle).decode()) for edit in finding.edits]
    assert added == [
        ["We train by SGD with a learning rate of $0.1$ and a momentum of 0.9."],
        ["optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)"],
    ]
    (tmp_path / "a.tex").write_text(text.replace("10^{-2}", "0.5"))
    assert patch_for(finding.edits[0], bundle) is None
