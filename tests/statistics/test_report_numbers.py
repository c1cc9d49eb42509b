"""The report's numbers against pROC, dcurves and scikit-learn, and its intervals against the truth.

The values from R were made with pROC 1.18.0 on R 4.2.2, from the files in `datasets/`, with

    r <- function(y, s) roc(y, s, levels = c(0, 1), direction = "<")

and the call that stands beside each. Those from dcurves 1.1.7 were made with

    dca(DataFrame({"y": Y, "s": SCORE}), "y", ["s"], [0.05, 0.2, 0.5, 0.75], prevalence=...)

and those from statsmodels 0.15.0, where `x = logit(SCORE)` and `w` weights the classes, with

    GLM(Y, add_constant(x), Binomial(), var_weights=w).fit()
    GLM(Y, ones(600), Binomial(), offset=x, var_weights=w).fit()
"""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import norm
from scipy.stats import t as student
from sklearn import metrics
from sklearn.calibration import calibration_curve

import rocedu
from rocedu import calibration, criteria
from rocedu.counting import count
from rocedu.reporting import estimates
from rocedu.reporting.sample import Sample

Y, SCORE = rocedu.load_simulated()


def report(*args, **options):
    return rocedu.report(*args, show=False, **options)


def near(expected):
    return pytest.approx(expected, rel=1e-8, abs=1e-10)


def test_paired_tests_agree_with_proc():
    """roc.test(r(y, a), r(y, b), method = "delong", paired = TRUE)"""
    X, y = rocedu.load_mammography()
    tests = [
        rocedu.compare_auc(*rocedu.load_two_models()),
        *report(y, {"x4": X[:, 3], "x5": X[:, 4], "x1": X[:, 0]}).comparisons.values(),
    ]
    expected = [
        (0.06, 0.619035704965, 0.535892837575, -0.129969396158, 0.249969396158),
        (-0.0302810231058, -2.219522423411, 0.0264512034326, -0.0570208812286, -0.003541164983),
        (-0.119442038324, -7.88680723196, 3.10015721247e-15, -0.149124784012, -0.0897592926364),
    ]
    for test, values in zip(tests, expected, strict=True):
        assert (test.difference, test.z, test.p_value, *test.interval) == pytest.approx(
            values, rel=1e-8, abs=0
        )


def test_intervals_of_auc_agree_with_proc():
    """ci.auc(r(y, score), method = "delong"), for all rows, then the even and the odd from 0."""
    result = report(Y, SCORE, groups=np.arange(600) % 2)
    found = []
    for part, step, first in ((result, 1, 0), (result.groups[0], 2, 0), (result.groups[1], 2, 1)):
        cases = Y[first::step], SCORE[first::step]
        assert part.auc_interval == rocedu.auc_interval(*cases)
        found.append((part.auc, *rocedu.auc_interval(*cases, method="delong")))
    assert found[0] == near((0.90527, 0.874589471555, 0.935950528445))
    assert found[1] == near((0.89028, 0.84818550136, 0.93237449864))
    assert found[2] == near((0.91644, 0.870300279099, 0.962579720901))


def test_operating_points_agree_with_proc():
    points = report(Y, SCORE, 1, 10, threshold=0.5, prevalence=0.05).points
    found = {key: (point.tp, point.fp) for key, point in points.items()}
    assert found["threshold"] == (76, 91)  # coords(r, 0.5)
    assert found["youden"] == (91, 139)  # coords(r, "best", best.method = "youden")
    assert found["nearest_corner"] == (86, 117)  # ... best.method = "closest.topleft"
    assert found["least_cost"] == (63, 24)  # coords(r, "best", best.weights = c(10, 0.05))


def test_intervals_of_rates_agree_with_r():
    """prop.test(part, whole, correct = FALSE)$conf.int"""
    point = report(Y, SCORE, threshold=0.5).points["threshold"]
    assert point.recall_interval == near((0.667676636502, 0.833086744431))
    assert point.fpr_interval == near((0.150646445204, 0.218202635329))
    assert point.precision_interval == near((0.381420014293, 0.530779283796))
    assert estimates.share(0, 20)[1] == near((0, 0.161125158053))


