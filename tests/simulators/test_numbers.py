"""What the simulators show, against scikit-learn and SciPy, from end to end of each slider."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import rocedu
from rocedu import simulators
from rocedu.simulators.sampling import drawn
from tests.simulators.driving import (
    DATA,
    after,
    move,
    numbers,
    positions,
    sentence,
    sliders,
    stops,
    texts,
)

on_every_data_set = pytest.mark.parametrize(
    ("y", "score"),
    [
        pytest.param(*data, id=name, marks=[] if name in ("ties", "float32") else pytest.mark.slow)
        for name, data in DATA.items()
    ],
)
# scikit-learn sums and subtracts scores while checking them, which overflows on the largest.
pytestmark = pytest.mark.filterwarnings("error", "ignore::RuntimeWarning:(sklearn|numpy)")


def confusion(y, flagged) -> list[int]:
    return metrics.confusion_matrix(y, flagged.astype(int)).ravel().tolist()


def matrix(widget) -> list[float]:
    """TN, FP, FN and TP follow the flag on the threshold's line."""
    shown = texts(widget)
    flag = next(i for i, text in enumerate(shown) if {"←", "→"} & set(text))
    return numbers(" ".join(shown[flag + 1 : flag + 5]))


def titled(widget, title: str) -> float:
    return numbers(next(text for text in texts(widget) if text.startswith(title)))[0]


def about(value: float, decimals: int):
    return pytest.approx(value, abs=0.5001 * 10**-decimals)


@on_every_data_set
def test_threshold(y, score):
    widget = simulators.threshold(y, score)
    assert titled(widget, "ROC curve") == about(metrics.roc_auc_score(y, score), 3)
    flagged_in_all = []
    for (t,) in positions(widget):
        assert float(sliders(widget)[0].label) == t
        tn, fp, fn, tp = confusion(y, score >= t)
        assert matrix(widget) == [tn, fp, fn, tp]
        assert float(*after(widget, "True positive rate")) == about(tp / (tp + fn), 2)
        assert float(*after(widget, "False positive rate")) == about(fp / (fp + tn), 2)
        assert float(*after(widget, "Accuracy")) == about(metrics.accuracy_score(y, score >= t), 2)
        if tp + fp:
            precision = metrics.precision_score(y, score >= t)
            assert float(*after(widget, "Precision")) == about(precision, 2)
        else:
            assert after(widget, "Precision") == ["–"]
            assert "nobody is flagged" in sentence(widget)
        if 0 < tp + fp < len(y):
            assert numbers(sentence(widget))[:5] == [t, tp, tp + fn, fp, fp + tn]
        flagged_in_all.append(tp + fp)
    assert (flagged_in_all[0], flagged_in_all[-1]) == (len(y), 0)


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_score_equal_to_a_round_threshold_is_flagged(kind):
    score = (np.arange(101) / 100).astype(kind)
    widget = simulators.threshold(np.arange(101) % 2, score)
    for hundredths in range(101):
        move(widget, hundredths / 100)
        assert sum(matrix(widget)[1::2]) == 101 - hundredths


@pytest.mark.parametrize("data", ["outlier", "mammography"])
def test_the_slider_walks_the_whole_curve_when_scores_crowd(data):
    y, score = DATA[data]
    thresholds = stops(*sliders(simulators.threshold(y, score)))
    recall = [np.mean(score[y == 1] >= t) for t in thresholds]
    assert np.abs(np.diff(recall)).max() < 0.15


@pytest.mark.slow
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=8))
def test_any_finite_scores(values):
    score, y = np.array(values), np.arange(len(values)) % 2
    widget = simulators.threshold(y, score)
    flagged = []
    for (t,) in positions(widget, 5):
        flagged.append(sum(matrix(widget)[1::2]))
        assert flagged[-1] == np.sum(score >= t)
    assert (flagged[0], flagged[-1]) == (len(y), 0)
    for simulator in (simulators.staircase, simulators.order, simulators.costs):
        widget = simulator(y, score)
        assert all("nan" not in sentence(widget) for _ in positions(widget, 2))


