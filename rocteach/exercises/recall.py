"""Mistakes in exercises that must reach a required recall."""

from typing import Any

import numpy as np

from rocedu.i18n import N_
from rocteach.exercises.choosing import BARRED
from rocteach.exercises.mistake import Implementation, Mistake
from rocteach.exercises.naive import Tally
from rocteach.exercises.patients import Labels, Scores

MORE_THAN = Mistake(
    N_("'more than' for 'at least'"),
    N_("A threshold reaches exactly the recall asked for, and you pass it by. Is it enough?"),
)
NEAREST_RECALL = Mistake(
    N_("nearest recall"),
    N_("You take the recall closest to the target, even from below. Is falling short allowed?"),
)
FIXED_RECALL = Mistake(
    N_("a fixed recall"),
    N_("The result does not follow the target. Where does your code use `min_recall`?"),
    frozen=True,
)


def first_with_recall(c: Tally, target: float) -> float:
    return -(c.tp + c.fp) if c.tpr >= target else BARRED


def _quantile(method: Any) -> Implementation:
    def threshold(y: Labels, score: Scores, target: float) -> float:
        sick = [s for s, label in zip(score, y, strict=True) if label]
        return float(np.quantile(sick, 1 - target, method=method))

    return threshold


def _counting_down(offset: int) -> Implementation:
    def threshold(y: Labels, score: Scores, target: float) -> float:
        sick = sorted((s for s, label in zip(score, y, strict=True) if label), reverse=True)
        return sick[max(offset, int(target * len(sick)) - 1)]

    return threshold


A_QUANTILE = Mistake(
    N_("a quantile for a threshold"),
    N_("A quantile, or a count rounded down, can fall short. What recall does yours really give?"),
    broad=True,
)
QUANTILES = [*map(_quantile, ("linear", "lower", "higher")), _counting_down(0), _counting_down(-1)]
