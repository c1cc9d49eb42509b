import ast
import itertools
import math
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot as plt
from matplotlib.text import Annotation, Text

import rocedu

Y, SCORE = rocedu.load_simulated()
LINES = [(0, 1), (0.5, 1e-9), (-3, 1), (0, 1e300), (0, -1e-300)]
WARNINGS = ["hard labels", "reversed", "All scores", "few positives", "few negatives"]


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


def rows_of(block):
    """A printed table's rows, without the lines that hold only intervals."""
    lines = [line.strip() for line in block.strip().split("\n")]
    header, *rows = (re.split(r"\s{2,}", line) for line in lines if not line.startswith("("))
    return [dict(zip(header, row, strict=True)) for row in rows]


def table(text):
    """Both tables of the criteria, joined."""
    blocks = [block for block in text.split("\n\n") if block.split()[0] == "criterion"]
    return {a["criterion"]: a | b for a, b in zip(*map(rows_of, blocks), strict=True)}


def test_twenty_patients_give_the_figures_of_the_lessons(report):
    text = report(*rocedu.load_patients(), cost_fp=1, cost_fn=10)
    assert "AUC 0.860 (95% interval: 0.587 to 0.964)" in text
    assert "AP 0.868 against a prevalence of 0.5 (10 of 20 cases)" in text
    assert "looks too good on the cases where it was chosen" in text
    assert {
        name: (row["threshold"], row["cost"].split()[0]) for name, row in table(text).items()
    } == {
        "Best F1": ("0.35", "13"),
        "Youden's J": ("0.45", "22"),
        "Nearest the corner": ("0.45", "22"),
        "Recall at least 0.9": ("0.35", "13"),
        "Least cost": ("0.20", "5"),
        "Cost formula": ("0.0909", "7"),
    }


def test_rows_on_cost_need_costs_and_the_formula_needs_probabilities(report):
    assert not {"Least cost", "Cost formula"} & set(table(report(Y, SCORE)))
    assert "only for calibrated" in " ".join(report(Y, SCORE, 1, 10).split())
    margins = report(Y, 10 * SCORE - 5, 1, 10)
    assert "Least cost" in margins
    assert "formula" not in margins


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.floats(0, 1), min_size=8, max_size=8),
    st.permutations([0, 0, 0, 0, 0, 1, 1, 1]),
    st.sampled_from(
        [
            *(lambda v, a=a, b=b: a + b * v for a, b in LINES),
            lambda v: v.astype(np.float32),
            lambda v: v.round(1).astype(np.float32),
            lambda v: v.astype(np.float16),
            lambda v: 2**60 + (9 * v).astype(np.int64),
            lambda v: (255 * v).astype(np.uint8),
        ]
    ),
)
def test_each_printed_threshold_gives_the_counts_beside_it(values, y, rescale):
    score, sick = rescale(np.array(values)), np.array(y) == 1
    asked = {"threshold": score[0], "min_recall": 0.6, "max_fpr": 0.2}
    result = rocedu.report(y, score, 2, 3, show=False, **asked)
    blocks = [block for block in str(result).split("\n\n") if " TN\n" in block]
    rows = [row for block in blocks for row in rows_of(block)]
    assert len(rows) >= 10
    for row in rows:
        t = math.inf if row["threshold"] == "above all" else ast.literal_eval(row["threshold"])
        assert [int(row[name]) for name in ("TP", "FP")] == flagged(sick, score >= t)
    for point in result.points.values():
        assert [point.tp, point.fp] == flagged(sick, score >= point.threshold)


def flagged(sick, flags):
    return [np.sum(sick & flags), np.sum(~sick & flags)]


def test_whole_numbers_too_close_for_floats_get_a_report(report):
    assert table(report([0, 0, 1, 1], 2**60 + np.arange(4)))["Best F1"]["threshold"] == str(
        2**60 + 2
    )


