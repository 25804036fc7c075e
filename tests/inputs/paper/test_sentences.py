import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.inputs.paper.sentences import split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Marsh et al. (2019) use a rate of 0.5, e.g. In Fig. 3.", "We do not."],
        ["It follows J. R. Reed.", "See Appendix A.", "Tides rise!", "Do they?"],
        ["Figure 1. Heights of the tide.", "Higher is better."],
        ["2.1. Gauges are read daily.^3", "It rose by 2.5.", "Then it fell."],
    ],
)
def test_boundaries(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@given(st.text(" .!?)A1a^\n"))
def test_no_character_is_lost(text):
    kept = "".join(text[start:end] for start, end in split_sentences(text))
    assert "".join(kept.split()) == "".join(text.split())
