"""What a student sees from `check` and `hint`."""

import re

import pytest

import rocedu
from rocedu import checking
from rocteach.exercises import EXERCISES
from tests.exercises.bank import run
from tests.exercises.test_mutants import SOLUTIONS


def check(body):
    source = f"import rocedu\ndef true_positive_rate(y, score, t):\n    {body}\n"
    with pytest.raises(rocedu.CheckFailed) as failure:
        run(source + "rocedu.check(true_positive_rate)")
    return failure.value


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise NotImplementedError()", "not tried yet"),
        ("return 0.25", "not yet"),
        ("return score[99]", "it crashed"),
        ("pass", "not the right kind of result"),
        ("return score >= t", "not the right kind of result"),
        ("return 'half'", "not the right kind of result"),
        ("while t < 9:\n        t = min(t + 1, 8)", "it did not finish"),
        ("raise SystemExit", "it did not finish"),
        ("return rocedu.threshold_table(y, score).tpr[1]", "breaks the rule on libraries"),
    ],
)
def test_each_kind_of_failure_is_told_apart(body, said):
    assert said in str(check(body)).splitlines()[0]


def test_a_wrong_answer_gets_an_input_both_results_and_a_question():
    assert str(check("return np.mean(score[y == 1] > t)")).splitlines()[:4] == [
        "true_positive_rate: not yet.",
        "With y = [1, 1, 0], score = [0.9, 0.5, 0.2], t = 0.5:",
        "You returned 0.5.",
        "It should be 1.",
    ]
    assert str(check("return np.mean(score[y == 1] > t)")).endswith("equal to it flagged?")


def test_a_crash_shows_the_students_line_and_none_of_ours():
    failure = check("return np.sum(score >= t & y == 1) / y.sum()")
    assert "return np.sum(score >= t & y == 1)" in str(failure)
    assert "Is each comparison in ( )?" in str(failure)
    assert "whole array" in str(check("return np.sum(score >= t and y == 1) / y.sum()"))
    assert not re.search(r"\.py|Traceback", "".join(failure._render_traceback_()))


def test_a_number_in_place_of_the_function_is_named():
    with pytest.raises(rocedu.CheckFailed) as failure:
        run("import rocedu\naccuracy_at = 0.75\nrocedu.check(accuracy_at)")
    assert failure.value.mistake == "a value in place of the function"


def test_a_wrong_curve_is_drawn_over_the_right_one(monkeypatch):
    shown = []
    monkeypatch.setattr(checking, "_fail", lambda message, *rest: shown.append(message))
    run("import rocedu\nroc_points = lambda y, s: ([0, 1], [0, 1])\nrocedu.check(roc_points)")
    assert "your points" in shown[0].picture and "the right points" in shown[0].picture


@pytest.mark.parametrize("name", EXERCISES)
def test_hints_come_one_at_a_time_and_hold_no_line_of_the_solution(name, capsys, monkeypatch):
    monkeypatch.setattr(checking, "_hints_given", checking.Counter())
    hints = [hint.replace("`", "") for hint in EXERCISES[name].hints]
    assert len(hints) in (2, 3)
    for asked in range(1, len(hints) + 2):
        rocedu.hint(name)
        said = capsys.readouterr().out
        assert [hint in said for hint in hints] == [i < asked for i in range(len(hints))]
    code = re.search("BEGIN SOLUTION\n(.*)### END", SOLUTIONS[name], re.DOTALL)[1]
    lines = [line.strip().removeprefix("return ") for line in code.splitlines()]
    assert not [line for line in lines if len(line) > 12 and line in said]