def test_a_small_precision_keeps_its_digits(report):
    y = np.arange(5000) == 4999
    row = table(report(y, -np.arange(5000)))["Recall at least 0.9"]
    assert row["precision"].split()[0] == "0.00020"


@pytest.mark.parametrize(
    ("y", "score", "expected"),
    [
        (Y, SCORE, []),
        (Y, SCORE >= 0.5, ["hard labels"]),
        (Y, 1 - SCORE, ["reversed"]),
        (Y, SCORE < 0.5, ["hard labels", "reversed"]),
        (Y, np.ones(600), ["All scores"]),
        (Y, SCORE + Y, []),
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
    assert len(figure.axes) == (4 if score is SCORE else 2)
    for ax in figure.axes[:2]:
        notes = [text for text in ax.texts if isinstance(text, Annotation)]
        assert [note.get_text() for note in notes] == letters
        boxes = [Text.get_window_extent(note) for note in notes]
        assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def said(*args, **options):
    return " ".join(str(rocedu.report(*args, show=False, **options)).split())


def test_the_result_gives_the_text_that_was_printed(capsys):
    matplotlib.use("agg")
    result = rocedu.report(Y, SCORE)
    plt.close("all")
    assert capsys.readouterr().out == f"{result}\n"
    assert "AUC 0.905" not in repr(result)


def test_only_a_threshold_chosen_on_the_data_is_said_to_be():
    chosen = "chosen on these cases, so quote the rates for new cases"
    assert chosen in said(Y, SCORE, min_recall=0.8)
    assert chosen in said(Y, SCORE, max_fpr=0.05)
    given_one = said(Y, SCORE, threshold=0.5)
    assert chosen not in given_one
    assert "0.5 76 91 24 409" in given_one
    assert "these cases 0.76 0.18 0.82 0.46 0.94 0.57 (0.67 to 0.83) (0.15 to 0.22)" in given_one


@pytest.mark.parametrize(
    "bad",
    [
        *({"min_recall": value} for value in (80, 0, (0, 8), "0.8", math.nan)),
        *({"max_fpr": value} for value in (5, -0.1)),
        *({"prevalence": value} for value in (0, 1, 2.3, "1%")),
        *({"threshold": value} for value in (math.nan, "0.5", [0.5])),
    ],
)
def test_a_bad_option_is_refused_by_name(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} is .* such as"):
        said(Y, SCORE, **bad)


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_text_labels_need_pos_label_and_then_name_the_classes(kind):
    labels = kind(np.where(Y, "Poor", "Good").tolist())
    with pytest.raises(ValueError, match="'Good', 'Poor'. Say which") as refusal:
        said(labels, SCORE)
    assert "pos_label=." in str(refusal.value)
    assert "A high score points to “Poor”, and a low one to “Good”. AUC 0.905" in said(
        labels, SCORE, pos_label="Poor"
    )
    assert "reversed" in said(labels, SCORE, pos_label="Good")
    with pytest.raises(ValueError, match="poor"):
        said(labels, SCORE, pos_label="poor")


def test_a_number_can_be_the_positive_label():
    assert rocedu.report(1 - Y, SCORE, pos_label=0, show=False).auc == pytest.approx(0.90527)


def test_a_bad_model_is_refused_by_name():
    with pytest.raises(ValueError, match="^new: .*lengths must be equal"):
        said(Y, {"old": SCORE, "new": SCORE[1:]})
    with pytest.raises(ValueError, match="0 models"):
        said(Y, {})


def test_each_model_is_tested_against_the_first_and_warned_of_by_name():
    text = said(Y, {"old": SCORE, "same": SCORE**2, "wrong": -SCORE})
    assert "same minus old: AUC +0.000" in text and "p = 1.00. These cases cannot tell" in text
    assert "old ranks better" in text and "making 2 comparisons" in text
    assert "wrong minus old: AUC -0.811" in text
    assert "wrong: The scores look reversed" in text
    assert "same: Brier" in text and "wrong: Brier" not in text


def test_only_a_small_group_is_marked_and_one_without_a_class_has_no_auc():
    groups = np.where(np.arange(600) < 40, "small", "large").astype(object)
    groups[np.flatnonzero(Y == 0)[-50:]] = "all healthy"
    result = rocedu.report(Y, SCORE, groups=groups, show=False)
    assert {name: group.too_small for name, group in result.groups.items()} == {
        "all healthy": True,
        "large": False,
        "small": True,
    }
    assert math.isnan(result.groups["all healthy"].auc)
    assert "small *" in str(result) and "large *" not in str(result) and "nan" not in str(result)
    assert "Too small" not in said(Y, SCORE, groups=np.arange(600) % 2)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        (["a"] * 599, "599 values and y has 600"),
        (["a"] * 599 + [None], "missing"),
        (["a"] * 599 + [math.nan], "missing"),
        (np.r_[np.zeros(599), math.nan], "missing"),
        (pd.array(["a"] * 599 + [None]), "missing"),
        (np.arange(600), "bands"),
        ("site", "one value per case"),
        (np.zeros((600, 2)), "one value per case"),
    ],
)
def test_bad_groups_are_refused(groups, cause):
    with pytest.raises(ValueError, match=cause):
        said(Y, SCORE, groups=groups)


