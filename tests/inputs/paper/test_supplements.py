import pymupdf
from files import write_archive, write_files

import paperaudit
from paperaudit.modules.checks.shared.text import paper_text
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.html.marks import highlights
from paperaudit.modules.results.report.html.sheets import kept_sheets

CODE = """import argparse, torch
parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.1)
args = parser.parse_args()
optimizer = torch.optim.SGD(model.parameters(), lr=args.lr)
"""


def tex(body):
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def pdf(path, *lines):
    with pymupdf.open() as document:
        page = document.new_page()
        for at, line in enumerate(lines):
            page.insert_text((72, 100 + 40 * at), line, fontsize=11 if at else 18)
        document.save(path)
    return str(path)


def places(audit):
    return [(finding.rule, wording.place(finding.evidence[0])) for finding in audit.findings]


def test_a_supplements_settings_count_as_the_papers(tmp_path):
    text = "# Details\n\n## Training\n\nWe train by SGD with a learning rate of 0.01.\n"
    write_files(tmp_path, {"a/paper.md": "# Leaves\n\nWe sort leaves.\n", "more/s.md": text, "code/train.py": CODE})
    assert not paperaudit.check(tmp_path / "a/paper.md", tmp_path / "code").findings
    audit = paperaudit.check(tmp_path / "a/paper.md", tmp_path / "code", supplements=tmp_path / "more/s.md")
    assert places(audit) == [("setting", "../more/s.md:5")]


def test_a_supplements_pages_are_not_the_papers(tmp_path):
    main = pdf(tmp_path / "paper.pdf", "Sorting Leaves", "We sort leaves by their shape and by their colour.")
    more = pdf(tmp_path / "si.pdf", "Further Details", "We dried each of the the leaves for two days.")
    audit, paper = paperaudit.check(main, supplements=[more, more]), read_paper(main, Limits(), [more])
    assert places(audit) == [("doubled-word", "si.pdf, page 1")]
    sheets = kept_sheets(paper, tmp_path)
    assert len(sheets) == 1
    assert not highlights(paper, sheets, audit.findings)
    assert "[supplement: si.pdf]\n[supplement, page 1]" in paper_text(paper)
    assert paper.digest != read_paper(main, Limits()).digest


def test_a_latex_folders_supplement_is_read_and_the_rest_is_named(tmp_path):
    files = {
        "main.tex": tex("We sort leaves."),
        "si/supplement.tex": tex("\\input{part}"),
        "si/part.tex": "We dried the the leaves.",
        "rebuttal.tex": tex("We thank the the reviewers."),
        "old_appendix.tex": tex("We sort leaves.\n\nAnd more of the the same."),
        "appendix.tex": tex("\\input{lost}"),
    }
    for source in (write_files(tmp_path / "paper", files), write_archive(tmp_path / "paper.zip", files)):
        audit = paperaudit.check(source)
        assert places(audit) == [("doubled-word", "si/part.tex:1")]
        assert [item.part for item in audit.paper.unread] == ["appendix.tex", "old_appendix.tex", "rebuttal.tex"]


def test_a_supplement_beside_a_given_file_is_named_until_it_is_given(tmp_path):
    write_files(tmp_path, {"main.tex": tex("We sort leaves."), "supplement.tex": tex("We dried them.")})
    (other := tmp_path / "other_supplement.tex").write_text(tex("We dried roots."))
    assert [item.part for item in paperaudit.check(tmp_path / "main.tex").paper.unread] == ["supplement.tex"]
    other.unlink()
    for source in (tmp_path / "main.tex", tmp_path):
        summary = paperaudit.check(source, supplements=[tmp_path / "supplement.tex"]).paper
        assert (summary.unread, [item.path for item in summary.supplements]) == ((), ["supplement.tex"])


def test_a_supplements_own_numbering_and_references_accuse_nothing(tmp_path):
    main = (
        "# Leaves\n\nTable 1 follows earlier work [1].\n\nTable 1: Counts.\n\n## References\n\n[1] A. Moss. Oaks. 2019."
    )
    more = "# More\n\nDrying follows a guide [2], as Table 2 shows.\n\nTable S1: Days.\n\n## References\n\n"
    write_files(tmp_path, {"a.md": main, "b.md": more + "[1] A. Moss. Oaks. 2019.\n\n[2] E. Lund. Ovens. 2020."})
    assert places(paperaudit.check(tmp_path / "a.md", supplements=[tmp_path / "b.md"])) == []
