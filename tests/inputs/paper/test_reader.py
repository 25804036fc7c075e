import gzip

import pytest
from files import served, write_archive, write_files

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.reader import file_address, read_paper
from paperaudit.modules.results.report.html.maths import scripts

TEXTS = {
    "paper.tex": "\\documentclass{article}\n\\title{Étude}\n"
    "\\begin{document}\nOne % x\nline.\n\nTwo.\n\\end{document}\n",
    "paper.md": "---\ntitle: Étude\n---\nOne\nline.\n\nTwo.\n",
}
EXPECTED = [("Étude", 2), ("One line.", 4), ("Two.", 7)]


def lines(source, **limits):
    return [(passage.text, passage.place.line) for passage in read_paper(str(source), Limits(**limits)).passages]


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize(
    ("mark", "old", "new"),
    [("\ufeff", "", ""), ("", "\n", "\r\n"), ("", "\n", "\r"), ("", "É", "E\u0301"), ("", "\n", " \n")],
)
def test_saved_variants_read_the_same(tmp_path, name, mark, old, new):
    folder = write_files(tmp_path / "mon étude", {name: mark + TEXTS[name].replace(old, new)})
    assert lines(folder / name) == EXPECTED


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_read_the_same(tmp_path, name, encoding):
    assert lines(write_files(tmp_path, {name: TEXTS[name].encode(encoding)}) / name) == EXPECTED


def test_latex_as_a_folder_archive_or_url(tmp_path):
    files = {"paper.tex": TEXTS["paper.tex"], "rebuttal.tex": TEXTS["paper.tex"].replace("Two", "More")}
    write_files(tmp_path, {"single": gzip.compress(files["paper.tex"].encode())})
    assert lines(write_files(tmp_path / "folder", files)) == lines(tmp_path / "single") == EXPECTED
    assert lines(write_archive(tmp_path / "a.tar.gz", files)) == EXPECTED
    with served(tmp_path) as url:
        assert lines(f"{url}/a.tar.gz") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "", "is empty"),
        ("a.md", "\n\n", "has no text"),
        ("a.md", b"\x89PNG\0\0", "not text"),
        ("a.docx", "PK", "is damaged"),
        ("a.doc", "text", "word processor"),
        ("a", "<!DOCTYPE html>", "web page"),
        ("a.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:1b5d\nsize 12\n", "git lfs pull"),
        ("a.xyz", "text", "no format"),
        ("a.zip", "text", "damaged"),
    ],
)
def test_bad_input_names_the_file_and_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        lines(write_files(tmp_path, {name: content}) / name)
    assert str(caught.value).startswith(str(tmp_path / name))


def test_two_documents_are_not_chosen_between(tmp_path):
    with pytest.raises(InputError, match=r"a\.tex, b\.tex"):
        lines(write_files(tmp_path, dict.fromkeys(["a.tex", "b.tex"], TEXTS["paper.tex"])))


@pytest.mark.parametrize("limit", ["paper_mb", "text_mb"])
def test_size_limits(tmp_path, limit):
    with pytest.raises(InputError, match=f"limits.{limit}"):
        lines(write_files(tmp_path, {"a.md": "a" * 1_100_000}) / "a.md", **{limit: 1})


def test_a_download_stops_at_the_limit(tmp_path):
    with served(write_files(tmp_path, {"a.md": "a" * 1_100_000})) as url, pytest.raises(InputError, match="over 1 MB"):
        lines(f"{url}/a.md", paper_mb=1)


def test_a_landing_page_means_its_pdf():
    assert file_address("https://arxiv.org/abs/1234.56789v2") == "https://arxiv.org/pdf/1234.56789v2"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Set `n_estimators` to $k_1$ or t~9~.\n\n- One. More.\n- Two.\n\n1. Three.\n\nEnd."),
        ("a.qmd", "Set n_estimators to $k_1$ or t~9~.\n\n- One. More.\n- Two.\n\n1. Three.\n\nEnd."),
        (
            "a.tex",
            "Set \\texttt{n\\_estimators} to $k_1$ or t$_9$.\\begin{itemize}\\item One. More.\\item Two.\\end{itemize}"
            "\\begin{enumerate}\\item Three.\\end{enumerate}End.",
        ),
    ],
)
def test_lists_keep_their_items_and_a_name_its_underscore(tmp_path, name, text):
    paper = read_paper(str(write_files(tmp_path, {name: text}) / name), Limits())
    assert [(passage.text, passage.opens, passage.marker) for passage in paper.passages] == [
        ("Set n_estimators to k_1 or t_9.", True, ""),
        ("One.", True, "•"),
        ("More.", False, ""),
        ("Two.", True, "•"),
        ("Three.", True, "1."),
        ("End.", True, ""),
    ]
    assert scripts(paper.passages[0].text, paper.identifiers) == "Set n_estimators to k<sub>1</sub> or t<sub>9</sub>."


@pytest.mark.parametrize(
    ("switch", "shown"),
    [
        (r"\newboolean{a}\ifthenelse{\boolean{a}}", "No."),
        (r"\newboolean{a}\setboolean{a}{True}\ifthenelse{\boolean{a}}", "Yes."),
        (r"\newboolean{a}\atrue\ifthenelse{\not\boolean{a}}", "No."),
        (r"\def\mode{final}\ifthenelse{\equal{\mode}{draft}}", "No."),
        (r"\newtoggle{a}\toggletrue{a}\iftoggle{a}", "Yes."),
        (r"\newbool{a}\notbool{a}", "Yes."),
        (r"\ifthenelse{\isodd{\value{page}}}", "Yes."),
    ],
)
def test_one_branch_of_a_switch_is_read(tmp_path, switch, shown):
    assert lines(write_files(tmp_path, {"a.tex": switch + "{Yes.}{No.}"}) / "a.tex") == [(shown, 1)]


def test_an_html_table_keeps_its_spans(tmp_path):
    table = '<table><tr><td rowspan="2">A</td><td colspan=2>B</td></tr><tr><td>1</td><td>2</td></tr></table>'
    for name in ("a.md", "a.qmd"):
        (grid,) = read_paper(str(write_files(tmp_path, {name: table}) / name), Limits()).grids
        assert (grid.covered(), grid.rows[1].cells[2].text) == ({(1, 0): (0, 0), (0, 2): (0, 1)}, "2")
