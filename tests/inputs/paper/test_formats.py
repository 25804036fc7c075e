import json

from files import write_files

import paperaudit
from paperaudit.modules.conference.listings.folder import read_papers
from paperaudit.modules.evaluation.dataset import read_dataset
from paperaudit.modules.inputs.paper import formats

READER = """
from paperaudit.modules.inputs.paper.builder import PaperBuilder, Piece

def read(path, limits):
    paper = PaperBuilder()
    paper.prose([Piece(path.read_text(), path.name, 1)])
    return paper.build(path, "org", "key")
"""


def test_a_format_is_its_reader_and_one_row(tmp_path, monkeypatch):
    row = {"slug": "one", "discrepancy_id": "1", "discrepancy_description": "The rate differs."}
    files = {"org_reader.py": READER, "papers/one/paper.org": "We fit the the model.", "papers/one/code/a.py": "x = 1"}
    write_files(tmp_path, files | {"rows.jsonl": json.dumps(row)})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(formats, "FORMATS", [*formats.FORMATS, formats.Format("Org", (".org",), "org_reader:read")])
    paper = str(tmp_path / "papers/one/paper.org")

    audit = paperaudit.check(paper)
    assert (audit.paper.format, [finding.rule for finding in audit.findings]) == ("org", ["doubled-word"])
    assert [entry.paper for entry in read_papers(tmp_path / "papers", tmp_path / "out")] == [paper]
    assert [pair.paper for pair in read_dataset(tmp_path / "rows.jsonl", tmp_path / "papers", False)[0]] == [paper]


def test_a_folder_of_papers_holds_every_format(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a.qmd", "b.Rmd", "c.ltx", "d.tar.gz", "notes.txt", "README.md"], "x"))
    assert [entry.id for entry in read_papers(tmp_path, tmp_path / "out")] == ["a", "b", "c", "d"]