@pytest.mark.parametrize(
    ("prevalence", "model", "everybody"),
    [
        (
            1 / 6,
            [0.123245614, 0.0045833333, -0.025, 0.0483333333],
            [0.1228070175, -0.0416666667, -0.6666666667, -2.3333333333],
        ),
        (0.05, [0.0005, -0.134775, -0.1349, 0.0103], [0, -0.1875, -0.9, -2.8]),
    ],
)
def test_net_benefit_agrees_with_dcurves(prevalence, model, everybody):
    t, *curves = criteria.decision_curve(count(Y, SCORE), prevalence)
    chosen = np.isin(t, [0.05, 0.2, 0.5, 0.75])
    assert [curve[chosen].tolist() for curve in curves] == [near(model), near(everybody)]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([1, 9]), st.sampled_from([None, 0.003, 0.3, 0.9]))
def test_any_prevalence_agrees_with_scikit_learn_on_weighted_cases(seed, decimals, prevalence):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.r_[0, 0, 1, 1, rng.integers(2, size=26)])
    score = norm.cdf(rng.normal(y)).round(decimals)
    share = prevalence or y.mean()
    w = np.where(y, share / y.mean(), (1 - share) / (1 - y.mean()))
    groups = np.arange(30) % 2
    asked = {"min_recall": 0.7, "max_fpr": 0.25, "prevalence": prevalence, "groups": groups}
    result = report(y, score, 2, 7, **asked)
    assert result.auc == near(metrics.roc_auc_score(y, score))
    assert result.ap == near(metrics.average_precision_score(y, score, sample_weight=w))
    assert result.brier == near(metrics.brier_score_loss(y, score, sample_weight=w))

    flags = score >= np.r_[np.inf, np.unique(score)][:, None]
    tp, fp, fn = (flags & (y == 1)) @ w, (flags & (y == 0)) @ w, (~flags & (y == 1)) @ w
    recall, fpr = flags[:, y == 1].mean(axis=1), flags[:, y == 0].mean(axis=1)
    points = result.points
    best_f1 = metrics.f1_score(y, score >= points["best_f1"].threshold, sample_weight=w)
    assert best_f1 == near(np.max(2 * tp / (2 * tp + fp + fn)))
    assert points["least_cost"].cost == near(np.min(2 * fp + 7 * fn))
    assert points["min_recall"].precision == near(
        np.max(tp[1:] / (tp + fp)[1:] * (recall[1:] >= 0.7))
    )
    for point in points.values():
        flagged = score >= point.threshold
        npv, specificity, _f1, _n = metrics.precision_recall_fscore_support(
            y, flagged, pos_label=0, average="binary", sample_weight=w, zero_division=np.nan
        )
        f1 = metrics.f1_score(y, flagged, sample_weight=w)
        np.testing.assert_allclose(
            [point.npv, point.specificity, point.f1], [npv, specificity, f1], atol=1e-12
        )
    assert points["max_fpr"].recall == np.max(recall[fpr <= 0.25])
    assert points["max_fpr"].fpr == np.min(fpr[recall == points["max_fpr"].recall])
    for label, group in result.groups.items():
        mine = groups == label
        flagged = score[mine] >= points["min_recall"].threshold
        assert (group.point.precision, group.point.recall) == near(
            metrics.precision_recall_fscore_support(
                y[mine], flagged, average="binary", sample_weight=w[mine]
            )[:2]
        )


def test_the_reliability_diagram_agrees_with_scikit_learn():
    prob = SCORE + 1e-6  # Off the edges, which scikit-learn puts in the lower bin.
    bins = report(Y, prob).calibration.bins
    said, found, low, high = np.transpose(
        [(b.mean_probability, b.share, *b.share_interval) for b in bins]
    )
    np.testing.assert_allclose([found, said], calibration_curve(Y, prob, n_bins=10))
    assert (low <= found).all() and (found <= high).all()


