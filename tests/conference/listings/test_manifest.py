import csv
import io
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from paperaudit.modules.conference.listings.ids import id_from, is_safe
from paperaudit.modules.conference.listings.manifest import read_manifest
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.errors import InputError

CLEAN = "id,paper,code,revision\n007,müller.pdf,code/a,\nb,/abs/b.pdf,https://example.org/b.git,v1.10\n"


def read(folder, content):
    file = folder / "papers.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_manifest(file)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("id,", "Paper ID,").replace("code/a,", "code/a,#N/A"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("id,paper,code,revision", "ID,Paper ,CODE,Revision"),
        "Accepted papers, 2025,,\n,,,\n" + CLEAN.replace("\nb", "\n,,,\n\nb") + ",,,\n",
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("code/a,", "code\\a,N/A"),
        CLEAN.replace("\nb", "\nid,paper,code,revision\nb"),
    ],
)
def test_a_spreadsheets_manifest_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [
        Entry(id="007", paper=str(tmp_path / "müller.pdf"), code=str(tmp_path / "code/a")),
        Entry(id="b", paper="/abs/b.pdf", code="https://example.org/b.git", revision="v1.10"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\nid,paper\na,a.pdf\nA,b.pdf\n", "row 5 repeats the id 'A' of row 4"),
        ("id,paper\n../up,a.pdf\n", "row 2: the id '../up' cannot name a folder"),
        ("id,paper\na,\n,b.pdf\n", "row 2 has no paper.*row 3 has no id"),
        ("id,paper\na,one,two.pdf\n", "row 2 has more cells"),
        ('id,paper\na,"a.pdf\nb,b.pdf\n', "row 2 opens a quote"),
        ('id,paper\na,"a.pdf\nb,"b.pdf\n', "row 2 has a line break"),
        ("id,paper,Code URL\na,a.pdf,x\n", "rename the column 'code url'"),
        ("id,paper,paper\n", "`paper` twice"),
        ("name,file\na,a.pdf\n", "no row names the columns"),
        (b"PK\x03\x04\x14\x00\xff\xfe", "CSV UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_row(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@given(
    st.lists(st.text('ab ,;|"é', max_size=8).map("a{}.pdf".format), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_whatever_a_csv_writer_saves_is_read_back(tmp_path_factory, names, separator):
    text, folder = io.StringIO(), tmp_path_factory.getbasetemp()
    csv.writer(text, delimiter=separator).writerows([("id", "paper"), *enumerate(names)])
    assert [entry.paper for entry in read(folder, text.getvalue())] == [str(folder / name) for name in names]


@given(st.text(min_size=1, max_size=80))
def test_any_name_gives_an_id_that_is_safe_and_fits_a_file_name(name):
    assert is_safe(id_from(name))
    assert len(f"{id_from(name)}.json".encode()) <= 255


def save_workbook(folder, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet["A4"].number_format = "000"
    book.save(folder / "papers.xlsx")
    return folder / "papers.xlsx"


def test_a_workbook_reads_like_its_csv(tmp_path):
    header = ["ID", "Paper", "Code", "Authors", "E-mail"]
    rows = [["Accepted"], [], header, [7, "a.pdf", None, "Ada,\nBo", "a@example.org"], [12.0, " b.pdf", "b", *"  ?"]]
    assert read_manifest(save_workbook(tmp_path, notes=[["Ask Bo"]], papers=rows)) == [
        Entry(id="007", paper=str(tmp_path / "a.pdf"), authors="Ada, Bo", email="a@example.org"),
        Entry(id="12", paper=str(tmp_path / "b.pdf"), code=str(tmp_path / "b")),
    ]


def test_a_doubtful_workbook_is_refused_with_the_cause(tmp_path):
    rows = [["id", "paper"], [datetime(2025, 3, 12), "a.pdf"]]
    with pytest.raises(InputError, match="row 2: the id '2025-03-12"):
        read_manifest(save_workbook(tmp_path, papers=rows))
    with pytest.raises(InputError, match="'oral' and 'poster' each list papers"):
        read_manifest(save_workbook(tmp_path, oral=rows, poster=rows))
    (tmp_path / "papers.xlsx").write_text(CLEAN)
    with pytest.raises(InputError, match="is no workbook"):
        read_manifest(tmp_path / "papers.xlsx")


def test_supplements_are_paths_or_addresses(tmp_path):
    (entry,) = read(tmp_path, "id,paper,supplement\na,a.pdf,si.pdf; https://example.org/more.pdf\n")
    assert entry.supplements == (str(tmp_path / "si.pdf"), "https://example.org/more.pdf")
