"""Portuguese has a decimal comma in its figures and tables, as in its prose."""

import re

import matplotlib.pyplot as plt
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

import rocedu
from rocedu import i18n, plots
from rocedu.formatting import decimal_marks

Y, SCORE = rocedu.load_patients()
POINT = re.compile(r"\d\.\d")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AUC 0.86, t = -1.5.", "AUC 0,86, t = -1,5."),
        ("12.3% (1.5e-05)", "12,3% (1,5e-05)"),
        ("type `t = 0.5`, not 0.5", "type `t = 0.5`, not 0,5"),
        ("model v1.2 of 1.12.3", "model v1.2 of 1.12.3"),
    ],
)
def test_numbers_change_and_code_and_names_do_not(text, expected):
    with i18n.using("pt"):
        assert decimal_marks(text) == expected
    assert decimal_marks(text) == text


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_keeps_its_value_however_often_it_is_marked(number):
    with i18n.using("pt"):
        shown = decimal_marks(decimal_marks(repr(number)))
    assert "." not in shown and float(shown.replace(",", ".")) == number


@pytest.mark.parametrize(
    "draw",
    [
        lambda: rocedu.staircase(Y, SCORE, label="AUC 0.86"),
        lambda: plots.ap_area(Y, SCORE),
        lambda: plots.lineup(Y, SCORE, t=0.5),
        lambda: plots.cost_curve(Y, SCORE, 1, 10),
        lambda: plots.log_reliability(Y, SCORE, [0.1, 0.5]),
        lambda: plots.intervals({"p = 0.54": (0.5, 0.4, 0.6)}, "AUC"),
    ],
)
def test_a_figure_has_commas_even_in_text_that_is_added_later(draw):
    with i18n.using("pt"):
        ax = draw()
    ax.set_title("t = 0.25")
    ax.figure.draw_without_rendering()
    texts = [text.get_text() for text in ax.figure.findobj(Text)]
    plt.close(ax.figure)
    assert "t = 0,25" in texts and sum("0," in text for text in texts) > 3
    assert not [text for text in texts if POINT.search(text)]


@pytest.mark.parametrize("work", [rocedu.threshold_table, rocedu.auc_by_hand, rocedu.ap_by_hand])
def test_a_table_or_a_working_has_commas(work):
    with i18n.using("pt"):
        shown = repr(work(Y, SCORE))
    assert "0,8" in shown and not POINT.search(shown)
    assert POINT.search(repr(work(Y, SCORE)))


def test_tick_labels_may_be_given_as_numbers():
    with i18n.using("pt"):
        (ax,) = plots.panels(1)
        ax.set_xticks([0, 1], [1, 2.5])
        ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_xticklabels()] == ["1", "2,5"]
