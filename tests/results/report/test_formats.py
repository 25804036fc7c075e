import csv
import io
import json
from pathlib import Path

import pytest
from audits import stored_bundle, stored_finding
from markdown_it import MarkdownIt

from paperaudit.modules.core.records.claim import Negotiation, SettingRow
from paperaudit.modules.core.records.finding import Turn
from paperaudit.modules.core.records.plan import PlanEntry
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
    terminal.print_summary(stored_bundle(findings=audit.findings), Path("out"))
    for text in (capsys.readouterr().out, compiler.compiler_text(audit, HERE), markdown.markdown_report(audit)):
        assert not set(text) & set("\x1b\u202e\x07")
        assert "x1b" in text


def test_markdown_shows_markup_as_text():
    text = "<img src=x> ![a](http://b) **c** # d | e"
    html = MarkdownIt().render(markdown.markdown_report(audit_with(observation=text)))
    assert "&lt;img src=x&gt; ![a](http://b) **c** # d | e" in html


def test_markdown_groups_by_impact_and_keeps_apart_what_is_no_finding():
    paper, code, _ = stored_finding().evidence
    turns = [("defence", "A script overrides it."), ("adjudicator", "No script is run."), ("arbiter", "It stands.")]
    heard = stored_finding(impact="results", trace=tuple(Turn(speaker=who, text=text) for who, text in turns))
    audit = stored_bundle(
        findings=(heard, stored_finding(id="f2", impact="presentation")),
        appendix=(stored_finding(id="f3", observation="A trifle."),),
        settings=(SettingRow(name="epochs", stated="20", used="2", match="unchecked", paper=paper, code=(code,)),),
        negotiation=Negotiation(rounds=1, stop_reason="all_valid", candidates=4, objections=2, anchored=1, changed=1),
        plan=(PlanEntry(id="e1", title="Run", patch="--- a/run.py\n+++ b/run.py\n@@ -1 +1 @@\n-a\n+b\n"),),
    ).audit
    opening, *parts = markdown.markdown_report(audit).split("\n## ")
    sections = dict(part.split("\n", 1) for part in parts)
    assert "2 errors. They bear on: results 1, presentation 1." in opening
    assert "Hearing of 4 candidates: 2 objections" in sections["What was checked"]
    assert all(text in sections["Findings that bear on results"] for _, text in turns)
    assert "`f2`" in sections["Findings that bear on presentation"]
    assert "| 20 (page 1) | 2 (train.py:1) |" in sections["Unconfirmed settings"]
    assert "Stated and used settings" not in sections
    assert "touches run.py" in sections["Reproduction plan"]
    assert "A trifle." in sections["Appendix"]


def test_a_setting_accuses_only_while_its_finding_stands():
    paper, code, _ = stored_finding().evidence
    rows = (SettingRow(name="epochs", stated="20", used="2", match="mismatch", paper=paper, code=(code,)),)
    assert "| mismatch |" in markdown.markdown_report(stored_bundle(settings=rows, findings=(stored_finding(),)).audit)
    assert "| set aside |" in markdown.markdown_report(stored_bundle(settings=rows).audit)


def test_a_finding_is_one_workflow_command():
    audit = audit_with(observation="50%\n::warning::x", evidence=stored_finding().evidence[:1])
    (line,) = compiler.github_text(audit, Locations(Path("/"), "a,b:c.pdf")).splitlines()
    assert line.startswith("::error file=a%2Cb%3Ac.pdf,line=1,title=code/setting::a,b:c.pdf:1: error: 50%25 ::warning")
    assert "%0A    fix: Use 20." in line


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
