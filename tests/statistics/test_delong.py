import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

import rocedu


def naive_delong(y, *scores):
    """Each model's AUC, and their covariance matrix, straight from the grid of pairs."""
    y = np.asarray(y, dtype=bool)
    grids = np.array(
        [[[(a > b) + (a == b) / 2 for b in s[~y]] for a in s[y]] for s in map(np.array, scores)]
    )
    covariance = np.cov(grids.mean(axis=2)) / y.sum() + np.cov(grids.mean(axis=1)) / (~y).sum()
    return grids.mean(axis=(1, 2)), np.atleast_2d(covariance)


@st.composite
def two_models(draw):
    y = draw(st.permutations([0, 0, 1, 1] + draw(st.lists(st.integers(0, 1), max_size=20))))
    tied = st.integers(-2, 2).map(float)
    values = draw(st.sampled_from([tied, tied | st.floats(allow_nan=False, allow_infinity=False)]))
    scores = st.lists(values, min_size=len(y), max_size=len(y))
    return y, draw(scores), draw(scores)


def test_hanley_and_mcneil_ratings_give_the_published_interval():
    healthy, sick = [33, 6, 6, 11, 2], [3, 2, 2, 11, 33]
    y = np.repeat([0, 1], [sum(healthy), sum(sick)])
    low, high = rocedu.auc_interval(
        y, np.repeat([1, 2, 3, 4, 5] * 2, healthy + sick), method="delong"
    )
    assert (low, high) == pytest.approx((0.832952, 0.953390), abs=5e-7)
    assert (low + high) / 2 == pytest.approx(0.893171, abs=5e-7)
    assert (high - low) / 2 / norm.ppf(0.975) == pytest.approx(0.030724, abs=5e-7)


def test_fifteen_patients_do_not_tell_the_two_models_apart():
    result = rocedu.compare_auc(*rocedu.load_two_models())
    assert repr(result) == "Comparison(difference=0.0600, z=0.6190, p_value=0.5359)"


def test_results_are_plain_floats():
    y, a, b = rocedu.load_two_models()
    values = [
        *rocedu.auc_interval(y, a, np.float32(0.9)),
        *vars(rocedu.compare_auc(y, a, b)).values(),
    ]
    assert {type(value) for value in values} == {float}


@settings(derandomize=True, deadline=None)
@given(two_models(), st.floats(0.5, 0.999))
def test_interval_agrees_with_the_grid_of_pairs(case, level):
    y, score, _ = case
    (auc,), covariance = naive_delong(y, score)
    margin = norm.ppf((1 + level) / 2) * math.sqrt(covariance[0, 0])
    expected = np.clip([auc - margin, auc + margin], 0, 1)
    assert rocedu.auc_interval(y, score, level, "delong") == pytest.approx(expected, abs=1e-9)


@settings(derandomize=True, deadline=None)
@given(two_models())
@pytest.mark.filterwarnings("ignore:The two models differ by the same amount")
def test_paired_test_agrees_with_the_grid_of_pairs(case):
    (first, second), covariance = naive_delong(*case)
    variance = np.array([1, -1]) @ covariance @ [1, -1]
    result = rocedu.compare_auc(*case)
    assert result.difference == pytest.approx(first - second, abs=1e-12)
    if variance > 1e-12:
        assert result.z == pytest.approx((first - second) / math.sqrt(variance), abs=1e-7)
        assert result.p_value == pytest.approx(2 * norm.sf(abs(result.z)))
    else:
        fewest = min(sum(case[0]), case[0].count(0))
        assert result.p_value == (1 if result.difference == 0 else 2 / 2**fewest)


@pytest.mark.parametrize("bend", [lambda s: s, np.log, lambda s: 100 * s - 7])
def test_equal_rankings_give_p_of_one(bend):
    y, score, _ = rocedu.load_two_models()
    result = rocedu.compare_auc(y, score, bend(score))
    assert (result.difference, result.z, result.p_value) == (0, 0, 1)


def test_integers_too_close_for_floats_keep_their_order():
    y, ranks = [0, 1, 0, 1, 1, 0], np.array([0, 1, 2, 3, 5, 4])
    assert rocedu.compare_auc(y, ranks, ranks + 2**60).p_value == 1


def test_a_difference_with_no_spread_is_flagged():
    y = [0, 0, 0, 1, 1, 1]
    with pytest.warns(RuntimeWarning, match="Do not rely"):
        result = rocedu.compare_auc(y, [1] * 6, [1, 2, 3, 4, 5, 6])
    assert (result.difference, result.z, result.p_value) == (-0.5, -math.inf, 0.25)


def test_a_very_large_difference_has_no_p_value_of_zero():
    y = np.arange(20_000) % 2
    result = rocedu.compare_auc(y, *np.random.default_rng(0).normal([3 * y, 0 * y]))
    assert result.p_value > 0
    assert repr(result).endswith("p_value<1e-300)")


def test_an_unknown_method_is_refused():
    with pytest.raises(ValueError, match='"cautious" or "delong"'):
        rocedu.auc_interval(*rocedu.load_patients(), method="wald")


def test_an_interval_with_no_width_says_so():
    interval = rocedu.auc_interval([0, 0, 1, 1], [1, 2, 3, 4], method="delong")
    assert interval == (1, 1)
    assert "not certainty" in repr(interval)
    assert "not certainty" not in repr(rocedu.auc_interval(*rocedu.load_patients()))


@pytest.mark.parametrize("y", [[1, 0, 0, 0], [0, 1, 1, 1]])
def test_a_class_of_one_is_refused(y):
    with pytest.raises(ValueError, match="too few cases"):
        rocedu.auc_interval(y, [4, 3, 2, 1])
    with pytest.raises(ValueError, match="too few cases"):
        rocedu.compare_auc(y, [4, 3, 2, 1], [1, 2, 3, 4])


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, math.nan, "0.95", None, True])
def test_a_level_that_is_no_fraction_is_refused(level):
    with pytest.raises(ValueError, match="such as 0.95"):
        rocedu.auc_interval(*rocedu.load_patients(), level=level)


def test_the_second_model_is_checked_too():
    y, score = rocedu.load_patients()
    with pytest.raises(ValueError, match="lengths must be equal"):
        rocedu.compare_auc(y, score, score[1:])


# Over 2,000 draws these rates wander by 0.005 to 0.007. The margins are three times that.
@pytest.mark.parametrize("level", [0.9, 0.95])
def test_the_interval_covers_the_true_auc_as_often_as_it_says(level):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [300, 100])
    truth = norm.cdf(1 / math.sqrt(2))
    draws = rng.normal(y, size=(2000, len(y)))
    low, high = np.transpose([rocedu.auc_interval(y, score, level) for score in draws])
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(level, abs=0.02)


def test_equally_good_models_differ_significantly_one_time_in_twenty():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], [300, 100])
    pairs = rng.normal(y, size=(2000, 1, len(y))) + rng.normal(0, 0.5, size=(2000, 2, len(y)))
    p_values = np.array([rocedu.compare_auc(y, a, b).p_value for a, b in pairs.round(1)])
    assert np.mean(p_values < 0.05) == pytest.approx(0.05, abs=0.015)
