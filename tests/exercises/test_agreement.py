"""The check tests what the mark tests, on any processor. If they still differ, feedback says so."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from rocedu.checking.arguments import rows_in
from rocedu.checking.observing import observe
from rocedu.checking.specs import specs
from rocteach.exercises import EXERCISES, Cases, Exercise
from rocteach.exercises.judging import StandIn, judge
from rocteach.material import ROOT
from tests.exercises.bank import Answer, run

WITH_ROWS = [name for name, spec in specs().items() if rows_in(spec.examples[0].args)]


def public(name):
    return [*specs()[name].examples, *specs()[name].further]


@pytest.mark.parametrize("name", WITH_ROWS)
def test_hundreds_of_rows_are_both_visible_and_hidden(name):
    assert max(rows_in(case.args) for case in public(name)) >= 300
    assert max(map(rows_in, EXERCISES[name].cases.hidden(Random(1))["ordinary"])) >= 300


def gaps(values):
    return np.diff(np.unique(values))


def only_false_alarms(y, score, t, group=0):
    flagged, group = score >= t, np.broadcast_to(group, y.shape)
    return any(set(y[flagged & (group == g)]) == {0} for g in set(group))


# Each edge applies to every exercise that has the parameters which it names.
EDGES = {
    "tied scores": lambda y, score: len(set(score)) < len(score),
    "negative scores": lambda score: score.max() < 0,
    "scores above 1": lambda score: score.min() > 1,
    "close scores": lambda score: np.any(gaps(score) < 1e-8),
    "one sick patient": lambda y: np.sum(y == 1) == 1,
    "one healthy patient": lambda y: np.sum(y == 0) == 1,
    "worse than chance": lambda y, score: score[y == 1].mean() < score[y == 0].mean(),
    "a sick patient last": lambda y, score: y[score.argmin()] == 1,
    "full recall needs everybody": lambda y, score, min_recall: (
        y[score.argmin()] == 1 and min_recall == 1
    ),
    "a score at the threshold": lambda score, t: t in score,
    "a threshold of 0": lambda score, t: t == 0,
    "nobody flagged": lambda score, t: t > score.max(),
    "everybody flagged": lambda score, t: t <= score.min(),
    "only false alarms": lambda y, score, t: only_false_alarms(y, score, t),
    "only false alarms in a group": lambda y, score, t, group: only_false_alarms(
        y, score, t, group
    ),
    "equal probabilities": lambda prob: len(np.unique(prob)) < prob.size,
    "a probability of 0": lambda prob: 0 in prob,
    "a probability of 1": lambda prob: 1 in prob,
    "a probability at the threshold": lambda prob, t: t in prob,
    "a probability just below it": lambda prob, t: np.any((t - 1e-8 < prob) & (prob < t)),
    "no probability flagged": lambda prob, t: t > prob.max(),
    "every probability flagged": lambda prob, t: t <= prob.min(),
    "only healthy probabilities flagged": lambda y, prob, t: only_false_alarms(y, prob, t),
}


@pytest.mark.parametrize("edge", EDGES)
def test_an_edge_is_tested_in_every_exercise_where_it_applies(edge):
    holds = EDGES[edge]
    needed = holds.__code__.co_varnames[: holds.__code__.co_argcount]
    applying = [spec for spec in specs().values() if set(needed) <= set(spec.parameters)]

    def is_tested(spec):
        given = [dict(zip(spec.parameters, case.args, strict=True)) for case in public(spec.name)]
        return any(holds(*(np.array(args[name]) for name in needed)) for args in given)

    assert applying
    assert [spec.name for spec in applying if not is_tested(spec)] == []


def test_a_hidden_case_that_never_changes_is_not_made_public():
    def double(x):
        return 2 * x

    cases = Cases({"ordinary": [(1,)]}, lambda rng: {"ordinary": [(123,), (rng.random(),)]})
    assert [case.args for case in Exercise(double, cases).further_cases()] == [
        (Random(0).random(),)
    ]


SORTING_ANSWERS = """
from rocteach.exercises.judging import judge
from tests.exercises.bank import WRONG
for answer in WRONG:
    if "argsort" in answer.source and "import" not in answer.source:
        if answer.exercise != "auc_ranks":
            print(answer.place, judge(answer.exercise, answer.function(), 1).share)
