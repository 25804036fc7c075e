import json

import pytest

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.evaluation.dataset import read_dataset

URLS = {
    "paper_url_versioned": "https://example.org/1v2.pdf",
    "code_url_versioned": "https://example.org/a/Net/tree/abcdef123",
}
OLD = {"discrepancy_id": "d1", "discrepancy_description": "The sign differs.", **URLS}
NEW = {
    "discrepancy_id": "d2",
    "discrepancy_description_gpt": "",
    "discrepancy_description_gemini": "A layer is missing.",
    "discrepancy_type": "Code Omission",
    **URLS,
}


def dataset(tmp_path, *rows, start="", end="\n"):
    path = tmp_path / "rows.jsonl"
    path.write_bytes((start + "".join(json.dumps(row) + end for row in rows)).encode())
    return path


def pair_folder(tmp_path, name):
    (tmp_path / "pairs" / name / "code").mkdir(parents=True)
    (tmp_path / "pairs" / name / "paper.md").touch()
    return tmp_path / "pairs"


@pytest.mark.parametrize("name", ["Net", "net-abcdef1", "d2"])
def test_rows_of_both_versions_make_one_pair(tmp_path, name):
    path = dataset(tmp_path, OLD, NEW, start="\ufeff", end="\r\n\r\n")
    [pair], missing = read_dataset(path, pair_folder(tmp_path, name), online=False)
    assert [(item.description, item.type) for item in pair.known] == [
        ("The sign differs.", None),
        ("A layer is missing.", "code_omission"),
    ]
    assert (pair.code, missing) == (str(tmp_path / "pairs" / name / "code"), [])


def test_a_pair_that_the_folder_lacks_is_downloaded_only_when_online(tmp_path):
    path, folder = dataset(tmp_path, OLD | {"slug": "here"}, NEW), pair_folder(tmp_path, "here")
    assert read_dataset(path, folder, online=False)[1] == ["net-abcdef1"]
    pairs, _ = read_dataset(path, folder, online=True)
    assert [pair.paper for pair in pairs] == [str(folder / "here" / "paper.md"), URLS["paper_url_versioned"]]


def test_a_row_cannot_name_a_local_file_or_an_unsafe_folder(tmp_path):
    path = dataset(tmp_path, OLD | {"slug": "../up"}, NEW | {"paper_url_versioned": "/home/me/draft.pdf"})
    pairs, missing = read_dataset(path, None, online=True)
    assert ([pair.id for pair in pairs], missing) == (["-up"], ["net-abcdef1"])


@pytest.mark.parametrize(
    ("rows", "message"),
    [([], "empty"), ([OLD, [1]], ":2: not a JSON object"), ([URLS], ":1: the row needs discrepancy_id")],
)
def test_a_bad_dataset_is_named_with_its_line(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_dataset(dataset(tmp_path, *rows), None, online=True)


def test_slugs_that_name_one_folder_make_one_pair(tmp_path):
    path = dataset(tmp_path, OLD | {"slug": "NET"}, NEW | {"slug": "net"})
    [pair], _ = read_dataset(path, pair_folder(tmp_path, "net"), online=False)
    assert [item.id for item in pair.known] == ["d1", "d2"]
