"""The forest that is fitted once for a class, and the choice that opens the test set."""

import numpy as np
import pytest
import sklearn
from IPython.core.interactiveshell import InteractiveShell
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import rocedu
from rocedu import lab
from rocteach.running.inside.forest import fit_ahead
from rocteach.running.limits import Limits
from tests.handins.made_up import solved
from tests.running.grading import Grader, make_course

X = np.random.default_rng(0).normal(size=(200, 2))
Y = (X[:, 0] > 0).astype(int)


@pytest.fixture
def fits(monkeypatch):
    """The forests that have really been fitted, the first of them ahead."""
    fitted, fit = [], lab.random_forest
    monkeypatch.setattr(rocedu, "load_mammography", lambda: (X, Y), raising=False)
    monkeypatch.setattr(lab, "random_forest", lambda *a: fitted.append(fit(*a)) or fitted[-1])
    fit_ahead()
    return fitted


def test_the_forest_is_given_once_and_equals_a_new_one(fits):
    data = lab.split(X, Y)[:2]
    first, second = lab.three_models(*data)["RF"], lab.random_forest(*data)
    assert fits == [first, second] and first is not second
    assert np.array_equal(first.predict_proba(X), second.predict_proba(X))


def test_other_data_or_a_changed_library_gets_a_new_forest(fits, monkeypatch):
    X_train, y_train = lab.split(X, Y)[:2]
    made = [lab.random_forest(X_train * 2, y_train), lab.random_forest(X_train, 1 - y_train)]
    with sklearn.config_context(assume_finite=True):
        made.append(lab.random_forest(X_train, y_train))
    for owner, name, value in [
        (RandomForestClassifier, "fit", lambda self, X, y: self),
        (DecisionTreeClassifier, "predict_proba", None),
        (sklearn.ensemble, "RandomForestClassifier", lambda **_: LogisticRegression()),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, value)
            made.append(lab.random_forest(X_train, y_train))
    assert made == fits[1:]
    assert lab.random_forest(X_train, y_train) is fits[0]


@pytest.mark.slow
def test_a_hand_in_gets_the_forest_without_fitting_whatever_the_last_one_did(tmp_path):
    def asserting(cell):
        notebook = solved("lab")
        answer = notebook.text("false_alarms_at_recall")
        return notebook.put("false_alarms_at_recall", f"{cell}\n{answer}")

    counting = (
        "import sys\ncalls = []\n"
        "sys.setprofile(lambda frame, *_: calls.append(frame.f_code.co_name))\n"
        "forest = lab.random_forest(X_train, y_train)\nsys.setprofile(None)\n"
    )
    same = "assert (scores_of(lab.random_forest(X_train, y_train), X_val) == scores['RF']).all()"
    with Grader(make_course(tmp_path, "lab"), Limits()) as grade:
        assert grade(asserting("models['RF'].estimators_.clear()")).lost == {}
        assert grade(asserting(same)).lost == {}
        unfitted = asserting("assert 'fit' not in calls").above("positive_scores", counting)
        assert grade(unfitted).lost == {}


@pytest.mark.filterwarnings("ignore:.*non-interactive")
@pytest.mark.parametrize("slip", ['"LR", 80', '"forest", 0.8', "LR, 0.8", '"LR", 80%'])
def test_after_a_refused_choice_the_test_set_stays_closed(slip, capsys):
    shell = InteractiveShell.instance()
    try:
        shell.push({"lab": lab, "models": {"LR": LogisticRegression().fit(X, Y)}, "X": X, "y": Y})
        choosing = "decision = lab.choose(models, {}, X, y)".format
        opening = "lab.try_on_test_set(decision, X, y, True)"
        assert shell.run_cell(choosing('"LR", 0.5')).success
        assert not shell.run_cell(choosing(slip)).success
        capsys.readouterr()
        assert "latest choice" in str(shell.run_cell(opening).error_in_exec)
        assert "On the test set" not in capsys.readouterr().out
        assert shell.run_cell(choosing('"LR", 0.9')).success and shell.run_cell(opening).success
    finally:
        InteractiveShell.clear_instance()