# Over 1,000 draws coverage wanders by 0.007. The margin is a little over three times that.
@pytest.mark.parametrize("prevalence", [None, 0.02, 0.001])
def test_intervals_of_ap_and_precision_cover_the_truth(prevalence):
    rng, share = np.random.default_rng(0), prevalence or 0.2

    def precision(t):
        return 1 / (1 + (1 - share) * norm.sf(t) / (share * norm.sf(t - 1.5)))

    true_ap = np.mean(precision(norm.ppf((np.arange(10_000) + 0.5) / 10_000) + 1.5))
    covered = []
    for y in rng.random((1000, 1500)) < 0.2:
        sample = Sample(y, rng.normal(1.5 * y))
        of_ap = estimates.ap_with_interval(sample, prevalence)[1]
        of_precision = estimates.precision(*sample.flagged(1.5), sample, prevalence)[1]
        covered += [
            (
                of_ap.low < true_ap < of_ap.high,
                of_precision.low < precision(1.5) < of_precision.high,
            )
        ]
    for_ap, for_precision = np.mean(covered, axis=0)
    assert for_precision == pytest.approx(0.95, abs=0.025)
    # In a rarer population the interval of AP is cautious on purpose.
    assert 0.925 < for_ap < (0.975 if prevalence is None else 1)


def test_no_false_alarm_in_the_sample_does_not_promise_precision_elsewhere():
    point = report(Y, SCORE, max_fpr=0, prevalence=0.001).points["max_fpr"]
    assert (point.fp, point.precision, point.precision_interval.high) == (0, 1, 1)
    assert point.precision_interval.low < 0.1


def test_the_slope_and_intercept_agree_with_statsmodels():
    fit = report(Y, SCORE).calibration
    assert (fit.slope, fit.intercept) == near((2.4586785481605697, -1.3631823974317598))
    errors = (
        np.ptp([fit.slope_interval, fit.intercept_interval], axis=1) / 2 / student.ppf(0.975, 99)
    )
    assert errors == pytest.approx([0.24674599, 0.11883103], rel=1e-6)
    fit = report(Y, SCORE, prevalence=0.05).calibration
    assert (fit.slope, fit.intercept) == near((2.6303068163293695, -2.5620568199985536))


def test_intervals_of_specificity_and_npv_agree_with_statsmodels():
    """proportion_confint(part, whole, method="wilson")"""
    point = report(Y, SCORE, threshold=0.5).points["threshold"]
    assert point.specificity_interval == near((0.7817973646706083, 0.8493535547958443))
    assert point.npv_interval == near((0.9188532296580572, 0.9624733757409671))


def test_a_rare_class_gets_bins_that_show_a_fault_among_the_lowest_probabilities():
    y = np.repeat([1, 0, 1, 0], [9, 4991, 150, 4850])
    prob = np.repeat([0.0002, 0.03], 5000)
    for flipped in (False, True):
        bins = report(abs(flipped - y), abs(flipped - prob)).calibration.bins
        found = [(one.cases, one.miscalibrated) for one in bins]
        assert found[:: -1 if flipped else 1] == [(5000, True), (5000, False)]


def test_pooling_many_rows_leaves_the_slope_and_intercept(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(-3, 2, 60_000)
    cases = rng.random(len(x)) < expit(x), expit(1.3 * x + 0.5)
    pooled = report(*cases).calibration
    monkeypatch.setattr(calibration, "MOST_POOLS", len(x))
    exact = report(*cases).calibration
    assert exact.slope == pytest.approx(1 / 1.3, abs=0.03)
    assert (pooled.slope, pooled.intercept) == pytest.approx(
        (exact.slope, exact.intercept), abs=1e-5
    )


def test_classes_that_do_not_overlap_have_no_slope():
    result = report([0, 0, 1, 1], [0.1, 0.2, 0.8, 0.9])
    assert np.isnan(result.calibration.slope) and "There is no slope" in str(result)
    assert result.calibration.intercept == near(0)
