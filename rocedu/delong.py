"""How far an AUC can be trusted, after DeLong, DeLong and Clarke-Pearson (1988).

Each case has a placement: the share of the other class with which it stands in the right order,
a tie counting half. AUC is the mean placement of either class, so its variance is that of a mean.
"""

import math
import numbers
import warnings
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocedu.counting import Counts, count
from rocedu.i18n import _, whole
from rocedu.inputs import labels_and_scores

FEWEST_CASES = 2  # In each class: one value has no variance.


class Interval(NamedTuple):
    low: float
    high: float

    def __repr__(self) -> str:
        ends = f"Interval(low={self.low:.4f}, high={self.high:.4f})"
        return f"{ends}\n{no_width_warning()}" if self.low == self.high else ends


@dataclass(frozen=True)
class Comparison:
    """The first model's AUC minus the second's, and the two-sided test of that difference."""

    difference: float
    z: float
    p_value: float

    def __repr__(self) -> str:
        return (
            f"Comparison(difference={self.difference:.4f}, z={self.z:.4f}, "
            f"p_value={self.p_value:.4g})"
        )


def auc_interval(y: ArrayLike, score: ArrayLike, level: float = 0.95) -> Interval:
    """DeLong's confidence interval for the AUC, cut to 0 to 1: `low, high`. O(n log n).

    It is too narrow when a class has few cases, and has no width when the classes do not overlap.
    """
    if not (isinstance(level, numbers.Real) and 0 < level < 1):
        raise ValueError(
            _("level is {level!r}. Pass a fraction between 0 and 1, such as 0.95.").format(
                level=level
            )
        )
    return interval(count(y, score), float(level))


def interval(counts: Counts, level: float = 0.95) -> Interval:
    """`auc_interval`, for scores that are already counted."""
    _require_enough(counts)
    of_sick, of_healthy = _placements(counts)
    # A row's placement is shared by all the cases tied in it.
    error = _standard_error(
        np.repeat(of_sick, np.diff(counts.tp)), np.repeat(of_healthy, np.diff(counts.fp))
    )
    margin = -NormalDist().inv_cdf((1 - level) / 2) * error
    auc = counts.auc
    return Interval(max(0.0, auc - margin), min(1.0, auc + margin))


def compare_auc(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> Comparison:
    """DeLong's paired test of two models that scored the same cases. O(n log n)."""
    sick_a, healthy_a = _placements_by_case(y, score_a)
    sick_b, healthy_b = _placements_by_case(y, score_b)
    of_sick, of_healthy = sick_a - sick_b, healthy_a - healthy_b
    difference = int(of_sick.sum()) / (2 * len(of_sick) * len(of_healthy))
    error = _standard_error(of_sick, of_healthy)
    if error:
        z = difference / error
    elif difference:
        message = _(
            "The two models differ by the same amount on every case, so the test finds no spread "
            "to measure. Do not rely on its p-value of 0."
        )
        warnings.warn(message, RuntimeWarning, stacklevel=2)
        z = math.copysign(math.inf, difference)
    else:
        z = 0.0
    return Comparison(difference, z, math.erfc(abs(z) / math.sqrt(2)))


def no_width_warning() -> str:
    return _(
        "The interval has no width, because the classes do not overlap or all scores are equal. "
        "That is a limit of DeLong's method, not certainty: new cases can give another AUC."
    )


def _placements(counts: Counts) -> tuple[np.ndarray, np.ndarray]:
    """Of a sick and of a healthy case at each distinct score, highest first.

    Counted in half cases: whole numbers keep a variance of zero exactly zero.
    """
    tn, tp = counts.tn, counts.tp
    return tn[1:] + tn[:-1], tp[1:] + tp[:-1]


def _placements_by_case(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Of each sick and of each healthy case, in the order given, so that two models pair up."""
    sick, scores = labels_and_scores(y, score)
    counts = count(sick, scores)
    _require_enough(counts)
    of_sick, of_healthy = _placements(counts)
    from_lowest = np.unique(scores, return_inverse=True)[1]
    return of_sick[::-1][from_lowest[sick]], of_healthy[::-1][from_lowest[~sick]]


def _standard_error(of_sick: np.ndarray, of_healthy: np.ndarray) -> float:
    m, n = len(of_sick), len(of_healthy)
    return math.sqrt(
        np.var(of_sick, ddof=1) / (2 * n) ** 2 / m + np.var(of_healthy, ddof=1) / (2 * m) ** 2 / n
    )


def _require_enough(counts: Counts) -> None:
    if min(counts.positives, counts.negatives) < FEWEST_CASES:
        raise ValueError(
            _(
                "There are too few cases: {positives} positive and {negatives} negative. "
                "DeLong's method needs at least 2 of each class, and dozens to be reliable."
            ).format(positives=whole(counts.positives), negatives=whole(counts.negatives))
        )
