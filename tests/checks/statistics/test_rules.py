import pytest
from builders import make_context, make_paper
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from paperaudit.modules.checks import statistics
from paperaudit.modules.checks.statistics.reported_tests import reported_tests


def severities(*sentences):
    return [finding.severity for finding in statistics.rules(make_context(make_paper(*sentences))).findings]


@pytest.mark.parametrize(
    "text",
    [
        "t(10) = 2.228, p = .05",
        "t(10) = −2.228, P = 0.05",
        "t_10 = 2.228; p = .05",
        "F(2, 10) = 4.103, MSE = 6.1, p = .05",
        "χ^2(3, N = 1,200) = 7.815, p = .05",
        "G²(3) = 7.815, p = .05",
        "Q_within(3) = 7.815, p = .05",
        "r(10) = .576, p = .05",
        "z = 1.960, p = 5 × 10^-2",
    ],
)
def test_the_critical_values_of_the_tables_give_five_per_cent(text):
    (test,) = reported_tests(text)
    assert test.p == pytest.approx(0.05, abs=1e-4)
    assert severities(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t(28) = 1.20, p = .03", ["error"]),
        ("t(28) = 3.20, ns", ["error"]),
        ("t(28) = 2.20, p = .01", ["warning"]),
        ("t(28) = 1.80, p = .04", ["warning"]),  # would fit a one-sided test
        ("t(28) = 2.0, p < .05", []),  # 2.05 rounds to it
        ("z = 1.165, p = .247", []),  # .244
        ("t(28) = 9.20, p = .000", []),
        ("F(1, 28) < 1, ns", []),
        ("t(28) = 2,20, p = 0,5", []),
        ("t(0) = 2.20, p = .5", []),
        ("By permutation, t(28) = 2.20, p = .01", []),
    ],
)
def test_only_a_changed_decision_is_an_error(text, expected):
    assert severities(text) == expected


def test_a_stated_method_excuses_only_what_it_explains():
    assert severities("All tests are one-tailed.", "t(28) = 1.80, p = .04") == []
    assert severities("All tests are one-tailed.", "t(28) = 1.20, p = .03") == ["error"]
    assert severities("We apply a Bonferroni correction.", "t(28) = 2.20, p = .11") == []
    assert severities("We apply a Bonferroni correction.", "t(28) = 2.20, p = .001") == ["warning"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The odds rose (OR = 2.45, 95% CI 1.10 to 1.90).", 1),
        ("It fell, b = 0.31, 95% CI [−0.52, −0.10].", 1),
        ("The odds rose (OR = 1.45, 95% CI 1.10–1.90).", 0),
        ("It is 1.9 (95% CI 1.10 to 1.88).", 0),
        ("It is 84.5% (95% CI 0.81 to 0.88).", 0),
        ("It rose, t(28) = 2.20, 95% CI [0.10, 0.90].", 0),
    ],
)
def test_an_estimate_outside_its_interval(text, count):
    assert severities(text) == ["warning"] * count


@given(st.floats(0, 6), st.integers(2, 500), st.integers(1, 8), st.integers(1, 3), st.integers(2, 4))
def test_a_faithful_result_is_read_and_passes_however_it_is_rounded(size, df, groups, places, p_places):
    results = {
        f"t({df}) = {-size:.{places}f}": 2 * stats.t.sf(size, df),
        f"F({groups}, {df}) = {size:.{places}f}": stats.f.sf(size, groups, df),
        f"χ2({groups}) = {size:.{places}f}": stats.chi2.sf(size, groups),
        f"r({df}) = {size / (size**2 + df) ** 0.5:.{places}f}": 2 * stats.t.sf(size, df),
        f"z = {size:.{places}f}": 2 * stats.norm.sf(size),
    }
    text = "; ".join(f"{head}, p = {p:.{p_places}f}" for head, p in results.items())
    assert len(list(reported_tests(text))) == len(results)
    assert severities(text) == []


@given(st.floats(0, 1.5), st.integers(2, 500))
def test_a_small_statistic_called_significant_is_an_error(size, df):
    assert severities(f"t({df}) = {size:.2f}, p < .01") == ["error"]


def test_subscripts_and_a_negative_p():
    assert severities("t~42~ = 1.15, p = .01", "F_(1,42) = 2.10, p = .02", "F~1,42~ = 2.10, p = .02") == ["error"] * 3
    assert severities("By permutation, t(86) = -2.41, p = -.02") == ["error"]
    assert severities("At t_2 = 1.15, p = .01") == []
