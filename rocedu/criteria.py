"""Ways to choose a threshold. Each gives a row of `Counts`; of equals, the highest threshold."""

import numpy as np

from rocedu.counting import Counts


def best_f1(counts: Counts) -> int:
    return int(np.argmax(2 * counts.tp / (counts.tp + counts.fp + counts.positives)))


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


def costs(counts: Counts, cost_fp: float, cost_fn: float) -> np.ndarray:
    """The total cost of every row."""
    return cost_fp * counts.fp + cost_fn * counts.fn


def least_cost(counts: Counts, cost_fp: float, cost_fn: float) -> int:
    return int(np.argmin(costs(counts, cost_fp, cost_fn)))