"""


@pytest.mark.slow
def test_the_mark_does_not_depend_on_how_the_processor_sorts():
    """NumPy has one sort for AVX-512, one for AVX2 and one for other processors."""
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])

    def shares(disabled):
        variables = {**os.environ, "NPY_DISABLE_CPU_FEATURES": " ".join(disabled)}
        command = [sys.executable, "-c", SORTING_ANSWERS]
        return subprocess.check_output(command, cwd=ROOT, env=variables, text=True).splitlines()

    here = shares([])
    assert len(here) > 30
    assert shares([name for name in found if "512" in name or name == "X86_V4"]) == here
    assert shares(found) == here


def failing_on_hidden(condition, failure):
    """A right TPR, except on hidden cases that meet the condition."""
    seen = {repr(case.args[1]) for case in public("true_positive_rate")}

    def answer(y, score, t):
        if repr(score.tolist()) not in seen and condition(score):
            return failure(score)
        return np.mean(score[y == 1] >= t)

    return judge("true_positive_rate", answer, 1)


def test_feedback_says_what_kind_of_hidden_case_failed():
    verdict = failing_on_hidden(lambda score: len(score) > 100, lambda score: score[9999])
    assert verdict.differs_from_check and verdict.share == 0.25
    assert verdict.summary == [
        "true_positive_rate: it crashed.",
        "It passed all the examples of the check, but not every hidden case.",
        "On the inputs tried, it is wrong only when there are hundreds of rows.",
        "Your function raised `IndexError`",
    ]


def test_an_error_that_the_student_named_is_not_quoted():
    def leak(score):
        raise type(f"Leak{score[0]}", (Exception,), {})(score)

    assert "Leak" not in failing_on_hidden(lambda score: score.min() < 0, leak).feedback()


def test_a_failure_on_a_large_example_is_shown_in_a_few_lines():
    source = "def true_positive_rate(y, score, t): return np.mean(score[y == 1][:50] >= t)"
    said = str(Answer("", "", source).failure())
    assert "With 600 rows, y = [" in said and "only some of the rows" in said
    assert len(said) < 400


class Hurried(StandIn):
    """Has no time for a large input."""

    def __init__(self, function):
        self.function, self.slow = function, 0

    def observe(self, args, forbidden):
        outcome = observe(self.function, args, forbidden, 1e-9 if rows_in(args) > 100 else 3)
        self.slow += outcome.kind == "slow"
        return outcome


def test_a_right_answer_that_is_slow_on_a_large_input_loses_nothing():
    source = "def f(y, score, t):\n    found = 0\n    for label, s in zip(y, score):\n"
    source += "        found += label and s >= t\n    return found / y.sum()"
    hurried = Hurried(run(source)["f"])
    assert judge("true_positive_rate", hurried, 1).share == 1
    assert hurried.slow == 1


@pytest.mark.slow
def test_a_forbidden_call_is_blamed_on_the_function_that_made_it():
    source = """\
from sklearn.metrics import recall_score
def true_positive_rate(y, score, t):
    return recall_score(y, score >= t)
def roc_points(y, score):
    cuts = [np.inf, *np.unique(score)[::-1]]
    return [true_positive_rate(1 - y, score, c) for c in cuts], [true_positive_rate(y, score, c) for c in cuts]
"""  # noqa: E501
    answers = run(source)
    blame = "It calls your true_positive_rate, which calls sklearn"
    assert blame in judge("roc_points", answers["roc_points"], 1).feedback()
    assert (
        "It calls sklearn"
        in judge("true_positive_rate", answers["true_positive_rate"], 1).feedback()
    )
