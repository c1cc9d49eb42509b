"""Intervals for cases that are not independent."""

import numpy as np
import pytest
from scipy.special import expit, ndtr, ndtri

import rocedu
from rocedu.reporting import thresholds

Y, SCORE = rocedu.load_simulated()


def report(*args, **options):
    return rocedu.report(*args, show=False, **options)


def intervals(result):
    point, fit = result.points["threshold"], result.calibration
    of_point = [
        getattr(point, f"{name}_interval") for name in ("recall", "fpr", "precision", "npv")
    ]
    of_fit = [fit.slope_interval, fit.intercept_interval]
    return np.array([result.auc_interval, result.ap_interval, *of_point, *of_fit])


def test_clusters_of_one_change_nothing_and_copies_add_no_evidence():
    alone = intervals(report(Y, SCORE, threshold=0.5))
    ids = [f"patient {i}" for i in range(600)]
    assert intervals(report(Y, SCORE, threshold=0.5, clusters=ids)) == pytest.approx(alone)
    rows = np.repeat(np.arange(600), 5)
    copies = intervals(report(Y[rows], SCORE[rows], threshold=0.5, clusters=rows))
    assert np.diff(copies) == pytest.approx(np.diff(alone), rel=0.03)


def test_the_standard_error_of_a_difference_is_the_jackknifes_over_clusters():
    rng = np.random.default_rng(0)
    ids = np.repeat(np.arange(150), rng.integers(1, 7, 150))
    y = rng.random(len(ids)) < rng.beta(1, 2, 150)[ids]
    a, b = y + rng.normal(size=(2, 150))[:, ids] + rng.normal(0, 0.5, (2, len(ids)))
    left_out = [rocedu.compare_auc(y[ids != i], a[ids != i], b[ids != i]) for i in range(150)]
    jackknife = np.std([test.difference for test in left_out]) * 149**0.5
    found = report(y, {"a": a, "b": b}, clusters=ids).comparisons["b"].standard_error
    assert found == pytest.approx(jackknife, rel=0.02)
    assert found > 1.25 * rocedu.compare_auc(y, a, b).standard_error


@pytest.mark.slow
@pytest.mark.parametrize(("patients", "alike"), [(25, 0.8), (120, 0.5)])
def test_the_intervals_cover_the_truth_where_plain_ones_do_not(patients, alike, monkeypatch):
    """A patient's regions share part of their noise, and a chance of being positive."""
    monkeypatch.setattr(thresholds, "RESAMPLES", 1)
    rng, shift, prevalence, cut = np.random.default_rng(0), 1.5, 0.3, 1.0

    def risk(x):
        return expit(shift * x - shift**2 / 2 + np.log(prevalence / (1 - prevalence)))

    def precision(t):
        return 1 / (1 + (1 - prevalence) * ndtr(-t) / (prevalence * ndtr(shift - t)))

    ap = precision(shift + ndtri((np.arange(10_000) + 0.5) / 10_000)).mean()
    npv = 1 / (1 + prevalence * ndtr(cut - shift) / ((1 - prevalence) * ndtr(cut)))
    truth = [ndtr(shift / 2**0.5), ap, ndtr(shift - cut), ndtr(-cut), precision(cut), npv, 1, 0]
    held = []
    for _run in range(300):
        ids = np.repeat(np.arange(patients), rng.integers(1, 16, patients))
        y = rng.random(len(ids)) < rng.beta(0.3, 0.7, patients)[ids]
        noise = rng.normal(0, alike**0.5, patients)[ids] + rng.normal(0, (1 - alike) ** 0.5, len(y))
        cases = {"y": y, "score": risk(shift * y + noise), "threshold": risk(cut)}
        low, high = np.transpose([intervals(report(**cases, clusters=c)) for c in (ids, None)])
        held.append((truth >= low.T) & (truth <= high.T))
    clustered, plain = np.mean(held, axis=0)
    assert clustered.min() >= 0.91  # Over 300 runs, 0.95 varies by 0.013.
    assert plain.max() < 0.85


def test_one_cluster_gives_no_interval_and_few_are_warned_of():
    result = report(Y, SCORE, clusters=np.zeros(600))
    assert result.auc_interval is None and result.useful_range is None
    assert "Too few clusters" in str(result)
