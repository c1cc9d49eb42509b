"""The numbers of a report, with no words and no pictures."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rocedu import criteria, delong
from rocedu.counting import Counts
from rocedu.delong import Interval
from rocedu.reporting import estimates, evidence, thresholds
from rocedu.reporting.arguments import Cases, Options
from rocedu.reporting.evidence import Calibration, Difference
from rocedu.reporting.sample import Sample, Tally, total

ENOUGH_CASES = 30  # In each class.


@dataclass(frozen=True)
class OperatingPoint:
    """What `score >= threshold` does. A rate out of no cases is NaN, and has no interval."""

    threshold: float
    tp: int
    fp: int
    fn: int
    tn: int
    recall: float
    recall_interval: Interval | None
    fpr: float
    fpr_interval: Interval | None
    specificity: float
    specificity_interval: Interval | None
    precision: float
    precision_interval: Interval | None
    npv: float
    npv_interval: Interval | None
    f1: float
    cost: float | None
    # For a threshold that was chosen on these cases: what it is likely to do on as many new ones.
    expected: "OperatingPoint | None" = None
    # For a threshold that is measured on test cases: what it did where it was chosen.
    where_chosen: "OperatingPoint | None" = None


@dataclass(frozen=True)
class Group:
    """One group's AUC, NaN if it lacks a class, and what the shared threshold does to it."""

    positives: int
    negatives: int
    auc: float
    auc_interval: Interval | None
    too_small: bool
    point: OperatingPoint


@dataclass(frozen=True)
class Model:
    counts: Counts = field(repr=False)
    counts_where_chosen: Counts = field(repr=False)
    cluster_count: int  # 0 if the cases are independent.
    fewest: int  # The independent cases of the smaller class.
    auc: float
    auc_interval: Interval | None
    ap: float
    ap_interval: Interval | None
    is_reversed: bool
    points: dict[str, OperatingPoint]
    positives_needed: float | None  # For a threshold that is sure to keep `min_recall`.
    groups: dict[Any, Group]
    gaps: dict[str, tuple[Any, Any]]
    # These are None unless the scores are probabilities.
    brier: float | None = None
    calibration: Calibration | None = None
    useful_range: Interval | None = None

    @property
    def is_tested(self) -> bool:
        """Whether it is measured on other cases than those that chose its thresholds."""
        return self.counts is not self.counts_where_chosen


def measure(
    cases: Cases, test: Cases | None, options: Options
) -> tuple[dict[Any, Model], dict[Any, Difference]]:
    """Each model's numbers, and each later model's difference from the first.

    Thresholds are chosen on `cases`. Everything is measured on `test`, if there is one.
    """
    samples, risk = (test or cases).samples, evidence.RISK / len(cases.samples)
    models = {
        name: _model(sample, cases.samples[name], (test or cases).groups, options, risk)
        for name, sample in samples.items()
    }
    first, *others = samples
    if samples[first].fewest < delong.FEWEST_CASES:
        return models, {}
    return models, {n: evidence.difference(samples[n], samples[first], len(others)) for n in others}


def _model(
    sample: Sample, choosing: Sample, members: dict[Any, Any], options: Options, risk: float
) -> Model:
    counts, prevalence = sample.counts, options.prevalence
    points = _points(sample, choosing, options)
    shared = points[options.shared].threshold
    groups = {name: sample.of(cases) for name, cases in members.items()}
    model = Model(
        counts,
        choosing.counts,
        sample.cluster_count,
        sample.fewest,
        *_auc(sample),
        *estimates.ap_with_interval(sample, prevalence),
        evidence.is_reversed(sample, risk),
        points,
        options.min_recall and thresholds.positives_needed(choosing, options.min_recall),
        {name: _group(group, shared, sample, options) for name, group in groups.items()},
        evidence.group_gaps(groups, shared, risk),
    )
    hard_labels = len(counts.tp) <= 3 and set(counts.thresholds[1:].tolist()) <= {0, 1}
    if hard_labels or not criteria.within_0_and_1(counts):
        return model
    return replace(
        model,
        brier=estimates.brier(counts, prevalence),
        calibration=evidence.calibration_of(sample, prevalence, risk),
        useful_range=evidence.useful_range(sample, prevalence, risk),
    )


def _auc(sample: Sample) -> estimates.Estimate:
    auc, spread = sample.counts.auc if sample.fewest else math.nan, sample.auc_spread
    return auc, delong.cautious_interval(auc, spread) if spread else None


def _points(sample: Sample, choosing: Sample, options: Options) -> dict[str, OperatingPoint]:
    def at(t: float, on: Sample) -> OperatingPoint:
        return _point(t, on.flagged(t), on, on, options)

    safe = options.min_recall and thresholds.safe_recall(choosing, options.min_recall)
    rows = thresholds.chosen_rows(choosing.counts, options, safe)
    expected = thresholds.expected_rates(sample, rows, options, safe) if sample is choosing else {}
    points = {} if options.threshold is None else {"threshold": at(options.threshold, sample)}
    for key, row in rows.items():
        t = choosing.counts.thresholds.item(row)
        if sample is choosing:
            points[key] = replace(
                at(t, sample), expected=_expected(t, expected[key], sample, options)
            )
        else:
            points[key] = replace(at(t, sample), where_chosen=at(t, choosing))
    if options.costs and criteria.within_0_and_1(sample.counts):
        points["cost_formula"] = at(options.costs[0] / sum(options.costs), sample)
    return points


def _expected(t: float, rates: list[float], sample: Sample, options: Options) -> OperatingPoint:
    """The point with that recall and FPR."""

    def moved(flagged: Tally, size: Tally, rate: float) -> Tally:
        if not isinstance(size, np.ndarray):
            return rate * size
        # Whole clusters change sides. A little from each would make them look independent.
        change = rate * total(size) - total(flagged)
        movable = size - flagged if change > 0 else flagged
        moving = np.diff(np.minimum(np.cumsum(movable), abs(change)), prepend=0)
        return flagged + np.sign(change) * moving

    tp, fp = map(moved, sample.flagged(t), sample.sizes, rates)
    # The exact intervals: Wilson's leave no room for the error of the estimated optimism.
    return _point(t, (tp, fp), sample, sample, options, tail=0.025)


def _point(
    t: float,
    flagged: tuple[Tally, Tally],
    sample: Sample,
    everyone: Sample,
    options: Options,
    tail: float | None = None,
) -> OperatingPoint:
    (tp, fp), (positives, negatives) = flagged, sample.sizes
    fn, tn = positives - tp, negatives - fp
    fpr = estimates.share(fp, negatives, tail)
    of_positive, of_negative = estimates.weights(everyone.counts, options.prevalence)
    found, missed = of_positive * total(tp), of_positive * total(fn)
    false_alarms = of_negative * total(fp)
    costs = options.costs
    return OperatingPoint(
        *(t, round(total(tp)), round(total(fp)), round(total(fn)), round(total(tn))),
        *estimates.share(tp, positives, tail),
        *fpr,
        *estimates.complement(fpr),
        *estimates.precision(tp, fp, everyone, options.prevalence, tail),
        *estimates.complement(estimates.precision(fn, tn, everyone, options.prevalence, tail)),
        2 * found / (2 * found + missed + false_alarms or math.nan),
        costs[0] * false_alarms + costs[1] * missed if costs else None,
    )


def _group(group: Sample, t: float, everyone: Sample, options: Options) -> Group:
    point = _point(t, group.flagged(t), group, everyone, options)
    sizes = point.tp + point.fn, point.fp + point.tn
    return Group(*sizes, *_auc(group), group.fewest < ENOUGH_CASES, point)
