"""The default interval for AUC holds the truth on small samples, and is tight on large ones."""

import itertools
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr, ndtri

import rocedu
from rocedu import delong


def normal(spread):
    def draw(rng, auc, m, n):
        return rng.normal(ndtri(auc) * np.hypot(1, spread), spread, m), rng.normal(size=n), auc

    return draw


def skewed(rng, auc, m, n):
    return rng.exponential(auc / (1 - auc), m), rng.exponential(1, n), auc


def some_invisible(rng, auc, m, n):
    """A positive either stands far above all negatives, or looks just like one."""
    return rng.normal(size=m) + 20 * (rng.random(m) < 2 * auc - 1), rng.normal(size=n), auc


def yes_or_no(rng, auc, m, n):
    return 1.0 * (rng.random(m) < auc), 1.0 * (rng.random(n) > auc), auc


def five_ratings(rng, auc, m, n):
    shift = 2**0.5 * ndtri(auc)
    edges = np.r_[-np.inf, np.linspace(-0.5, shift + 0.5, 4), np.inf]
    sick, healthy = np.diff(ndtr(edges - shift)), np.diff(ndtr(edges))
    truth = sick @ (healthy.cumsum() - healthy / 2)
    return rng.choice(5, m, p=sick), rng.choice(5, n, p=healthy), truth


SHAPES = {f"spread {spread}": normal(spread) for spread in (0.5, 1, 2, 3)}
SHAPES |= {shape.__name__: shape for shape in (skewed, some_invisible, yes_or_no, five_ratings)}
SIZES = [(5, 5), (5, 200), (20, 200), (50, 200)]
AUCS = [0.6, 0.8, 0.9, 0.97, 0.99]


def coverage(shape, auc, m, n, runs):
    """The placements of all the runs come from one grid of pairs."""
    sick, healthy, truth = SHAPES[shape](np.random.default_rng(0), auc, (runs, m), (runs, n))
    a, b = sick[:, :, None], healthy[:, None, :]
    half_wins = (a > b).view(np.int8) + (a >= b)
    held = 0
    for placed in zip(half_wins.sum(axis=2), half_wins.sum(axis=1), strict=True):
        low, high = _interval(placed[0].sum() / (2 * m * n), delong.spread_of_auc(placed))
        held += low <= truth <= high
    return held / runs


_interval = cache(delong.cautious_interval)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_it_covers_at_least_92_percent_from_five_positives_up(shape):
    found = {
        (a, *size): coverage(shape, a, *size, 600) for a, size in itertools.product(AUCS, SIZES)
    }
    assert {setting: held for setting, held in found.items() if held < 0.92} == {}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("auc", "most"), [(0.7, 1.02), (0.9, 1.03), (0.97, 1.1)])
def test_it_is_hardly_wider_than_delongs_on_thousands_of_cases(shape, auc, most):
    sick, healthy, _truth = SHAPES[shape](np.random.default_rng(0), auc, 1000, 4000)
    cases = np.repeat([1, 0], [1000, 4000]), np.r_[sick, healthy]
    widths = [np.ptp(rocedu.auc_interval(*cases, method=name)) for name in ("cautious", "delong")]
    assert 0.99 < widths[0] / widths[1] < most


def test_classes_that_do_not_overlap_leave_doubt():
    low, high = rocedu.auc_interval([0] * 10 + [1] * 3, range(13))
    assert 0.5 < low < 0.63 and high == 1  # Newcombe's own starts at 0.63.


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 4), min_size=9, max_size=9), st.integers(2, 7))
def test_it_holds_the_estimate_grows_with_the_level_and_mirrors(scores, positives):
    y, score = np.arange(9) < positives, np.array(scores)
    low, high = rocedu.auc_interval(y, score)
    wider = rocedu.auc_interval(y, score, 0.99)
    assert 0 <= wider.low <= low <= rocedu.auc_by_hand(y, score).value <= high <= wider.high <= 1
    assert low < high
    assert rocedu.auc_interval(y, -score) == pytest.approx((1 - high, 1 - low))
    assert rocedu.auc_interval(~y, -score) == pytest.approx((low, high))
