import pytest
from builders import make_paper
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.conference.links import own_link, repository_url
from paperaudit.modules.core.records.paper import Passage, Place

OURS = "https://github.com/ada/moon-net"
BASELINE = "For the baseline we use the authors' implementation at https://github.com/bo/rings."


@pytest.mark.parametrize(
    "sentence",
    [
        f"Our code is available at {OURS}.",
        "Code and models: github.com/ada/moon-net",
        f"We release all scripts ({OURS}.git).",
        "Code to reproduce every experiment is at https: //github.com/ada/ moon- net.",
    ],
)
def test_the_papers_own_link_is_told_from_a_baselines(sentence):
    assert own_link(make_paper(BASELINE, sentence)).url == OURS


@pytest.mark.parametrize(
    "sentences",
    [
        [BASELINE],
        [f"Our implementation is based on {OURS}."],
        [f"Images were resized with a small tool, {OURS}."],
        [f"Our code is at {OURS}.", "Our code is at https://github.com/ada/other."],
        ["Our code is at https://github.com.example.org/ada/moon-net."],
        [Passage(text=f"Ada. Code available at {OURS}, 2020.", kind="reference", place=Place(page=9))],
    ],
)
def test_no_link_is_taken_in_doubt(sentences):
    assert own_link(make_paper(*sentences)) is None


@pytest.mark.parametrize(("citing", "found"), [("Our code is public.^2", True), ("We use their tokenizer.^2", False)])
def test_a_bare_footnote_is_judged_by_the_sentence_that_cites_it(citing, found):
    footnote = Passage(text=f"^2 {OURS}", kind="footnote", section=0, place=Place(page=1))
    assert (own_link(make_paper(citing, footnote)) is not None) == found


@pytest.mark.parametrize(
    ("citing", "section", "found"),
    [
        ("The implementation of MoonNet is available^1.", None, True),
        ("The implementation of RingNet is available^1.", 0, False),
        ("Moons are tracked with RingNet^1.", None, False),
    ],
)
def test_a_footnote_is_as_prominent_as_the_sentence_that_offers_it(citing, section, found):
    sentence = Passage(text=citing, section=section, place=Place(page=1))
    footnote = Passage(text=f"1. {OURS}", kind="footnote", section=0, place=Place(page=1))
    assert (own_link(make_paper(sentence, footnote)) is not None) == found


def test_a_hyperlink_mends_an_address_that_broke_across_lines():
    link = own_link(make_paper("Our code is at https://github.com/ada/moon net.", links=(OURS,)))
    assert (link.url, link.exact) == (OURS, True)


@given(st.lists(st.sampled_from(["https://", "github.com", "/", "@", ".", "..", "a", "-", " ", ":", "tree", "x.org"])))
def test_an_address_from_a_paper_always_leads_to_a_known_host(parts):
    url = repository_url("".join(parts))
    assert url is None or (url.startswith("https://github.com/") and "/../" not in f"{url}/" and "@" not in url)
