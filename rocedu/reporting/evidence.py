"""What the cases show beyond chance. Every sentence that judges a model rests on this file.

Each kind of claim may be false in 5% of reports. That `risk` is shared out equally among the
models, and then among the thresholds, bins or pairs of groups that are looked at (Bonferroni).
"""

import math
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from rocedu import calibration, criteria, delong
from rocedu.delong import Comparison, Interval
from rocedu.reporting import estimates
from rocedu.reporting.sample import Sample, total

RISK = 0.05


@dataclass(frozen=True)
class Difference:
    """One model's AUC minus the first's. The interval and p-value allow for all the models."""

    interval: Interval
    p_value: float
    delong: Comparison


@dataclass(frozen=True)
class Bin:
    """The cases that were given from `low` up to `high`, and the share that were positive."""

    low: float
    high: float
    cases: int
    positives: int
    mean_probability: float
    share: float
    share_interval: Interval
    miscalibrated: bool


@dataclass(frozen=True)
class Calibration:
    """Calibrated probabilities have a slope of 1 and an intercept of 0. NaN if there is no fit."""

    slope: float
    slope_interval: Interval | None
    slope_differs: bool
    intercept: float
    intercept_interval: Interval | None
    intercept_differs: bool
    left_out: int  # Of those two: the cases that were given exactly 0 or 1.
    bins: list[Bin]


def is_reversed(sample: Sample, risk: float) -> bool:
    spread = sample.auc_spread
    return bool(spread and delong.cautious_interval(sample.counts.auc, spread, 1 - risk).high < 0.5)


def difference(sample: Sample, first: Sample, comparisons: int) -> Difference:
    test, spread = delong.paired_test(sample.placements, first.placements, sample.clusters_by_class)
    # DeLong's test trusts a small sample to show every way in which the models differ. This one
    # allows for one more case, which only one model puts in order.
    error = math.sqrt(spread.variance + (0.5 / spread.fewest) ** 2)
    freedom = spread.degrees_of_freedom
    margin = -float(stdtrit(freedom, RISK / 2 / comparisons)) * error
    p_value = 2 * comparisons * float(stdtr(freedom, -abs(test.difference) / error))
    interval = Interval(max(test.difference - margin, -1.0), min(test.difference + margin, 1.0))
    return Difference(interval, min(max(p_value, delong.SMALLEST_PRINTED_P), 1.0), test)


def useful_range(sample: Sample, prevalence: float | None, risk: float) -> Interval | None:
    """The longest run of thresholds at which the model surely beats flagging everybody and nobody.

    At t it beats flagging nobody if more than t of the flagged are positive, and flagging everybody
    if less than t of the others are.
    """
    counts, (positives, negatives) = sample.counts, sample.sizes
    t, benefit, of_all = criteria.decision_curve(counts, prevalence or counts.prevalence)
    splits_the_cases = (t > counts.thresholds[-1]) & (t <= counts.thresholds[1])
    tail = risk / max(1, int(splits_the_cases.sum()))

    def is_sure(i: int) -> bool:
        if benefit[i] <= max(0, of_all[i]):
            return False
        tp, fp = sample.flagged(t.item(i))
        above = estimates.precision(tp, fp, sample, prevalence, tail)[1]
        below = estimates.precision(positives - tp, negatives - fp, sample, prevalence, tail)[1]
        return bool(above and below and below.high < t[i] < above.low)

    runs = [list(run) for sure, run in groupby(range(len(t)), is_sure) if sure]
    if not runs:
        return None
    longest = max(runs, key=len)
    return Interval(t.item(longest[0]), t.item(longest[-1]))


def calibration_of(sample: Sample, prevalence: float | None, risk: float) -> Calibration:
    weights = estimates.weights(sample.counts, prevalence)
    pools = calibration.pooled(sample.counts)
    tail = risk / 3 / 2  # The slope, the intercept and the bins, on either side.

    def coefficient(ideal: int) -> tuple[float, Interval | None, bool]:
        fitted = calibration.fit(pools, weights, slope=ideal == 1)
        if fitted is None or sample.fewest < delong.FEWEST_CASES:
            return fitted.value if fitted else math.nan, None, False
        effect = sample.design_effect(pools.rows, fitted.by_positive, fitted.by_negative)
        error = math.sqrt(fitted.variance * effect)
        margin, sure_margin = (-stdtrit(sample.fewest - 1, [0.025, tail]) * error).tolist()
        interval = Interval(fitted.value - margin, fitted.value + margin)
        return fitted.value, interval, abs(fitted.value - ideal) > sure_margin

    left_out = len(sample.score) - int(pools.positives.sum() + pools.negatives.sum())
    return Calibration(*coefficient(1), *coefficient(0), left_out, _bins(sample, prevalence, tail))


def _bins(sample: Sample, prevalence: float | None, tail: float) -> list[Bin]:
    """A bin includes its lower edge. Empty bins are left out."""
    counts = sample.counts
    of_positive, of_negative = estimates.weights(counts, prevalence)
    weight = of_positive * np.diff(counts.tp) + of_negative * np.diff(counts.fp)
    given = calibration.probabilities(counts)
    edges = [-math.inf, *calibration.bin_edges(prevalence or counts.prevalence), math.inf]
    filled = [(a, b) for a, b in pairwise(edges) if counts.row(a) > counts.row(b)]
    bins = []
    for low, high in filled:
        rows = slice(counts.row(high), counts.row(low))
        mean = float(np.average(given[rows], weights=weight[rows]))
        tp, fp = (a - b for a, b in zip(sample.flagged(low), sample.flagged(high), strict=True))
        share, interval = estimates.precision(tp, fp, sample, prevalence)
        sure = estimates.precision(tp, fp, sample, prevalence, tail / len(filled))[1]
        assert interval and sure
        cases = int(total(tp + fp)), int(total(tp))
        wrong = not sure.low <= mean <= sure.high
        bins.append(Bin(max(low, 0.0), min(high, 1.0), *cases, mean, share, interval, wrong))
    return bins


def group_gaps(groups: dict[Any, Sample], t: float, risk: float) -> dict[str, tuple[Any, Any]]:
    """Of "auc", "recall" and "fpr", those that surely differ: the lower group, then the higher."""
    if len(groups) < 2:
        return {}
    tail = risk / 3 / (len(groups) * (len(groups) - 1))
    measured: dict[str, dict[Any, estimates.Estimate]] = {"auc": {}, "recall": {}, "fpr": {}}
    for name, group in groups.items():
        for key, part, whole in zip(("recall", "fpr"), group.flagged(t), group.sizes, strict=True):
            measured[key][name] = estimates.share(part, whole, tail)
        if spread := group.auc_spread:
            auc = group.counts.auc
            measured["auc"][name] = auc, delong.cautious_interval(auc, spread, 1 - 2 * tail)
    gaps = {key: _surest_gap(by_group) for key, by_group in measured.items()}
    return {key: gap for key, gap in gaps.items() if gap}


def _surest_gap(by_group: dict[Any, estimates.Estimate]) -> tuple[Any, Any] | None:
    """The pair whose difference has its interval furthest above 0 (the MOVER method), if any."""
    known = {name: (value, *ends) for name, (value, ends) in by_group.items() if ends}
    if not known:
        return None
    value, low, high = np.transpose(list(known.values()))
    least = value - value[:, None] - np.hypot(value - low, (high - value)[:, None])
    lower, higher = np.unravel_index(least.argmax(), least.shape)
    return (list(known)[lower], list(known)[higher]) if least.max() > 0 else None
