"""What the report says of new cases, against the truth of normal scores."""

import math

import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import binom

import rocedu
from rocedu.reporting import thresholds

Y, SCORE = rocedu.load_simulated()
SHIFT = 1.5


def report(*args, **options):
    return rocedu.report(*args, show=False, **options)


def said(result):
    return " ".join(str(result).split())


@pytest.mark.slow
@pytest.mark.parametrize(("positives", "copies"), [(20, 1), (20, 3), (1000, 1)])
def test_the_expected_rates_are_those_of_new_cases(positives, copies, monkeypatch):
    monkeypatch.setattr(thresholds, "RESAMPLES", 15)  # The mean over the runs is the same.
    rng, y = np.random.default_rng(0), np.repeat([1, 0], [positives, 10 * positives])
    rows = np.repeat(np.arange(len(y)), copies)
    options = {"min_recall": 0.9, "max_fpr": 0.05, "clusters": rows if copies > 1 else None}
    errors, held = [], []
    for score in rng.normal(SHIFT * y, size=(400 if positives == 20 else 150, len(y))):
        points = report(y[rows], score[rows], 1, 5, **options).points.values()
        truth = np.array([ndtr(SHIFT - point.threshold) for point in points])
        errors.append([[p.recall for p in points], [p.expected.recall for p in points]] - truth)
        low, high = np.transpose([point.expected.recall_interval for point in points])
        held.append((low <= truth) & (truth <= high))
    shown, expected = np.mean(errors, axis=0)
    # The means vary by about 0.006 at 20 positives, and 0.001 at 1,000.
    if positives == 20:
        assert shown.min() > 0.05 and (abs(expected) < 0.6 * shown).all()
    assert abs(expected).max() < (0.04 if positives == 20 else 0.004)
    assert np.mean(held) >= 0.92 and np.mean(held, axis=0).min() >= 0.9


@pytest.mark.parametrize(("positives", "recall"), [(29, 0.9), (100, 0.9), (60, 0.8), (700, 0.99)])
def test_the_safe_threshold_is_the_highest_that_the_binomial_distribution_allows(positives, recall):
    y = np.arange(2 * positives) % 2
    found = report(y, np.arange(len(y)), min_recall=recall).points["safe_recall"].tp
    assert binom.sf(found - 1, positives, recall) <= 0.05 < binom.sf(found - 2, positives, recall)


@pytest.mark.slow
@pytest.mark.parametrize(("decimals", "copies"), [(9, 1), (0, 1), (9, 4)])
def test_the_safe_threshold_keeps_its_recall_19_times_in_20(decimals, copies, monkeypatch):
    monkeypatch.setattr(thresholds, "RESAMPLES", 1)
    rng, rows = np.random.default_rng(0), np.repeat(np.arange(120), copies)
    y, kept = rows % 2, []
    for score in rng.normal(size=(400, 120))[:, rows] + SHIFT * y:
        result = report(y, score.round(decimals), min_recall=0.8, clusters=rows)
        kept.append(ndtr(SHIFT - result.points["safe_recall"].threshold + 10**-decimals / 2) >= 0.8)
    assert np.mean(kept) >= 0.93


def test_too_few_positives_are_told_how_many_it_takes():
    y = np.arange(56) % 2
    result = report(y, np.arange(56), min_recall=0.9)
    assert "safe_recall" not in result.points and result.positives_needed == 29
    assert "at least 29 positives, and there are 28" in said(result)
    assert math.isinf(report(Y, SCORE, min_recall=1).positives_needed)
    assert "No number of positives" in said(report(Y, SCORE, min_recall=1))


def test_a_test_set_measures_what_the_first_cases_chose():
    first, second = (Y[::2], SCORE[::2]), (Y[1::2], SCORE[1::2])
    groups, options = np.arange(300) % 3, {"min_recall": 0.8, "cost_fp": 1, "cost_fn": 4}
    result = report(*first, test=second, test_groups=groups, **options)
    alone = report(*second)
    assert (result.auc, result.ap, result.calibration) == (alone.auc, alone.ap, alone.calibration)
    for key, chosen in report(*first, **options).points.items():
        point = result.points[key]
        assert point.threshold == chosen.threshold and point.expected is None
        assert point.recall == np.mean(second[1][second[0] == 1] >= chosen.threshold)
        assert key == "cost_formula" or point.where_chosen.recall == chosen.recall
    t = result.points["min_recall"].threshold
    assert result.groups == report(*second, 1, 4, threshold=t, groups=groups).groups


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"test": SCORE}, "two things"),
        ({"test": (Y, SCORE[1:])}, "^test: .*lengths"),
        ({"test": (Y, {"new": SCORE})}, "same models"),
        ({"test": (Y, SCORE), "groups": Y}, "test_groups"),
        ({"test": (Y, SCORE), "clusters": Y}, "test_clusters"),
        ({"test_groups": Y}, "need test="),
    ],
)
def test_a_test_set_that_does_not_fit_is_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        report(Y, SCORE, **options)
