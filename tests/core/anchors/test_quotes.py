import pytest
from builders import make_paper, make_repo
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.anchors.code import find_code
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.anchors.squash import squash

SENTENCE = "We train the naïve classifier for 200 epochs with a learning rate of 0.15 on every split."
ANCHORS = PaperAnchors(make_paper("Related work comes later.", SENTENCE))
CODE = "lr = 0.15\n\ndef step(x):\n    y = scale * x + shift\n    return y\n\nlr = 0.15\n"
REPO = make_repo({"train.py": CODE})


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("for 200 epochs", "for 200 epochs"),
        ("we train the naive  classifier", "We train the naïve classifier"),
        ("We train the naïve clasifier for 200 epochs", "We train the naïve classifier for 200 epochs"),
        ("We train ... with a learning rate of 0.15", "with a learning rate of 0.15"),
    ],
)
def test_a_slip_is_replaced_by_the_papers_words(quote, found):
    evidence = ANCHORS.find(quote)
    assert (evidence.quote, evidence.page, ANCHORS.passage_of(evidence)) == (found, 1, 1)


@pytest.mark.parametrize(
    "quote",
    [
        "We train the naïve classifier for 300 epochs",
        "a learning rate of 0.1",
        "a learning rate of 1.5",
        "",
        "…",
        "Adam",
    ],
)
def test_a_changed_number_or_an_invented_quote_is_not_found(quote):
    assert ANCHORS.find(quote) is None


def test_a_quote_has_at_most_eighty_words():
    assert len(PaperAnchors(make_paper("word " * 200)).cite(0).quote.split()) == 80


@given(st.text(), st.integers(0, 90), st.integers(0, 90))
def test_what_is_found_always_stands_in_the_paper(noise, start, end):
    evidence = ANCHORS.find(SENTENCE[start:end] + noise)
    assert evidence is None or squash(evidence.quote) in squash("Related work comes later." + SENTENCE)


@pytest.mark.parametrize(
    ("quote", "line", "span"),
    [
        ("lr = 0.15", 6, (7, 7)),
        ("lr=0.15", 1, (1, 1)),
        ("4|y = scale * x + shift\n5|return y", 99, (4, 5)),
        ("y = scale * x + shift\n# invented", 4, (4, 4)),
    ],
)
def test_code_is_anchored_at_its_real_lines(quote, line, span):
    evidence = find_code(REPO, "./train.py", quote, line)
    assert (evidence.line, evidence.end_line) == span
    assert evidence.quote == "\n".join(CODE.split("\n")[span[0] - 1 : span[1]])


@pytest.mark.parametrize(("path", "quote"), [("train.py", "lr = 0.1"), ("train.py", " "), ("../train.py", "lr = 0.15")])
def test_code_that_is_not_there_is_not_found(path, quote):
    assert find_code(REPO, path, quote) is None
