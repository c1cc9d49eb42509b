"""How far an AUC can be trusted, after DeLong, DeLong and Clarke-Pearson (1988).

Each case has a placement: the share of the other class with which it stands in the right order,
a tie counting half. AUC is the mean placement of either class, so its variance is that of a mean.
"""

import math
import numbers
import sys
import warnings
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rocedu.counting import Counts, count
from rocedu.i18n import _, whole
from rocedu.inputs import labels_and_scores, require_same_order

FEWEST_CASES = 2  # In each class: one value has no variance.
SMALLEST_PRINTED_P = 1e-300

ByClass = tuple[np.ndarray, np.ndarray]  # A value for each positive, and one for each negative.


class Interval(NamedTuple):
    low: float
    high: float

    def __repr__(self) -> str:
        ends = f"Interval(low={self.low:.4f}, high={self.high:.4f})"
        if self.low < self.high:
            return ends
        warning = _(
            "The interval has no width. That is a limit of DeLong's method, not certainty: new "
            "cases can give another result."
        )
        return f"{ends}\n{warning}"


@dataclass(frozen=True)
class Comparison:
    """The first model's AUC minus the second's, and the two-sided test of that difference."""

    difference: float
    z: float
    p_value: float
    standard_error: float = math.nan

    @property
    def interval(self) -> Interval:
        """The 95% confidence interval of the difference, cut to -1 to 1."""
        margin = NormalDist().inv_cdf(0.975) * self.standard_error
        return Interval(max(self.difference - margin, -1.0), min(self.difference + margin, 1.0))

    def __repr__(self) -> str:
        p = (
            f"<{SMALLEST_PRINTED_P}"
            if self.p_value < SMALLEST_PRINTED_P
            else f"={self.p_value:.4g}"
        )
        return f"Comparison(difference={self.difference:.4f}, z={self.z:.4f}, p_value{p})"


@dataclass(frozen=True)
class Spread:
    """An estimate's variance, and how many independent positives and negatives it rests on."""

    variance: float
    degrees_of_freedom: float
    positives: float
    negatives: float

    @property
    def fewest(self) -> float:
        return min(self.positives, self.negatives)


def auc_interval(
    y: ArrayLike, score: ArrayLike, level: float = 0.95, method: str = "cautious"
) -> Interval:
    """A confidence interval for the AUC: `low, high`. O(n log n).

    method: "cautious" keeps its level on small samples too, and nears DeLong's on large ones.
        "delong" is DeLong's own, cut to 0 to 1. It is too narrow when a class has few cases or
        the AUC is high, and has no width when the classes do not overlap.
    """
    if not (isinstance(level, numbers.Real) and 0 < level < 1):
        raise ValueError(
            _("level is {level!r}. Pass a fraction between 0 and 1, such as 0.95.").format(
                level=level
            )
        )
    if method not in ("cautious", "delong"):
        message = _('method is {method!r}. Pass "cautious" or "delong".')
        raise ValueError(message.format(method=method))
    counts = count(y, score)
    _require_enough(counts)
    interval = cautious_interval if method == "cautious" else _delong_interval
    return interval(counts.auc, spread_of_auc(placements(counts)), float(level))


def _delong_interval(auc: float, spread: Spread, level: float) -> Interval:
    margin = -NormalDist().inv_cdf((1 - level) / 2) * math.sqrt(spread.variance)
    return Interval(max(0.0, auc - margin), min(1.0, auc + margin))


def cautious_interval(auc: float, spread: Spread, level: float = 0.95) -> Interval:
    """At each end, the wider of a score interval and of DeLong's on the log odds."""
    tail = (1 - level) / 2
    return Interval(_low_end(auc, spread, tail), 1 - _low_end(1 - auc, spread, tail))


def _low_end(auc: float, spread: Spread, tail: float) -> float:
    """The lowest true AUC from which `auc` would be no surprise."""
    from scipy.special import expit, logit, stdtrit

    m, n = spread.positives, spread.negatives

    def newcombe(true: float) -> float:
        """The variance that Newcombe (2006) expects at a true AUC, whatever the sample shows."""
        shape = (1 - true) / (2 - true) + true / (1 + true)
        return true * (1 - true) * (1 + ((m + n) / 2 - 1) * shape) / (m * n)

    # The sample's own variance is trusted as far as it has cases in the wrong order to show it.
    evidence = spread.fewest * auc * (1 - auc)
    seen = spread.variance / newcombe(auc) if evidence else 0.0

    def variance(true: float) -> float:
        # Newcombe's is too small where a few positives score far below the rest. So it is moved
        # a third of the way to the largest variance that any scores can give.
        expected = (2 * newcombe(true) + true * (1 - true) / spread.fewest) / 3
        return (expected + evidence * seen * newcombe(true)) / (1 + evidence)

    z, low, high = NormalDist().inv_cdf(tail), 0.0, auc
    for _step in range(40):
        middle = (low + high) / 2
        if (auc - middle) ** 2 > z**2 * variance(middle):
            low = middle
        else:
            high = middle
    if not spread.variance or not evidence:
        return low
    t = stdtrit(spread.degrees_of_freedom, tail)
    return min(low, float(expit(logit(auc) + t * math.sqrt(spread.variance) / (auc * (1 - auc)))))