def test_a_saved_page_stands_alone_and_keeps_names_as_text(tmp_path):
    name = "<b>$\\frac$ é"
    labels = np.where(Y, name, "other")
    scores = {"margins": SCORE - 1, name: SCORE}
    result = rocedu.report(labels, scores, pos_label=name, groups=labels, show=False)
    result.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == page.count("src=") == 4
    assert "&lt;b&gt;$\\frac$ é" in page and name not in page
    assert not plt.get_fignums()


def test_a_net_benefit_that_rests_on_a_few_flagged_cases_is_not_claimed():
    y = [1] * 400 + [0] * 600
    few, many = ([0.9] * top + [0.6] * (1000 - top) for top in (5, 100))
    assert "do not show that the scores do better" in said(y, few)
    assert "from 0.61 to 0.9, the scores give more net benefit" in said(y, many)


def test_a_small_rate_and_its_interval_have_the_same_decimals():
    y, score = [1] * 40 + [0] * 1000, [2] * 96 + [-1] * 944
    text = said(y, score, threshold=0)
    assert " 0.056 " in text and "(0.043 to 0.072)" in text


def test_a_probability_just_over_1_is_read_as_1_and_other_scores_say_why_they_are_not():
    top = np.arange(600) == SCORE.argmax()
    exact, over = (rocedu.report(Y, np.where(top, p, SCORE), show=False) for p in (1, 1.00001))
    assert over.calibration == exact.calibration and over.brier == exact.brier
    assert "to 1.00001. Those just outside" in " ".join(str(over).split())
    assert "left out of the slope and intercept: 1 here" in " ".join(str(over).split())
    assert "to 1.2. Calibration and net benefit need" in said(Y, np.where(top, 1.2, SCORE))


AGE = np.arange(600) % 80 + 1
BANDS = pd.cut(AGE, [0, 5, 18, 65, 80])


@pytest.mark.parametrize(
    ("groups", "order"),
    [
        (BANDS, list(BANDS.categories)),
        (pd.Series(BANDS), list(BANDS.categories)),
        (list(BANDS), list(BANDS.categories)),
        (
            pd.cut(AGE, [0, 9, 50, 80, 99], labels=["young", "mid", "old", "none"]),
            ["young", "mid", "old"],
        ),
        (["18-65", "5-18", "0-5"] * 200, ["0-5", "5-18", "18-65"]),
        ([10, -2, 1.5] * 200, [-2, 1.5, 10]),
    ],
)
def test_groups_come_in_their_natural_order(groups, order):
    assert list(rocedu.report(Y, SCORE, groups=groups, show=False).groups) == order


