"""The words of a check, for the slips that learners make at the notebook."""

import json

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import rocedu
from rocedu import i18n
from rocedu.checking import observing, showing, wording
from rocedu.checking.general import ASSUMES_UNIT
from rocedu.checking.specs import specs
from rocteach.exercises import EXERCISES
from rocteach.exercises.judging import judge
from rocteach.exercises.model import as_pattern
from tests.exercises.bank import WRONG, Answer

PAIRS = """\
def auc_pairs(y, score):
    P, N, won = y.sum(), (1 - y).sum(), 0
    for a in score[y == 1]:
        for b in score[y == 0]:
            won += (a > b) + (a == b) / 2
    return won / (P*N)
"""
RANKS = """\
def auc_ranks(y, score):
    well, sick = np.sort(score[y == 0]), score[y == 1]
    below = np.searchsorted(well, sick) + np.searchsorted(well, sick, "right")
    return below.mean() / 2 / len(well)
"""
NO_ORIGIN = """\
def roc_points(y, score):
    cuts = np.unique(score)[::-1]
    return [[np.mean(score[y == side] >= c) for c in cuts] for side in (0, 1)]
"""


def failure(source):
    return Answer("", "", source).failure()


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    """Runs a cell in IPython, and gives what it raised."""
    settings = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell(config=settings, ipython_dir=str(tmp_path))
    monkeypatch.setattr("rocedu.checking.history.shell", lambda: shell)
    shell.user_ns.update(rocedu=rocedu, np=np)
    return lambda cell: shell.run_cell(cell, store_history=True).error_in_exec


STUB = 'def auc_pairs(y, score):\n    """Return the AUC."""\n    raise NotImplementedError()\n'
CHECK = "rocedu.check(auc_pairs)"


def test_only_an_untouched_stub_is_not_tried_yet(notebook):
    notebook(STUB)
    assert "not tried yet" in str(notebook(CHECK))
    notebook(STUB + PAIRS.split("\n", 1)[1])
    said = notebook(CHECK)
    assert said.mistake == "the placeholder left in"
    assert "not tried" not in str(said) and "delete that line" in str(said)


@pytest.mark.parametrize("before", [STUB, PAIRS], ids=["first try", "after a right answer"])
def test_a_syntax_error_is_told_until_it_is_mended(notebook, before):
    notebook(before)
    notebook(PAIRS.replace("score[y == 1]:", "score[y == 1]"))
    said = str(notebook(CHECK))
    assert said.startswith("auc_pairs: its cell has a syntax error.")
    assert "for a in score[y == 1]" in said
    notebook(PAIRS)
    assert notebook(CHECK) is None


@pytest.mark.parametrize(
    ("right", "old", "new", "name"),
    [
        (PAIRS, "(P*N)", "P*N", "brackets left out"),
        (PAIRS, "    return", "        return", "return inside the loop"),
        (PAIRS, "    return", "            return", "return inside the loop"),
        (PAIRS, "+=", "=", "= for +="),
        (RANKS, "np.sort(score[y == 0])", "score[y == 0]", "searchsorted on unsorted scores"),
    ],
    ids=["brackets", "outer loop", "inner loop", "overwriting", "unsorted"],
)
def test_slips_in_python_get_their_own_name(right, old, new, name):
    assert failure(right.replace(old, new)).mistake == name


def test_a_curve_is_shown_as_points_and_they_are_counted():
    assert str(failure(NO_ORIGIN)).splitlines()[1:5] == [
        "With y = [1, 0, 1], score = [0.9, 0.6, 0.3]:",
        "You returned 3 points: (0, 0.5), (1, 0.5), (1, 1).",
        "It should be 4 points: (0, 0), (0, 0.5), (1, 0.5), (1, 1).",
        "A point here is (False positive rate, True positive rate), one value from each of the "
        "two lists.",
    ]


def test_a_result_that_is_no_curve_is_shown_the_two_lists():
    said = str(failure("def roc_points(y, score): return y[:1], score[:2]"))
    assert "It should be [0, 0, 1] and [0, 1, 1], with one value in each for every point." in said


