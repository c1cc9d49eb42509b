import itertools
import math
import re

import matplotlib
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt
from matplotlib.text import Annotation, Text
from sklearn.metrics import confusion_matrix

import rocedu

Y, SCORE = rocedu.load_simulated()
WARNINGS = ["hard labels", "reversed", "All scores", "few positives", "few negatives", "no width"]


@pytest.fixture
def report(capsys):
    """Gives what `rocedu.report` prints."""
    matplotlib.use("agg")

    def printed(*args, **costs):
        plt.close("all")
        rocedu.report(*args, **costs)
        return capsys.readouterr().out

    yield printed
    plt.close("all")


def table(text):
    header, *rows = (
        re.split(r"\s{2,}", line.strip()) for line in text.split("\n\n")[1].split("\n")
    )
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_twenty_patients_give_the_figures_of_the_lessons(report):
    text = report(*rocedu.load_patients(), cost_fp=1, cost_fn=10)
    assert "AUC 0.860 (95% interval: 0.696 to 1.000)" in text
    assert "AP 0.868 against a prevalence of 0.5 (10 of 20 cases)" in text
    assert "Confirm it on other data" in text
    assert {name: (row["threshold"], row["cost"]) for name, row in table(text).items()} == {
        "Best F1": ("0.35", "13"),
        "Youden's J": ("0.45", "22"),
        "Nearest the corner": ("0.45", "22"),
        "Recall at least 0.9": ("0.35", "13"),
        "Least cost": ("0.2", "5"),
        "Cost formula": ("0.0909", "7"),
    }


def test_rows_on_cost_need_costs_and_the_formula_needs_probabilities(report):
    assert not {"Least cost", "Cost formula"} & set(table(report(Y, SCORE)))
    assert "calibrated" in report(Y, SCORE, 1, 10)
    margins = report(Y, 10 * SCORE - 5, 1, 10)
    assert "Least cost" in margins
    assert "formula" not in margins


@settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.lists(st.floats(0, 1), min_size=8, max_size=8),
    st.permutations([0, 0, 0, 0, 0, 1, 1, 1]),
    st.sampled_from([(0, 1), (0.5, 1e-9), (-3, 1), (0, 1e300), (0, -1e-300)]),
)
def test_each_printed_threshold_gives_the_counts_beside_it(report, values, y, line):
    score = line[0] + line[1] * np.array(values)
    for row in table(report(y, score, 2, 3)).values():
        t = math.inf if row["threshold"] == "above all" else float(row["threshold"])
        counts = [int(row[name]) for name in ("TN", "FP", "FN", "TP")]
        assert counts == confusion_matrix(y, score >= t).ravel().tolist()


@pytest.mark.parametrize(
    ("y", "score", "expected"),
    [
        (Y, SCORE, []),
        (Y, SCORE >= 0.5, ["hard labels"]),
        (Y, 1 - SCORE, ["reversed"]),
        (Y, SCORE < 0.5, ["hard labels", "reversed"]),
        (Y, np.ones(600), ["All scores", "no width"]),
        (Y, SCORE + Y, ["no width"]),
        (Y[:100], SCORE[:100], ["few positives"]),
        (1 - Y[:100], -SCORE[:100], ["few negatives"]),
        ([0, 1] * 50, -np.arange(100), []),  # AUC 0.49 is useless, not reversed.
    ],
)
def test_warnings_are_the_ones_that_apply(report, y, score, expected):
    text = " ".join(report(y, score).split())
    assert [warning for warning in WARNINGS if warning in text] == expected


def test_one_positive_gets_a_report_without_an_interval(report):
    text = report([0, 1, 0], [0.1, 0.5, 0.7])
    assert "AUC 0.500 (no interval" in text
    assert "Too few positives" in text


@pytest.mark.parametrize(
    "costs", [(1, None), (None, 1), (0, 1), (1, -1), (math.nan, 1), (1, math.inf), ("1", 10)]
)
def test_bad_costs_are_refused_before_anything_is_drawn(report, costs):
    with pytest.raises(ValueError, match="Pass both as positive numbers"):
        report(Y, SCORE, *costs)
    assert not plt.get_fignums()


@pytest.mark.parametrize("score", [SCORE, SCORE + Y / 3, SCORE + Y, SCORE >= 0.5])
def test_each_point_is_lettered_once_and_no_letters_touch(report, score):
    letters = sorted({row["point"] for row in table(report(Y, score, 1, 3)).values()})
    (figure,) = map(plt.figure, plt.get_fignums())
    figure.draw_without_rendering()
    assert len(figure.axes) == 2
    for ax in figure.axes:
        notes = [text for text in ax.texts if isinstance(text, Annotation)]
        assert [note.get_text() for note in notes] == letters
        boxes = [Text.get_window_extent(note) for note in notes]
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
