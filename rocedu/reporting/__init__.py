"""A report on any scores: `arguments`, then `measuring`, `wording` and `figures`, and `result`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rocedu.classes import ClassNames
from rocedu.i18n import _
from rocedu.reporting import arguments
from rocedu.reporting.measuring import measure
from rocedu.reporting.result import Report


def report(
    y: ArrayLike,
    score: ArrayLike | Mapping[Any, ArrayLike],
    cost_fp: float | None = None,
    cost_fn: float | None = None,
    *,
    threshold: float | None = None,
    min_recall: float | None = None,
    max_fpr: float | None = None,
    prevalence: float | None = None,
    pos_label: object = None,
    groups: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    test: tuple[ArrayLike, ArrayLike | Mapping[Any, ArrayLike]] | None = None,
    test_groups: ArrayLike | None = None,
    test_clusters: ArrayLike | None = None,
    class_names: Sequence[str] | None = None,
    show: bool = True,
) -> Report:
    """Show both curves, AUC, AP and each criterion's threshold, and return them as a `Report`.

    score: one per case, or a dict or DataFrame of models, each tested against the first.
    cost_fp, cost_fn: the costs of a false alarm and of a miss, to see the cheapest threshold.
    threshold, min_recall, max_fpr: an operating point, to see its rates with their intervals.
    prevalence: the share of positives where the model will be used, if these cases have another.
    pos_label: the label that a high score points to. Labels other than 0 and 1 need it.
    groups: one label per case, to see each group's AUC, and its rates at a shared threshold.
    clusters: one id per case, such as its patient, where cases that share one are not independent.
    test: `(y, score)` of other cases. Thresholds are chosen on the first cases, and everything is
        measured on these, whose groups and clusters are `test_groups` and `test_clusters`.
    class_names: what to call the classes, the negative first. Text labels name themselves.
    show: False only computes. Outside a notebook, showing prints the text and leaves the figure
        open for `plt.show` or `plt.savefig`.
    """
    if isinstance(threshold, np.generic):
        threshold = threshold.item()  # So that it compares as it will be printed.
    options = arguments.Options(cost_fp, cost_fn, threshold, min_recall, max_fpr, prevalence)
    cases = arguments.cases(y, score, pos_label, groups, clusters)
    test_cases = None
    if test is not None:
        test_cases = arguments.cases_of_test(test, cases, pos_label, test_groups, test_clusters)
    elif test_groups is not None or test_clusters is not None:
        raise ValueError(_("test_groups and test_clusters need test=(y_test, score_test)."))
    if class_names is None and arguments.has_text(y):
        class_names = arguments.label_names(y, cases.positive)
    names = ClassNames.of(class_names)
    result = Report(
        *measure(cases, test_cases, options),
        options,
        (names.negative, names.positive) if names.given else None,
    )
    if show:
        result.show()
    return result
