import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import rocedu

Y, SCORE = [1, 0, 1, 0], [0.9, 0.6, 0.6, 0.1]
FUNCTIONS = ["threshold_table", "auc_by_hand", "ap_by_hand", "staircase", "precision_recall_plot"]


@pytest.mark.parametrize(
    "y",
    [
        tuple(Y),
        [1, -1, 1, -1],
        [True, False, True, False],
        np.array(Y, dtype=float),
        np.array(Y)[:, None],
        pd.Series(Y, index=[7, 3, 9, 0]),
        pd.Series(Y, dtype="Int64"),
        pd.Series(Y, dtype="boolean"),
        pd.Series(Y, dtype="category"),
        pd.Series(Y, dtype=object),
    ],
)
@pytest.mark.parametrize("score", [SCORE, pd.Series(SCORE), pd.DataFrame({"s": SCORE})])
def test_labels_and_scores_as_people_hold_them(y, score):
    assert rocedu.auc_by_hand(y, score).value == 0.875


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize(
    ("y", "score", "says"),
    [
        ([1, 1, 1, 1], SCORE, "only one class.*stratify"),
        ([-1, -1, -1, -1], SCORE, "only one class"),
        (Y, [0.9, np.nan, 0.6, 0.1], "score holds NaN.*Drop"),
        (Y, [0.9, None, 0.6, 0.1], "score holds NaN"),
        (Y, np.ma.masked_less(SCORE, 0.5), "score holds NaN"),
        (pd.Series([True, None, True, False], dtype="boolean"), SCORE, "y holds NaN"),
        (Y, [0.9, np.inf, 0.6, 0.1], "infinite"),
        (Y, SCORE[:3], "4 values and score has 3"),
        (Y, np.c_[1 - np.array(SCORE), SCORE], r"two columns.*\[:, 1\]"),
        (Y, pd.DataFrame({"old": SCORE, "new": SCORE}), "2 columns.*compare models"),
        (pd.Series(Y), pd.Series(SCORE)[::-1], r"different orders.*score.loc\[y.index\]"),
        ([2, 2, 2, 2], SCORE, "only one class"),
        (Y, 0.5, "one value per case"),
        (["sick", "well", "sick", "well"], SCORE, "text labels: 'sick', 'well'.*== that label"),
        (pd.Series(["1", "0", "1", "0"]), SCORE, "text labels"),
        (Y, ["0.9", "0.6", "0.6", "0.1"], "score holds text"),
        ([2, 1, 2, 1], SCORE, r"labels 1, 2.*np.asarray\(y\) == 2"),
        ([1, 0, -1, 0], SCORE, "include -1, 0, 1"),
        (SCORE, Y, "labels first"),
        ([], [], "empty"),
    ],
)
def test_bad_input_is_refused_with_the_remedy(function, y, score, says):
    with pytest.raises(ValueError, match=says):
        getattr(rocedu, function)(y, score)


def test_importing_and_counting_load_neither_pyplot_nor_scikit_learn():
    code = (
        "import sys, rocedu; rocedu.auc_by_hand(*rocedu.load_patients()); rocedu.check; "
        "print({'matplotlib.pyplot', 'sklearn', 'rocteach'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_public_name_exists():
    assert all(getattr(rocedu, name) is not None for name in rocedu.__all__)
