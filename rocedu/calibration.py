"""How well probabilities agree with what happened: the slope and intercept, and bins to plot."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from rocedu.counting import Counts

RARE = 0.1
FLAT = 1e-9  # With less curvature than this, the cases say nothing of a fitted number.
MOST_POOLS = 5000  # So many keep the slope right to about five decimals.


@dataclass(frozen=True)
class Coefficient:
    """A fitted number, its variance if cases are independent, and how far each case moves it."""

    value: float
    variance: float
    by_positive: np.ndarray  # For each pool.
    by_negative: np.ndarray


def bin_edges(prevalence: float) -> list[float]:
    """The edges between 0 and 1: tenths, or for a rare class ... 0.01, 0.02, 0.05, 0.1 ...

    In tenths, nearly all the cases of a rare class would share the first bin.
    """
    rarer = min(prevalence, 1 - prevalence)
    if rarer >= RARE:
        return [k / 10 for k in range(1, 10)]
    series = [float(f"{digit}e{power}") for power in range(-9, 0) for digit in (1, 2, 5)]
    edges = [edge for edge in series if edge > rarer / 30] + [0.8]
    return edges if prevalence < 0.5 else [round(1 - edge, 9) for edge in reversed(edges)]


def probabilities(counts: Counts) -> np.ndarray:
    """Each distinct score, highest first, with any rounding error beyond 0 or 1 taken off."""
    return counts.thresholds[1:].astype(float).clip(0, 1)


@dataclass(frozen=True)
class Pools:
    """The cases whose scores have log odds, in pools of equal or nearly equal scores."""

    log_odds: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray
    rows: np.ndarray  # The row of `Counts` above each pool, and then the last pool's last row.


def pooled(counts: Counts) -> Pools:
    given = probabilities(counts)
    first, last = np.count_nonzero(given == 1), np.count_nonzero(given > 0)
    x = np.log(given[first:last] / (1 - given[first:last]))
    starts = np.arange(len(x))
    if len(x) > MOST_POOLS:
        starts = np.unique(np.searchsorted(-x, np.linspace(-x[0], -x[-1], MOST_POOLS)))
        cases = np.diff(counts.tp + counts.fp)[first:last]
        x = np.add.reduceat(x * cases, starts) / np.add.reduceat(cases, starts)
    rows = np.append(first + starts, last)
    return Pools(x, np.diff(counts.tp[rows]), np.diff(counts.fp[rows]), rows)


def fit(pools: Pools, weights: tuple[float, float], *, slope: bool) -> Coefficient | None:
    """The calibration slope, or else the intercept at a slope of 1. None if it is not finite.

    Both come from a logistic regression of the labels on the log odds, in which a positive and a
    negative have `weights`.
    """
    x, sick, healthy = pools.log_odds, weights[0] * pools.positives, weights[1] * pools.negatives
    if not sick.any() or not healthy.any():
        return None
    of_sick, of_healthy = x[sick > 0], x[healthy > 0]
    if slope and (of_sick[-1] >= of_healthy[0] or of_healthy[-1] >= of_sick[0]):
        return None
    columns = np.c_[np.ones(len(x)), x - x.mean()] if slope else np.ones((len(x), 1))
    offset = 0 * x if slope else x

    def loss(fitted: np.ndarray) -> float:
        odds = offset + columns @ fitted
        return float((sick + healthy) @ np.logaddexp(0, odds) - sick @ odds)

    # Newton's method. A step that overshoots is halved.
    fitted = np.zeros(columns.shape[1])
    fitted[0] = np.log(sick.sum() / healthy.sum()) - np.average(offset, weights=sick + healthy)
    for _step in range(100):
        risk = expit(offset + columns @ fitted)
        information = (sick + healthy) * risk * (1 - risk)
        curvature = columns.T * information @ columns
        if np.linalg.eigvalsh(curvature)[0] < FLAT:
            return None
        moves = columns @ np.linalg.inv(curvature)
        step = (sick - (sick + healthy) * risk) @ moves
        if (abs(step) < 1e-7 * (1 + abs(fitted))).all():
            break
        before = loss(fitted)
        while loss(fitted + step) > before * (1 + 1e-12):
            step /= 2
        fitted += step
    else:
        return None
    move = moves[:, -1]
    variance = move**2 @ (information * (weights[0] * (1 - risk) + weights[1] * risk))
    by_positive, by_negative = weights[0] * (1 - risk) * move, -weights[1] * risk * move
    return Coefficient(float(fitted[-1] + step[-1]), float(variance), by_positive, by_negative)