@on_every_data_set
def test_staircase(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score, drop_intermediate=False)
    widget = simulators.staircase(y, score)
    assert sliders(widget)[0].max == len(fpr) - 1
    for (step,) in positions(widget):
        assert numbers(texts(widget)[-1]) == [about(fpr[step], 2), about(tpr[step], 2)]
        if step:
            t, *_, tp, sick, fp, healthy = numbers(sentence(widget))
            assert [healthy - fp, fp, sick - tp, tp] == confusion(y, score >= t)
            assert (fp / healthy, tp / sick) == pytest.approx((fpr[step], tpr[step]))


def test_the_staircase_names_each_kind_of_step():
    widget = simulators.staircase([1, 0, 1, 0, 0, 1, 1, 0, 0], [9, 8, 7, 7, 7, 6, 6, 5, 5])
    said = [sentence(widget) for _ in positions(widget)]
    kinds = ["(0, 0)", "is sick", "is healthy", "1 sick and 2 healthy", "2 sick", "2 healthy"]
    assert [kind in words for kind, words in zip(kinds, said, strict=True)] == [True] * 6
    move(widget, 3)
    assert after(widget, "7.0", 4) == ["2", "3", "0.50", "0.60"]


def test_separation():
    widget, z = simulators.separation(), stats.norm.ppf((np.arange(2000) + 0.5) / 2000)
    for (d,) in positions(widget):
        _, overlap, _, _, auc = numbers(sentence(widget))
        assert auc == titled(widget, "ROC curve") == about(stats.norm.cdf(d / math.sqrt(2)), 3)
        assert auc == about(metrics.roc_auc_score(np.repeat([0, 1], 2000), np.r_[z, z + d]), 2)
        assert overlap == about(200 * stats.norm.sf(d / 2), 0)


@pytest.mark.slow
@pytest.mark.parametrize("data", ["simulated", "patients", "ties", "mammography", "hard labels"])
def test_order(data):
    y, score = DATA[data]
    widget, seen = simulators.order(y, score), set()
    for power, squeeze in positions(widget, 5):
        new = 0.4 * squeeze + (1 - squeeze) * score**power
        assert matrix(widget) == confusion(y, new.round(12) >= 0.5)
        if not squeeze:
            assert numbers(sentence(widget))[-1] == about(metrics.roc_auc_score(y, new), 3)
        assert numbers(sentence(widget))[-1] == about(metrics.roc_auc_score(y, score), 3)
        seen.add(tuple(matrix(widget)))
    assert len(seen) > 1


def test_order_rescales_other_scores_and_says_so():
    y, score = DATA["patients"]
    widget = simulators.order(y, np.round(100 * score) - 200)
    assert "Original score, rescaled" in texts(widget)
    assert matrix(widget) == confusion(y, score >= 0.5)


@pytest.mark.parametrize(
    ("share", "precision", "ap"), [(0.5, 0.87, 0.922), (0.1, 0.42, 0.665), (0.01, 0.06, 0.269)]
)
def test_prevalence_gives_the_figures_of_the_lesson(share, precision, ap):
    widget = simulators.prevalence()
    move(widget, share)
    shown = [titled(widget, title) for title in ("precision", "Precision-recall", "ROC curve")]
    assert shown == [precision, ap, 0.921]


def test_prevalence():
    widget, edges = simulators.prevalence(), np.linspace(9, -7, 8001)
    y, score = np.repeat([0, 1], 8000), np.tile(edges[1:], 2)
    flagged = score >= stats.norm.isf(0.8, loc=2)
    healthy, sick = np.diff(stats.norm.sf(edges)), np.diff(stats.norm.sf(edges, loc=2))
    for (share,) in positions(widget, 20):
        weight = np.r_[(1 - share) * healthy, share * sick]
        ap = metrics.average_precision_score(y, score, sample_weight=weight)
        precision = metrics.precision_score(y, flagged, sample_weight=weight)
        assert titled(widget, "Precision-recall") == pytest.approx(ap, abs=0.001)
        _, people, true, false, percent, *_ = numbers(sentence(widget))
        assert true == round(0.8 * share * people)
        assert true / (true + false) == pytest.approx(precision, abs=0.001)
        assert percent == about(100 * true / (true + false), 0)
        assert titled(widget, "precision") == numbers(after(widget, "Precision")[0])[0]
        assert titled(widget, "True alarms") + titled(widget, "False alarms") == 100
    assert share == 0.001


