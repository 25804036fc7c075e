import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paperaudit.modules.conference.listings.manifest import read_manifest
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.text import decode, read_text
from paperaudit.modules.inputs.code.reader import read_repo

SEEDED = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "é", "lr: 0.1 # µ ± °\n", "x = 1\n" * 5000 + "“Zürich” – naïve"])
def test_text_is_read_as_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "file").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "file") == text


@SEEDED
@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode())[0] == text


@SEEDED
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf"]), st.binary(min_size=8))
def test_any_bytes_are_read(mark, data):
    assert decode(mark + data)[0]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_scripts_configs_and_manifests(tmp_path, encoding):
    files = {"run.sh": "python é.py --lr 0.01\n", "a.yaml": "name: é\n", "a.csv": "id,paper\na,müller.pdf\n"}
    for name, text in files.items():
        (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_repo(str(tmp_path / "run.sh"), Limits()).files[0].text == files["run.sh"]
    assert read_mapping(tmp_path / "a.yaml") == {"name": "é"}
    assert read_manifest(tmp_path / "a.csv")[0].paper.endswith("müller.pdf")
