import pytest

from paperaudit.modules.checks.citations.venues import venues_differ


@pytest.mark.parametrize(
    ("one", "other", "differ"),
    [
        ("NIPS", "Advances in Neural Information Processing Systems 30", False),
        ("Phys. Rev. Lett.", "Physical Review Letters", False),
        ("BMVC", "British Machine Vision Conference", False),
        ("International Conference on Management of Data", "SIGMOD Conference", False),
        ("ECCV", "Lecture Notes in Computer Science", False),
        ("", "Nature", False),
        ("ICML", "ICLR", True),
        ("Nature", "Science", True),
        ("Journal of Coastal Research", "CVPR", True),
    ],
)
def test_venues_differ_only_when_they_have_nothing_in_common(one, other, differ):
    assert venues_differ(one, other) == venues_differ(other, one) == differ