def test_a_dataframe_is_a_set_of_models_unless_it_is_one_models_output():
    frame = pd.DataFrame({"old": SCORE, "new": SCORE + Y / 9})
    assert said(Y, frame) == said(Y, {"old": SCORE, "new": SCORE + Y / 9})
    assert said(Y, frame[["old"]]) == said(Y, SCORE)
    with pytest.raises(ValueError, match="predict_proba"):
        said(Y, pd.DataFrame(np.c_[1 - SCORE, SCORE]))
    with pytest.raises(ValueError, match="same name"):
        said(Y, frame[["old", "old"]])


def test_labels_1_and_2_are_asked_for_pos_label():
    with pytest.raises(ValueError, match="labels 1, 2. Say which .* pos_label="):
        said(Y + 1, SCORE)
    assert said(Y + 1, SCORE, pos_label=2) == said(2 * Y - 1, SCORE)


def test_any_two_pandas_columns_in_different_orders_are_refused_and_the_remedy_works():
    y, score, ids = pd.Series(Y), pd.Series(SCORE), pd.Series(np.arange(600) // 20)
    for arguments in (
        {"y": y, "score": score[::-1]},
        {"y": y, "score": pd.DataFrame({"a": score, "b": -score})[::-1]},
        {"y": Y, "score": {"a": score, "b": score[::-1]}},
        {"y": y, "score": SCORE, "groups": ids[::-1]},
        {"y": Y, "score": score, "clusters": ids[::-1]},
        {"y": y, "score": score, "test": (y, score[::-1])},
    ):
        with pytest.raises(ValueError, match="same pandas index, in different orders"):
            said(**arguments)
    with pytest.raises(ValueError, match="different orders"):
        rocedu.compare_auc(Y, score, score[::-1])
    assert said(y, score[::-1].loc[y.index]) == said(Y, SCORE)


def test_every_table_is_plain_records_with_the_results_numbers():
    models = {"old": SCORE.astype(np.float32), "new": (SCORE + Y / 9) / 2}
    result = rocedu.report(Y, models, 1, 10, groups=BANDS, clusters=AGE, show=False)
    frames = {}
    for name in ("models", "points", "groups", "comparisons", "calibration"):
        records = result.records(name)
        assert {type(v) for record in records for v in record.values()} <= {str, int, float, bool}
        assert len({tuple(record) for record in records}) == 1
        frames[name] = pd.DataFrame(records).set_index("model")
    assert frames["models"].auc_low["new"] == result.auc_interval["new"].low
    youden = frames["points"].query("criterion == 'youden'").loc["new"]
    assert youden.expected_recall == result.points["new"]["youden"].expected.recall
    assert list(frames["groups"].group["old"]) == list(map(str, BANDS.categories))
    assert frames["comparisons"].difference["new"] == result.comparisons["new"].difference
    assert frames["calibration"].cases["old"].sum() == 600
    with pytest.raises(ValueError, match="Choose from: models, points"):
        result.records("thresholds")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 2**32), st.integers(2, 12), st.sampled_from([None, 0.001, 0.99]))
@pytest.mark.filterwarnings("error")
def test_tiny_samples_with_every_option_get_a_report(seed, n, prevalence):
    rng = np.random.default_rng(seed)
    y = np.r_[0, 1, rng.integers(2, size=n - 2)]
    scores = dict(enumerate(rng.choice([0, 1e-300, 0.2, 0.5, 0.7, 1], (2, n))))
    groups, clusters = rng.integers(rng.integers(1, n + 1, (2, 1)), size=(2, n))
    options = {"min_recall": 0.3, "max_fpr": 0, "prevalence": prevalence, "groups": groups}
    assert "nan" not in said(y, scores, 1, 5, clusters=clusters, **options)
    assert "nan" not in said(y, scores[0], 1, 5, **options)
