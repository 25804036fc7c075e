import csv
import re

import pytest
from conferences import MISSPELT, decide_all, run_here, write_paper
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.conference.letters import _prose, write_letters
from paperaudit.modules.conference.mail import as_html, as_text
from paperaudit.modules.core.errors import InputError

HOSTILE = "=1+1 <img src=x> ![a](http://example.org/a.png) {{ 7*7 }}"


@pytest.fixture
def layout(tmp_path):
    write_paper(tmp_path, "a", MISSPELT, "It is hard to seperate them.")
    write_paper(tmp_path, "b", MISSPELT)
    (tmp_path / "papers.csv").write_text(
        f"id,paper,title,authors,email\na,a.md,{HOSTILE},Ada Müller,ada@example.org\nb,b.md\n", encoding="utf-8"
    )
    run_here(tmp_path / "papers.csv", tmp_path / "out")
    layout = Layout(tmp_path / "out")
    decide_all(layout.audit("a"), "accept", "recieve", note="Between us: sloppy.")
    decide_all(layout.audit("a"), "unsure", "seperate")
    decide_all(layout.audit("b"), "reject")
    return layout


def merge_rows(layout):
    with (layout.letters / "merge.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_letter_holds_the_accepted_findings_with_quotes_and_fixes_and_nothing_private(layout):
    assert write_letters(layout).letters == ["a"]
    files = sorted(layout.letters.iterdir())
    assert [file.name for file in files] == ["a.html", "a.md", "merge.csv"]
    for text in (file.read_text(encoding="utf-8") for file in files):
        assert all(words in text for words in ("Dear Ada Müller,", MISSPELT, "receive"))
        assert not any(words in text for words in ("seperate", "sloppy", "Reviewer 2"))


def test_a_papers_words_stay_text(layout):
    write_letters(layout)
    page = (layout.letters / "a.html").read_text(encoding="utf-8")
    assert "<img" not in page and "{{ 7*7 }}" in page
    (row,) = merge_rows(layout)
    assert (row["title"], row["email"]) == (f"'{HOSTILE}", "ada@example.org")
    assert row["subject"] == f"Notes on your paper “{HOSTILE}”"


@given(st.lists(st.sampled_from([*"`` a()*_\\<>[]!&#", "![a](b)", "<b>", "`x`"])).map("".join).filter(str.strip))
def test_a_findings_words_become_text_or_code_and_nothing_else(words):
    letter = f"A {_prose(words)}"
    assert set(re.findall(r"<(\w+)", as_html(letter).partition("<body")[2])) <= {"p", "code"}
    assert re.sub("[` ]", "", as_text(letter)) == re.sub("[` ]", "", f"A{words}\n")


def test_the_template_can_be_replaced_and_a_faulty_one_changes_nothing(layout):
    write_letters(layout)
    (template := layout.out / "letter-template.md").write_text("Paper {{ id }}: {{ findings | length }}\n")
    write_letters(layout)
    for faulty in ("{{ findings[0].note }}", "{% for %}"):
        template.write_text(faulty)
        with pytest.raises(InputError, match=r"letter-template\.md"):
            write_letters(layout)
    assert (layout.letters / "a.md").read_text() == "Paper a: 1\n"


def test_an_edit_is_kept_but_no_letter_outlives_its_findings(layout):
    write_letters(layout)
    (layout.letters / "a.md").write_text("In my own words.\n")
    write_letters(layout)
    assert merge_rows(layout)[0]["body"] == "In my own words.\n"
    decide_all(layout.audit("a"), "reject")
    assert "was edited" in write_letters(layout).notes[0]
    assert (layout.letters / "edited/a-1.md").read_text() == "In my own words.\n"
    assert not list(layout.letters.glob("a.*")) and not merge_rows(layout)
