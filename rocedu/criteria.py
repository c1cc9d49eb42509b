"""What thresholds are worth, and ways to choose one: a row of `Counts`, of equals the highest."""

import numpy as np

from rocedu.counting import Counts

ROUNDING = 0.001


def best_f1(counts: Counts, fp_weight: float = 1) -> int:
    """`fp_weight` counts each negative that many times, to stand for another prevalence."""
    return int(np.argmax(counts.tp / (counts.tp + fp_weight * counts.fp + counts.positives)))


def youden(counts: Counts) -> int:
    # In whole numbers, so that rounding cannot break a draw.
    return int(np.argmax(counts.tp * counts.negatives - counts.fp * counts.positives))


def nearest_corner(counts: Counts) -> int:
    return int(np.argmin(np.hypot(counts.fp / counts.negatives, counts.fn / counts.positives)))


def first_with_recall(counts: Counts, recall: float) -> int:
    return int(np.searchsorted(counts.tpr, recall))


def most_precise_with_recall(counts: Counts, recall: float) -> int:
    # Here the lowest of equals: at the same precision, it catches more.
    enough = counts.precision[max(1, first_with_recall(counts, recall)) :]
    return len(counts.tp) - 1 - int(np.argmax(enough[::-1]))


def most_recall_within(counts: Counts, max_fpr: float) -> int:
    last_allowed = np.searchsorted(counts.fpr, max_fpr, side="right") - 1
    return int(np.searchsorted(counts.tp, counts.tp[last_allowed]))


def costs(counts: Counts, cost_fp: float, cost_fn: float) -> np.ndarray:
    """The total cost of every row."""
    return cost_fp * counts.fp + cost_fn * counts.fn


def least_cost(counts: Counts, cost_fp: float, cost_fn: float) -> int:
    return int(np.argmin(costs(counts, cost_fp, cost_fn)))


def within_0_and_1(counts: Counts) -> bool:
    """Whether the scores can be probabilities, but for an error of rounding such as 1.00001."""
    return bool(counts.thresholds[-1] >= -ROUNDING and counts.thresholds[1] <= 1 + ROUNDING)


def decision_curve(counts: Counts, prevalence: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Round thresholds `t`, and the net benefit of flagging `score >= t` and of flagging everybody.

    It is true positives per case, less false positives at t / (1 - t) each (Vickers and Elkin).
    """
    fine = np.r_[np.arange(1, 10) / 10_000, np.arange(1, 10) / 1000]
    t = np.r_[fine[fine > prevalence / 10], np.arange(1, 100) / 100]
    rows = [counts.row(threshold) for threshold in t.tolist()]
    tpr, fpr = counts.tp[rows] / counts.positives, counts.fp[rows] / counts.negatives
    harm = (1 - prevalence) * t / (1 - t)
    return t, prevalence * tpr - harm * fpr, prevalence - harm
