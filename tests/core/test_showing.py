"""What the by-hand results and figures show."""

import re

import numpy as np
import pytest
from hypothesis import given

import rocedu
from rocedu import plots
from tests.core.strategies import cases

PATIENTS = rocedu.load_patients()


def test_the_working_is_shown():
    auc, ap = rocedu.auc_by_hand(*PATIENTS), rocedu.ap_by_hand(*PATIENTS)
    for text in (repr(auc), auc._repr_html_()):
        assert "(0.4 + 0.6 + 0.8 + 0.9 + 0.9 + 1 + 1 + 1 + 1 + 1) / 10 = 0.86" in text
        assert "100 pairs: 86 in the right order, 0 tied" in text
    assert "1 + 0.833 + 0.857 + 0.778 + 0.8 + 0.75 + 0.667) / 10 = 0.8685" in ap._repr_html_()


@given(cases())
def test_the_sums_that_are_shown_add_up(case):
    for result in (rocedu.auc_by_hand(*case), rocedu.ap_by_hand(*case)):
        for shown in re.findall(r"\([^()…]*\) / \d+", repr(result)):
            assert eval(shown.replace("×", "*")) == pytest.approx(result.value, abs=1e-3)


@pytest.mark.parametrize("function", ["threshold_table", "auc_by_hand", "ap_by_hand"])
def test_what_is_shown_stays_short_on_the_mammography_data(function):
    X, y = rocedu.load_mammography()
    result = getattr(rocedu, function)(y, X[:, 4] + X[:, 0])
    assert len(repr(result)) < 3000 and len(result._repr_html_()) < 100_000


def test_close_thresholds_are_told_apart():
    table = rocedu.threshold_table([0, 1], [0.5, 0.5 + 1e-9])
    assert len(table) == 3 and "0.500000001" in repr(table)


def test_curves_hold_the_counted_points_and_one_no_skill_line():
    y, score_a, score_b = rocedu.load_two_models()
    table = rocedu.threshold_table(y, score_a)
    ax = rocedu.staircase(y, score_a, label="A")
    assert rocedu.staircase(y, score_b, ax, label="B") is ax
    diagonal, a, b = ax.lines
    np.testing.assert_array_equal(diagonal.get_xydata(), [[0, 0], [1, 1]])
    np.testing.assert_array_equal(a.get_xydata(), np.c_[table.fpr, table.tpr])
    assert a.get_linestyle() != b.get_linestyle()

    level, curve = rocedu.precision_recall_plot(y, score_a).lines
    assert set(level.get_ydata()) == {1 / 3}
    np.testing.assert_array_equal(curve.get_xydata()[1:], np.c_[table.tpr, table.precision][1:])


def test_the_grid_of_pairs_averages_to_auc():
    y, _, score_b = rocedu.load_two_models()
    assert plots.pair_grid(y, score_b).collections[0].get_array().mean() / 2 == 0.77


def test_the_confusion_matrix_is_in_scikit_learns_layout():
    y, score_a, _ = rocedu.load_two_models()
    texts = [text for text in plots.confusion(y, score_a, 0.5).texts if text.get_text().isdigit()]
    texts.sort(key=lambda text: text.get_position()[::-1])
    assert [text.get_text() for text in texts] == ["7", "3", "1", "4"]


def test_the_cost_curve_is_right_between_the_scores():
    curve = plots.cost_curve([1, 0, 1], [3, 2, 1], 1, 10).lines[0]
    x, cost = curve.get_path().vertices.T
    assert np.interp([3.01, 2.5, 1.5, 0.99], x[::-1], cost[::-1]).tolist() == [20, 10, 11, 1]
