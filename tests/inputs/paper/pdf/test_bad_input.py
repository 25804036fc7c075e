import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import PROSE, Sheets

from paperaudit.modules.checks.figures.legibility import low_resolution, tiny_text
from paperaudit.modules.checks.figures.placement import overflows, overlaps
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.pdf.reader import read_pdf

FRAGMENTS = [PROSE, "Table 1:", "Figure 2.", "References", "1 Introduction", "A. Proofs", "[1] Marsh.", "x = 1", "(1)"]
FRAGMENTS += ["3.5 4.5", "7", "-", "tide-", "Abstract", "Algorithm 1", "±", "a    b", "Appendix A"]
MARKS = st.tuples(
    st.sampled_from(FRAGMENTS),
    st.sampled_from([72, 90, 200, 316, 500]),
    st.sampled_from([0, 4, 12, 12, 30, -40]),
    st.sampled_from([5, 8, 10, 10, 14]),
    st.booleans(),
)


def scan():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_image(page.rect, pixmap=Sheets().prose().page.get_pixmap())
    return document.tobytes()


def encrypted(password):
    return Sheets().prose().document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="a", user_pw=password)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (scan, "may be a scan"),
        (lambda: encrypted("secret"), "is encrypted"),
        (lambda: b"", "is empty"),
        (lambda: Sheets().prose().turn().prose().document.tobytes()[:-300], "cut short"),
        (lambda: b"<html>Please sign in</html>", "not a PDF"),
        (lambda: b"%PDF-1.7\nnothing more", "too damaged"),
    ],
)
def test_one_line_names_the_file_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "draft.pdf").write_bytes(content())
    with pytest.raises(InputError, match=rf"\A.*draft\.pdf.*{cause}.*\Z"):
        read_pdf(path, Limits())


def test_a_file_that_opens_without_a_password_is_read(tmp_path):
    (path := tmp_path / "draft.pdf").write_bytes(encrypted(""))
    assert read_pdf(path, Limits()).title == "Tides of Shallow Lagoons"


def test_the_page_limit(tmp_path):
    with pytest.raises(InputError, match=r"raise limits\.pages"):
        Sheets().turn().turn().read(tmp_path, pages=2)


@given(st.lists(MARKS, min_size=1, max_size=40))
def test_any_arrangement_of_text_gives_a_whole_paper(tmp_path_factory, marks):
    sheets = Sheets()
    sheets.document = pymupdf.open()
    sheets.turn().skip(250)
    for text, x, step, size, bold in marks:
        sheets.put(x, sheets.skip(step).y % 400 + 150, text, size, bold)
    try:
        paper = sheets.read(tmp_path_factory.mktemp("any"))
    except InputError:
        assert not any(PROSE in text for text, *_ in marks)
        return
    assert all(passage.text and passage.place.page == 1 and passage.place.boxes for passage in paper.passages)
    assert all(paper.passages[item.passage].kind == "caption" for item in (*paper.figures, *paper.tables))
    assert all(len({len(row.cells) for row in table.rows}) <= 1 for table in paper.tables)
    assert all(found.evidence for rule in (overflows, overlaps, tiny_text, low_resolution) for found in rule(paper))
