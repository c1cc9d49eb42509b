"""A scorer in theory: healthy scores are standard normal, and sick ones lie `d` higher."""

import math

import numpy as np
from numpy.typing import ArrayLike

_erfc = np.vectorize(math.erfc)


def share_above(z: ArrayLike) -> np.ndarray:
    return _erfc(np.divide(z, math.sqrt(2))) / 2


def rates(d: float, points: int) -> tuple[np.ndarray, np.ndarray]:
    """`fpr, tpr` from nearly nobody flagged to nearly everybody."""
    thresholds = np.linspace(d + 4.5, -4.5, points)
    return share_above(thresholds), share_above(thresholds - d)


def auc(d: float) -> float:
    return float(share_above(-d / math.sqrt(2)))
