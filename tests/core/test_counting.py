import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import rocedu
from rocedu import criteria
from rocedu.counting import count
from tests.core.strategies import cases


@given(cases())
def test_table_agrees_with_scikit_learn(case):
    table = rocedu.threshold_table(*case)
    fpr, tpr, thresholds = metrics.roc_curve(*case, drop_intermediate=False)
    precision = metrics.precision_recall_curve(*case)[0]
    np.testing.assert_array_equal(table.thresholds, thresholds)
    np.testing.assert_allclose([table.fpr, table.tpr], [fpr, tpr])
    np.testing.assert_allclose(table.precision, [np.nan, *precision[-2::-1]])


@given(cases())
def test_auc_and_ap_agree_with_scikit_learn(case):
    assert rocedu.auc_by_hand(*case).value == pytest.approx(metrics.roc_auc_score(*case))
    assert rocedu.ap_by_hand(*case).value == pytest.approx(metrics.average_precision_score(*case))


@given(cases(), st.data())
def test_a_threshold_finds_the_row_that_flags_the_same_cases(case, data):
    y, score = case
    t = data.draw(st.sampled_from(list(score)) | st.floats(allow_nan=False))
    counts = count(y, score)
    columns = [counts.tn, counts.fp, counts.fn, counts.tp]
    expected = metrics.confusion_matrix(y, score >= t).ravel().tolist()
    assert [column[counts.row(t)] for column in columns] == expected


@pytest.mark.parametrize(
    "score",
    [
        [-1.7e308, 1.7e308],
        [0, 5e-324],
        np.array([2**62, 2**62 + 1]),
        np.array([0, 255], dtype=np.uint8),
        np.array([-128, 127], dtype=np.int8),
        [False, True],
    ],
)
def test_scores_of_any_range_keep_their_order(score):
    assert rocedu.auc_by_hand([0, 1], score).value == 1


@given(cases(), st.floats(0.01, 1))
def test_each_criterion_reaches_its_optimum(case, floor):
    c = count(*case)
    f1 = 2 * c.tp / (2 * c.tp + c.fp + c.fn)
    assert f1[criteria.best_f1(c)] == pytest.approx(f1.max())
    assert (c.tpr - c.fpr)[criteria.youden(c)] == pytest.approx((c.tpr - c.fpr).max())
    row = criteria.most_precise_with_recall(c, floor)
    assert c.tpr[row] >= floor and c.precision[row] == c.precision[c.tpr >= floor].max()


def test_of_equally_precise_thresholds_the_one_that_catches_most_is_chosen():
    counts = count([1, 1, 1, 0], [4, 3, 2, 1])
    assert counts.thresholds[criteria.most_precise_with_recall(counts, 0.5)] == 2
