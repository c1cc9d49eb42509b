"""Mistakes in exercises that must reach a required recall."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rocedu.i18n import N_
from rocteach.exercises.choosing import BARRED
from rocteach.exercises.mistake import Implementation, Mistake
from rocteach.exercises.naive import Tally
from rocteach.exercises.patients import Labels, Scores

MORE_THAN = Mistake(
    N_("'more than' for 'at least'"),
    N_("A threshold gives exactly the recall asked for, and you skip it. Is it enough?"),
)
NEAREST_RECALL = Mistake(
    N_("nearest recall"),
    N_("You take the recall closest to the target, even if lower. Is less allowed?"),
)
FIXED_RECALL = Mistake(
    N_("a fixed recall"),
    N_("The result does not change with the target. Where do you use `min_recall`?"),
    frozen=True,
)


def first_with_recall(c: Tally, target: float) -> float:
    return -(c.tp + c.fp) if c.tpr >= target else BARRED


def _quantile(method: Any) -> Implementation:
    def threshold(y: Labels, score: Scores, target: float) -> float:
        sick = [s for s, label in zip(score, y, strict=True) if label]
        return float(np.quantile(sick, 1 - target, method=method))

    return threshold


def _misplaced_quantile(share: Callable[[float], float], of_everybody: bool) -> Implementation:
    def threshold(y: Labels, score: Scores, target: float) -> float:
        chosen = [s for s, label in zip(score, y, strict=True) if label or of_everybody]
        return float(np.quantile(chosen, share(target)))

    return threshold


def _counting_down(offset: int) -> Implementation:
    def threshold(y: Labels, score: Scores, target: float) -> float:
        sick = sorted((s for s, label in zip(score, y, strict=True) if label), reverse=True)
        return sick[max(offset, int(target * len(sick)) - 1)]

    return threshold


A_QUANTILE = Mistake(
    N_("a quantile for a threshold"),
    N_("A quantile, or a count rounded down, can give too little recall. What does yours give?"),
    broad=True,
    sign="quantile",
)
QUANTILES = [
    *map(_quantile, ("linear", "lower", "higher")),
    *map(_counting_down, (0, -1)),
    _misplaced_quantile(lambda target: 1 - target, of_everybody=True),
    _misplaced_quantile(lambda target: target, of_everybody=False),
    _misplaced_quantile(lambda target: (1 - target) / 100, of_everybody=False),
    _misplaced_quantile(lambda target: 1 - target / 100, of_everybody=False),
]
