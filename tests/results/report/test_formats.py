import csv
import io
import json
from pathlib import Path

import pytest
from audits import stored_bundle, stored_finding
from markdown_it import MarkdownIt

from paperaudit.modules.results.report import compiler, markdown, sarif, spreadsheet, terminal
from paperaudit.modules.results.report.locations import Locations

HERE = Locations(Path("/"), "my paper.pdf")


def audit_with(**fields):
    return stored_bundle(findings=(stored_finding(**fields),)).audit


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1", '"=1', "＝1"])
def test_no_cell_can_become_a_formula(text):
    written = spreadsheet.findings_csv(audit_with(observation=text))
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(written), delimiter=separator) for cell in row]
        assert not any(cell.strip(' "').startswith(tuple("=+-@＝")) for cell in cells)


def test_terminal_escapes_are_spelt_out(capsys):
    audit = audit_with(observation="a\x1b[2J\u202eb\nc", suggestion="\x07")
    terminal.print_summary(audit)
    for text in (capsys.readouterr().out, compiler.compiler_text(audit, HERE), markdown.markdown_report(audit)):
        assert not set(text) & set("\x1b\u202e\x07")
        assert "x1b" in text


def test_markdown_shows_markup_as_text():
    text = "<img src=x> ![a](http://b) **c** # d | e"
    html = MarkdownIt().render(markdown.markdown_report(audit_with(observation=text)))
    assert "&lt;img src=x&gt; ![a](http://b) **c** # d | e" in html


def test_compiler_text_starts_at_the_accused_line():
    assert compiler.compiler_text(audit_with(), HERE).startswith(
        "train.py:1: error: The épochs differ. [code/setting f1]"
    )


def test_sarif_has_all_that_github_requires():
    (run,) = json.loads(sarif.sarif(audit_with(), HERE))["runs"]
    (rule,), (result,) = run["tool"]["driver"]["rules"], run["results"]
    assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
    assert (result["ruleId"], result["level"]) == (rule["id"], "error")
    assert result["partialFingerprints"] == {"primaryLocationLineHash": "f1:1"}
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "train.py"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 11},
    }
    assert result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20paper.pdf"
    assert "[page 1](1)" in result["message"]["text"]


def test_sarif_without_findings_still_has_rules():
    (run,) = json.loads(sarif.sarif(stored_bundle().audit, HERE))["runs"]
    assert (run["results"], [rule["id"] for rule in run["tool"]["driver"]["rules"]]) == ([], ["code"])