def test_each_mistake_of_a_combination_has_a_line_with_its_own_question():
    said = failure(PAIRS.replace(" + (a == b) / 2", "").replace("(P*N)", "P*N"))
    assert said.mistake == "ties counted as 0; brackets left out"
    heading, first, second = str(said).splitlines()[-3:]
    assert heading == "Likely mistakes:"
    assert first.startswith("1. ties counted as 0: ") and first.endswith("What does a tie count?")
    assert second.startswith("2. brackets left out: a / b * c divides")


def test_the_last_hint_for_ranks_uses_what_the_lesson_taught():
    hints = specs()["auc_ranks"].hints
    assert "searchsorted" in hints[-1] and "unique" not in " ".join(hints)


@pytest.mark.parametrize(
    ("source", "until", "rows", "name"),
    [
        (PAIRS.replace("/ 2", "/ 3"), "two scores are equal", 2, "ties handled wrongly"),
        (
            PAIRS.replace("(a > b)", "(abs(a) > abs(b))"),
            "a score lies outside 0 to 1",
            2,
            ASSUMES_UNIT.name,
        ),
        (PAIRS.replace("(P*N)", "(P**3 * N)"), "there is more than one sick patient", 3, None),
    ],
    ids=["ties", "negative scores", "several sick"],
)
def test_an_unknown_failure_is_shrunk_and_told_when_it_happens(source, until, rows, name):
    said = failure(source)
    assert said.mistake == name
    assert f"it is wrong only when {until}." in str(said)
    labels = str(said).split("y = [")[1].split("]")[0]
    assert len(labels.split(",")) == rows


def test_an_answer_that_is_never_right_is_not_told_when_it_fails():
    assert "only when" not in str(failure("def auc_pairs(y, score): return 0.123"))


@pytest.mark.parametrize("name", EXERCISES)
def test_each_shrunken_input_comes_with_its_own_right_result(name):
    for example in specs()[name].small_examples():
        right = as_pattern(EXERCISES[name].oracle(*example.args))
        assert json.dumps(example.right) == json.dumps(right)


def test_a_counter_that_was_never_started_is_explained():
    said = str(failure(PAIRS.replace("N, won = ", "N, _ = ")))
    assert "UnboundLocalError" in said and "before the loop" in said


def test_a_crash_is_told_after_the_result_that_was_wanted():
    said = failure("def confusion_counts(y, score, t):\n    return sick & (score >= t)")
    assert str(said).splitlines()[2:6] == [
        "The function should return four numbers: tp, fp, fn, tn.",
        "Here the result should be [1, 0, 0, 1].",
        "Your function raised NameError: name 'sick' is not defined",
        "The line that failed is return sick & (score >= t)",
    ]
    assert "earlier lesson" in str(said)


def test_trapz_is_right_on_any_numpy_and_leaves_no_trace(capsys):
    had_it = "trapz" in vars(np)
    answer = Answer("", "", "def auc_area(fpr, tpr): return np.trapz(tpr, fpr)")
    assert answer.failure() is None
    assert judge("auc_area", answer.function(), 1).share == 1
    assert ("trapz" in vars(np)) == had_it
    assert ("np.trapezoid" in capsys.readouterr().out) != had_it


@pytest.mark.parametrize(("seconds", "warned"), [(0.001, False), (0.2, True)])
def test_a_right_answer_near_the_time_limit_is_warned(seconds, warned, monkeypatch, capsys):
    readings = iter([0, seconds])
    monkeypatch.setattr(observing, "clock", lambda: next(readings))
    assert failure(RANKS) is None
    said = capsys.readouterr().out
    assert said.startswith("auc_ranks: right.")
    assert ("200,000 rows would take about 10 s here, and the limit is 8 s" in said) == warned


def test_the_students_text_stays_text_on_the_card():
    lines = wording.unreadable(SyntaxError("<b>", ("", 1, 1, "x = <script>")))
    html = showing.Message("title", lines)._repr_html_()
    assert "<script>" not in html and "&lt;script&gt;" in html


@pytest.mark.slow
def test_every_line_is_translated_and_the_mistakes_name_stays_english():
    plain = [answer for answer in WRONG[::15] if "import " not in answer.source]
    for answer in plain:
        english = answer.failure()
        with i18n.using("pt"):
            portuguese = answer.failure()
        assert english.mistake == portuguese.mistake
        assert set(str(english).splitlines()).isdisjoint(str(portuguese).splitlines())
