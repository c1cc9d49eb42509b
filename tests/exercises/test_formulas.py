"""Slips that apply to any formula, in an exercise that lists none of them."""

import math
from functools import partial

import pytest

from rocedu.checking.diagnosis import examine
from rocedu.checking.observing import observe
from rocteach.exercises import THRESHOLDED, Exercise, at
from rocteach.exercises.export import checks_text, spec_of
from tests.exercises.bank import run


def matthews(y, score, t):
    tp, fp, fn, tn = at(y, score, t)
    product = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / math.sqrt(product) if product else 0.0


ANSWER = """\
def matthews(y, score, t):
    tp, fp = np.sum(score[y == 1] >= t), np.sum(score[y == 0] >= t)
    fn, tn = np.sum(y == 1) - tp, np.sum(y == 0) - fp
    product = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
    return (tp * tn - fp * fn) / np.sqrt(product) if product else 0
"""


@pytest.fixture(scope="module")
def spec():
    return spec_of(Exercise(matthews, THRESHOLDED))


def finding(spec, source):
    observer = partial(observe, run(source)["matthews"])
    return examine(spec, observer, observer)


def test_the_right_answer_passes(spec):
    assert finding(spec, ANSWER).status == "right"


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("np.sqrt(product)", "product", "a wrong power"),
        ("tp * tn - fp * fn", "tp * tn", "a term left out"),
        ("tp * tn - fp * fn", "tp * tn + fp * fn", "a wrong sign"),
        ("tp * tn - fp * fn", "tp - fp * fn", "a factor left out"),
        ("(tp * tn - fp * fn)", "tp * tn - fp * fn", "brackets left out"),
        ("return ", "return 100 * ", "a percentage"),
        (">= t", "> t", "a score equal to t miscounted"),
        (">= t", ">= 0.5", "an argument not used"),
    ],
)
def test_a_slip_is_named(spec, old, new, name):
    assert finding(spec, ANSWER.replace(old, new)).mistake.name == name


def test_an_answer_that_is_no_slip_gets_no_name(spec):
    assert finding(spec, ANSWER.replace("np.sqrt(product)", "np.log(product + 3)")).mistake is None


def test_the_check_holds_no_formula(spec):
    assert "sqrt" not in checks_text([spec]) and "tp * tn" not in checks_text([spec])
