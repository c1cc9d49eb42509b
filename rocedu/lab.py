"""The lab's chores, which are here so that a pair's minutes go on its ideas."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rocedu import criteria, plots, style
from rocedu.checking.showing import Message, shell
from rocedu.counting import Counts, count
from rocedu.formatting import decimal_marks, threshold_text
from rocedu.i18n import _, whole
from rocedu.plots.curves import precision_recall_plot, staircase

# Whether the latest try at choosing failed. The notebook's `decision` is then an earlier one.
_choice_failed = False


class BadChoice(ValueError):
    """Something typed into one of the lab's forms cannot be used."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback."""
        return [str(self)]


@dataclass(frozen=True)
class Decision:
    """A model with its threshold. The threshold is exactly the number that `written` shows."""

    name: str
    model: Any
    written: str

    @property
    def threshold(self) -> float:
        return float(self.written)


def class_names() -> tuple[str, str]:
    return _("no calcification"), _("calcification")


def split(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """X_train, y_train, X_val, y_val, X_test, y_test: 60%, 20% and 20% of each class."""
    from sklearn.model_selection import train_test_split

    X_train, X_rest, y_train, y_rest = train_test_split(
        X, y, test_size=0.4, stratify=y, random_state=0
    )
    X_val, X_test, y_val, y_test = train_test_split(
        X_rest, y_rest, test_size=0.5, stratify=y_rest, random_state=0
    )
    return X_train, y_train, X_val, y_val, X_test, y_test


def three_models(X: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """A logistic regression, 15 nearest neighbours and a random forest, fitted to X and y."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier

    return {
        "LR": LogisticRegression().fit(X, y),
        "kNN": KNeighborsClassifier(15).fit(X, y),
        "RF": random_forest(X, y),
    }


def random_forest(X: np.ndarray, y: np.ndarray) -> Any:
    """The lab's forest, fitted to X and y. The same data always gives the same forest."""
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(min_samples_leaf=3, random_state=0).fit(X, y)


def scores_of(model: Any, X: np.ndarray) -> np.ndarray:
    """The model's score for each row, so that the lab goes on while exercise 1 is unsolved."""
    _negative, positive = model.predict_proba(X).T
    return np.asarray(positive)


def roc_curves(y: np.ndarray, scores: Mapping[str, np.ndarray]) -> None:
    """Show each model's ROC curve, labelled with its AUC."""
    _curves(staircase, y, scores, lambda counts: f"AUC {counts.auc:.2f}")


def precision_recall_curves(y: np.ndarray, scores: Mapping[str, np.ndarray]) -> None:
    """Show each model's precision-recall curve, labelled with its average precision."""
    _curves(precision_recall_plot, y, scores, lambda counts: f"AP {counts.ap:.2f}")


def _curves(
    draw: Callable[..., Axes],
    y: np.ndarray,
    scores: Mapping[str, np.ndarray],
    summary: Callable[[Counts], str],
) -> None:
    import matplotlib.pyplot as plt

    ax = None
    for name, score in scores.items():
        label = f"{name}: {summary(count(y, score))}"
        ax = draw(y, score, ax=ax, label=label, class_names=class_names())
    plt.show()


def choose(
    models: Mapping[str, Any], name: object, recall: object, X: np.ndarray, y: np.ndarray
) -> Decision:
    """The model called `name`, at the most precise threshold with at least that recall on X, y."""
    global _choice_failed
    _choice_failed = True
    known = {key.casefold(): key for key in models}.get(str(name).strip().casefold())
    if known is None:
        raise BadChoice(
            _("There is no model called {name!r}. Choose one of {names}.").format(
                name=name, names=", ".join(f'"{key}"' for key in models)
            )
        )
    if isinstance(recall, bool) or not isinstance(recall, Real) or not 0 < float(recall) <= 1:
        raise BadChoice(
            _(
                "wanted_recall is {recall!r}, but must be a number above 0 and at most 1, written "
                "with a point and no quotes. For 80%, type 0.8."
            ).format(recall=recall)
        )
    counts = count(y, scores_of(models[known], X))
    row = criteria.most_precise_with_recall(counts, float(recall))
    decision = Decision(known, models[known], threshold_text(counts, counts.thresholds[row]))
    lines = [_outcome(decision, counts)]
    if (fewest := counts.fp[criteria.first_with_recall(counts, float(recall))]) < counts.fp[row]:
        remark = _(
            "A higher threshold reaches your recall with fewer false alarms ({fewest}), but finds "
            "fewer cases and is no more precise."
        )
        lines.append(remark.format(fewest=whole(fewest)))
    Message(_("On the validation set"), lines).show()
    _choice_failed = False
    if (ipython := shell()) and _after_cell not in ipython.events.callbacks["post_run_cell"]:
        ipython.events.register("post_run_cell", _after_cell)
    return decision


def _after_cell(result: Any) -> None:
    """A slip such as `wanted_recall = 80%` ends the cell before `choose` is called."""
    global _choice_failed
    if result and result.info and "lab.choose(" in (result.info.raw_cell or ""):
        is_slip = result.error_before_exec or isinstance(result.error_in_exec, NameError)
        _choice_failed |= bool(is_slip)


def try_on_test_set(decision: Decision, X: np.ndarray, y: np.ndarray, opened: object) -> None:
    """Show what the decision does on X, y, but only if `opened` is True."""
    import matplotlib.pyplot as plt

    if not isinstance(opened, bool):
        raise BadChoice(_("open_test_set must be True or False, with no quotes."))
    if not opened:
        print(_("The test set is still closed."))
        return
    if _choice_failed:
        raise BadChoice(
            _(
                "Your latest choice was not accepted, so the test set stays closed. Correct the "
                "cell in which you choose, run it, and then run this one again."
            )
        )
    score = scores_of(decision.model, X)
    ax = plots.confusion(y, score, decision.threshold, class_names=class_names())
    ax.set_xlabel(_("Threshold {t}").format(t=decision.written))
    plt.show()
    Message(_("On the test set"), [_outcome(decision, count(y, score))], style.GOOD).show()


def _outcome(decision: Decision, counts: Counts) -> str:
    row = counts.row(decision.threshold)
    return _(
        "{model} with threshold {t} finds {tp} of the {cases} calcifications. "
        "Missed: {fn}. False alarms: {fp}."
    ).format(
        model=decision.name,
        t=decimal_marks(decision.written),
        tp=whole(counts.tp[row]),
        cases=whole(counts.positives),
        fn=whole(counts.fn[row]),
        fp=whole(counts.fp[row]),
    )
