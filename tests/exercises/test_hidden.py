"""The hidden tests: partial credit, the private seed, and the rule on libraries."""

import pytest

from rocedu.checking.specs import specs
from rocteach.course.seed import course_seed
from rocteach.exercises import EXERCISES
from rocteach.exercises.judging import judge
from tests.exercises.bank import run
from tests.exercises.test_mutants import SOLUTIONS


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_a_constant_earns_nothing(name):
    seen = [case.right.data for case in EXERCISES[name].visible_cases()[::4]]
    for constant in [0, 0.5, 1, float("inf"), float("-inf"), float("nan"), *seen]:
        assert judge(name, lambda *args, constant=constant: constant, 1).share == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_knowing_only_the_visible_examples_earns_nothing(name):
    solution = run(SOLUTIONS[name])[name]
    visible = len(specs()[name].examples) + len(specs()[name].further)
    calls = iter(range(10**6))
    verdict = judge(name, lambda *args: solution(*args) if next(calls) < visible else 0.123, 1)
    assert verdict.share == 0
    assert verdict.differs_from_check or verdict.status == "too slow"


def test_memorising_some_aspects_earns_nothing_either():
    spec = specs()["true_positive_rate"]
    seen = [case for case in [*spec.examples, *spec.further] if case.aspect != "ties"]
    known = {repr(list(case.args)): case.right[1] for case in seen}
    verdict = judge(spec.name, lambda y, s, t: known.get(repr([y.tolist(), s.tolist(), t]), 9), 1)
    assert not verdict.visible_passed and verdict.share == 0


def test_each_course_has_its_own_cases_and_keeps_them(tmp_path):
    for course in "ab":
        (tmp_path / course).mkdir()
    a, again, b = (course_seed(tmp_path / course) for course in "aab")
    cases = EXERCISES["roc_points"].hidden_cases
    assert cases(a) == cases(again) != cases(b)


@pytest.mark.parametrize(
    ("flagged", "missed", "share"),
    [
        ("score[y == 1] > t", ["ties"], 0.75),
        ("score[y == 1].clip(0, 1) >= t", ["edges"], 0.75),
        ("score[y == 1].clip(0, 1) > t", ["ties", "edges"], 0.5),
    ],
)
def test_credit_goes_by_aspect(flagged, missed, share):
    function = run(f"f = lambda y, score, t: np.mean({flagged})")["f"]
    verdict = judge("true_positive_rate", function, 1)
    assert [aspect for aspect, passed in verdict.aspects.items() if not passed] == missed
    assert verdict.share == share


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        "from sklearn.metrics import roc_auc_score as f",
        "import sklearn.metrics as m\nf = lambda y, s: getattr(m, 'roc_' + 'auc_score')(y, s)",
        "import functools, sklearn.metrics\nf = functools.partial(sklearn.metrics.roc_auc_score)",
        "def f(y, s):\n    from rocedu import auc_by_hand as g\n    return g(y, s).value",
        "from scipy import stats\ndef f(y, s):\n"
        "    return stats.mannwhitneyu(s[y == 1], s[y == 0])[0] / y.sum() / (1 - y).sum()",
    ],
)
def test_a_library_call_earns_nothing_under_any_name(source):
    verdict = judge("auc_pairs", run(source)["f"], 1)
    assert (verdict.share, verdict.status) == (0, "forbidden")
    assert "Use only NumPy, pandas" in verdict.feedback()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ranks", "status"),
    [
        ("pd.Series(score).rank()", "right"),
        ("pd.Series(score).transform(scipy.stats.rankdata)", "forbidden"),
        ("pd.DataFrame({'s': score}).apply(scipy.stats.rankdata)['s']", "forbidden"),
    ],
)
def test_pandas_is_allowed_but_lets_no_other_library_in(ranks, status):
    source = (
        "import pandas as pd, scipy.stats\ndef f(y, score):\n    p = y.sum()\n"
        f"    return ({ranks}[y == 1].sum() - p * (p + 1) / 2) / (p * (len(y) - p))"
    )
    assert judge("auc_pairs", run(source)["f"], 1).status == status


@pytest.mark.slow
def test_an_import_that_is_not_used_costs_nothing():
    source = SOLUTIONS["auc_pairs"].replace("### BEGIN SOLUTION", "import sklearn.metrics")
    assert judge("auc_pairs", run(source)["auc_pairs"], 1).share == 1


def test_feedback_shows_no_input_that_the_answer_lets_out():
    talkative = run("def f(y, score, t):\n    print(score)\n    raise ValueError(score)")["f"]
    assert "0." not in judge("accuracy_at", talkative, 1).feedback()
