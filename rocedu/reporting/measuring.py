"""The numbers of a report, with no words and no pictures."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rocedu import criteria, delong
from rocedu.counting import Counts, count
from rocedu.delong import Comparison, Interval
from rocedu.reporting import estimates
from rocedu.reporting.arguments import Options

USUAL_RECALL = 0.9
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
    precision: float
    precision_interval: Interval | None
    cost: float | None


@dataclass(frozen=True)
class Group:
    """One group's AUC, NaN if it lacks a class, and what the shared threshold does to it."""

    positives: int
    negatives: int
    auc: float
    auc_interval: Interval | None
    point: OperatingPoint

    @property
    def too_small(self) -> bool:
        return min(self.positives, self.negatives) < ENOUGH_CASES


@dataclass(frozen=True)
class Model:
    counts: Counts = field(repr=False)
    auc: float
    auc_interval: Interval | None
    ap: float
    ap_interval: Interval | None
    brier: float | None  # None unless the scores are probabilities.
    points: dict[str, OperatingPoint]
    groups: dict[Any, Group]


def measure(
    positive: np.ndarray,
    scores: dict[Any, np.ndarray],
    members: dict[Any, np.ndarray],
    options: Options,
) -> tuple[dict[Any, Model], dict[Any, Comparison]]:
    """Each model's numbers, and each later model's paired test against the first."""
    models = {name: _model(positive, score, members, options) for name, score in scores.items()}
    first, *others = scores
    if not others or models[first].auc_interval is None:
        return models, {}
    placed = {n: delong.placements_by_case(positive, scores[n], models[n].counts) for n in scores}
    return models, {name: delong.paired_test(placed[name], placed[first])[0] for name in others}


def _model(
    positive: np.ndarray, score: np.ndarray, members: dict[Any, np.ndarray], options: Options
) -> Model:
    counts = count(positive, score)
    points = {}
    for key, t in _thresholds(counts, options).items():
        row = counts.row(t)
        sizes = counts.positives, counts.negatives
        points[key] = _point(t, int(counts.tp[row]), int(counts.fp[row]), sizes, counts, options)
    shared = points[options.shared]
    hard_labels = len(counts.tp) <= 3 and set(counts.thresholds[1:].tolist()) <= {0, 1}
    probabilities = criteria.within_0_and_1(counts) and not hard_labels
    return Model(
        counts,
        *_auc(counts),
        *estimates.ap_with_interval(counts, options.prevalence),
        estimates.brier(counts, options.prevalence) if probabilities else None,
        points,
        {
            name: _group(positive[rows], score[rows], shared.threshold, counts, options)
            for name, rows in members.items()
        },
    )


def _auc(counts: Counts) -> estimates.Estimate:
    enough = min(counts.positives, counts.negatives) >= delong.FEWEST_CASES
    return counts.auc, delong.cautious_interval(
        counts.auc, delong.spread_of_auc(delong.placements(counts))
    ) if enough else None


def _thresholds(counts: Counts, options: Options) -> dict[str, float]:
    of_positive, of_negative = estimates.weights(counts, options.prevalence)
    rows = {
        "best_f1": criteria.best_f1(counts, of_negative / of_positive),
        "youden": criteria.youden(counts),
        "nearest_corner": criteria.nearest_corner(counts),
        "min_recall": criteria.most_precise_with_recall(counts, options.min_recall or USUAL_RECALL),
    }
    if options.max_fpr is not None:
        rows["max_fpr"] = criteria.most_recall_within(counts, options.max_fpr)
    if costs := options.costs:
        weighted = costs[0] * of_negative, costs[1] * of_positive
        rows["least_cost"] = criteria.least_cost(counts, *weighted)
    thresholds = {key: counts.thresholds.item(row) for key, row in rows.items()}
    if costs and criteria.within_0_and_1(counts):
        thresholds["cost_formula"] = costs[0] / sum(costs)
    return (
        thresholds if options.threshold is None else {"threshold": options.threshold} | thresholds
    )


def _point(
    t: float, tp: int, fp: int, sizes: tuple[int, int], everyone: Counts, options: Options
) -> OperatingPoint:
    fn, tn = sizes[0] - tp, sizes[1] - fp
    of_positive, of_negative = estimates.weights(everyone, options.prevalence)
    costs = options.costs
    return OperatingPoint(
        *(t, tp, fp, fn, tn),
        *estimates.share(tp, tp + fn),
        *estimates.share(fp, fp + tn),
        *estimates.precision(tp, fp, everyone, options.prevalence),
        costs[0] * of_negative * fp + costs[1] * of_positive * fn if costs else None,
    )


def _group(
    positive: np.ndarray, score: np.ndarray, t: float, everyone: Counts, options: Options
) -> Group:
    sizes = int(positive.sum()), int((~positive).sum())
    flagged = score >= t
    tp, fp = int(np.sum(flagged & positive)), int(np.sum(flagged & ~positive))
    auc = _auc(count(positive, score)) if all(sizes) else (math.nan, None)
    return Group(*sizes, *auc, _point(t, tp, fp, sizes, everyone, options))