def compare_auc(y: ArrayLike, score_a: ArrayLike, score_b: ArrayLike) -> Comparison:
    """DeLong's paired test of two models that scored the same cases. O(n log n)."""
    require_same_order({"y": y, "score_a": score_a, "score_b": score_b})
    placed = []
    for score in (score_a, score_b):
        sick, scores = labels_and_scores(y, score)
        counts = count(sick, scores)
        _require_enough(counts)
        placed.append(placements_by_case(sick, scores, counts))
    test, spread = paired_test(placed[0], placed[1])
    if test.difference and not spread.variance:
        message = _(
            "The two models differ by the same amount on every case, so the test finds no spread "
            "to measure. Do not rely on its z or its interval. The p-value is a sign test's."
        )
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return test


def paired_test(
    first: ByClass, second: ByClass, clusters: ByClass | None = None
) -> tuple[Comparison, Spread]:
    """`compare_auc` from each model's `placements_by_case`, and the spread of the difference."""
    of_sick, of_healthy = first[0] - second[0], first[1] - second[1]
    difference = int(of_sick.sum()) / (2 * len(of_sick) * len(of_healthy))
    spread = spread_of_auc((of_sick, of_healthy), clusters)
    error = math.sqrt(spread.variance)
    if error or not difference:
        z = difference / error if error else 0.0
        p_value = math.erfc(abs(z) / math.sqrt(2))
    else:
        z, p_value = math.copysign(math.inf, difference), 0.5 ** (spread.fewest - 1)
    # No sample rules chance out, even where the float runs out of digits.
    return Comparison(difference, z, max(p_value, sys.float_info.min), error), spread


def placements(counts: Counts) -> ByClass:
    """Of each sick and of each healthy case, highest score first.

    Counted in half cases: whole numbers keep a variance of zero exactly zero.
    """
    tn, tp = counts.tn, counts.tp
    return np.repeat(tn[1:] + tn[:-1], np.diff(tp)), np.repeat(tp[1:] + tp[:-1], np.diff(counts.fp))


def placements_by_case(sick: np.ndarray, scores: np.ndarray, counts: Counts) -> ByClass:
    """`placements` in the order in which the cases were given, so that two models pair up."""
    return in_given_order(placements(counts), sick, scores)


def in_given_order(ranked: ByClass, sick: np.ndarray, scores: np.ndarray) -> ByClass:
    """Values of each class that come highest score first, put in the order of the cases."""
    of_sick, of_healthy = np.empty_like(ranked[0]), np.empty_like(ranked[1])
    of_sick[np.argsort(scores[sick])[::-1]] = ranked[0]
    of_healthy[np.argsort(scores[~sick])[::-1]] = ranked[1]
    return of_sick, of_healthy


def spread_of_auc(placed: ByClass, clusters: ByClass | None = None) -> Spread:
    pairs = 2 * len(placed[0]) * len(placed[1])
    of_sick, of_healthy = ((values - values.mean()) / pairs for values in placed)
    return spread_of((of_sick, of_healthy), clusters)


def spread_of(influences: ByClass, clusters: ByClass | None = None) -> Spread:
    """The spread of an estimate, from how far each case moves it.

    `clusters` numbers each case's cluster, whose influences then add up (Obuchowski, 1997).
    """
    units = sizes = [float(len(values)) for values in influences]
    covariance = 0.0
    if clusters is not None:
        length = max(codes.max() for codes in clusters) + 1
        members = [np.bincount(codes, minlength=length) for codes in clusters]
        influences = (
            np.bincount(clusters[0], influences[0], length),
            np.bincount(clusters[1], influences[1], length),
        )
        units = [float(np.count_nonzero(cases)) for cases in members]
        # As many cases as these clusters are worth if each only repeats itself.
        sizes = [float(cases.sum() ** 2 / (cases @ cases)) for cases in members]
        in_all = np.count_nonzero(members[0] + members[1])
        covariance = float(influences[0] @ influences[1] * in_all / (in_all - 1))
    parts = [float(own @ own) * k / (k - 1) for own, k in zip(influences, units, strict=True)]
    # Welch and Satterthwaite's degrees of freedom.
    unsure = sum(part**2 / (k - 1) for part, k in zip(parts, units, strict=True))
    freedom = sum(parts) ** 2 / unsure if unsure else min(units) - 1
    return Spread(max(0.0, sum(parts) + 2 * covariance), freedom, sizes[0], sizes[1])


def _require_enough(counts: Counts) -> None:
    if min(counts.positives, counts.negatives) < FEWEST_CASES:
        raise ValueError(
            _(
                "There are too few cases: {positives} positive and {negatives} negative. "
                "An interval or a test needs at least 2 of each class."
            ).format(positives=whole(counts.positives), negatives=whole(counts.negatives))
        )