def table_of_costs(widget) -> list[list[str]]:
    shown = texts(widget)
    rows = 6 if "The usual 0.5" in shown else 4
    return np.reshape(shown[-4 * rows :], (rows, 4)).tolist()


@on_every_data_set
def test_costs(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score, drop_intermediate=False)
    alarms, misses = fpr * np.sum(y == 0), (1 - tpr) * np.sum(y)
    widget = simulators.costs(y, score)
    for (ratio,) in positions(widget, 4):
        table = table_of_costs(widget)
        assert (len(table) == 6) == (score.min() >= 0 and score.max() <= 1)
        thresholds = [math.inf if t == "flag nobody" else float(t) for t, *_ in table]
        if len(table) == 6:
            assert thresholds[-2:] == [0.5, pytest.approx(1 / (1 + ratio), abs=0.001)]
        for t, (_, *cells) in zip(thresholds, table, strict=True):
            _, fp, fn, _ = confusion(y, score >= t)
            assert numbers(" ".join(cells)) == [fp, fn, about(fp + ratio * fn, 0)]
        assert numbers(table[0][-1]) == [about(np.min(alarms + ratio * misses), 0)]


def test_costs_give_the_figures_of_the_lesson():
    widget = simulators.costs(*rocedu.load_patients())
    move(widget, 10)
    shown = [(t, cost) for t, _, _, cost in table_of_costs(widget)]
    assert [t for t, _ in shown] == ["0.20", "0.35", "0.45", "0.45", "0.50", "0.0909"]
    assert [shown[i][1] for i in (0, 4, 5)] == ["5", "32", "7"]
    assert numbers(sentence(widget)) == [10, 1, 0.2, 5, 0.5, 32, 0.0909, 7]


@on_every_data_set
def test_price_of_recall(y, score):
    fpr, tpr, _ = metrics.roc_curve(y, score, drop_intermediate=False)
    alarms, found = np.rint(fpr * np.sum(y == 0)), np.rint(tpr * np.sum(y))
    widget = simulators.price_of_recall(y, score)
    for (wanted,) in positions(widget):
        fp, tp = alarms[found >= wanted].min(), found[found >= wanted].min()
        assert numbers(*after(widget, "False alarms in all")) == [fp]
        assert numbers(after(widget, "Recall", 2)[1]) == [tp, np.sum(y)]
        assert ("Tied scores" in sentence(widget)) == (tp > wanted)
        price = [alarms[found > tp].min() - fp] if tp < np.sum(y) else []
        assert numbers(*after(widget, "For the next case")) == price
        if wanted:
            assert confusion(y, score >= numbers(sentence(widget))[0])[1::2] == [fp, tp]
    assert "No case is left" in sentence(widget)


@pytest.mark.slow
def test_the_mammography_tie_is_bought_whole():
    widget = simulators.price_of_recall()
    said = [sentence(widget) for _ in positions(widget, 261)]
    tie = next(words for words in said if "The next 7 cases share one score" in words)
    assert numbers(tie)[-1] >= 3329 - 7


@pytest.mark.slow
def test_sampling():
    widget = simulators.sampling()
    for size, number in positions(widget, 3):
        sets = [drawn(size, n) for n in range(1, number + 1)]
        intervals = [rocedu.auc_interval(*one, method="delong") for one in sets]
        _, sick, healthy, auc, *rest, held, _ = numbers(sentence(widget))
        assert (sick, sick + healthy) == (sets[-1][0].sum(), size)
        assert auc == about(metrics.roc_auc_score(*sets[-1]), 3)
        if rest:
            assert rest[1:3] == [about(end, 3) for end in intervals[-1]]
        assert held == sum(low <= 0.8 <= high for low, high in intervals)
    assert np.mean([metrics.roc_auc_score(*one) for one in sets]) == about(0.8, 2)
