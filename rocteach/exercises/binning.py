"""The independent choices in a reliability diagram: edges, who is inside, points, empty bins."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from rocedu.checking.patterns import CRASH
from rocedu.i18n import N_
from rocteach.exercises import common
from rocteach.exercises.mistake import Implementation, Mistake
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.steps import Steps


class Bin(NamedTuple):
    low: float
    high: float
    rows: tuple[int, ...]
    across: float | None = None  # None while the bin has no value on that axis
    up: float | None = None


def _even(count: Callable[[int], int]) -> Implementation:
    return lambda y, prob, n_bins: [k / count(n_bins) for k in range(count(n_bins) + 1)]


def _filling(inside: Callable[[float, float, float, Sequence[float]], bool]) -> Implementation:
    """The step from edges to bins, by `inside(p, low, high, edges)`."""
    return lambda edges, y, prob, n_bins: [
        Bin(low, high, tuple(i for i, p in enumerate(prob) if inside(p, low, high, edges)))
        for low, high in pairwise(edges)
    ]


_RIGHTLY = _filling(lambda p, low, high, edges: low <= p < high or p == high == edges[-1])
_HALF_OPEN = _filling(lambda p, low, high, edges: low <= p < high)


def _with_a_bin_for_the_top(edges: Sequence[float], y: Labels, prob: Scores, n: int) -> list[Bin]:
    bins = _HALF_OPEN([*edges, 2 * edges[-1] - edges[-2]], y, prob, n)
    return bins if bins[-1].rows else bins[:-1]


def _shifted(edges: Sequence[float], y: Labels, prob: Scores, n: int) -> list[Bin]:
    """`np.digitize` numbers the bins from 1, and the loop counts from 0."""
    bins = _HALF_OPEN(edges, y, prob, n)
    rows = [(), *(one.rows for one in bins)]
    return [one._replace(rows=moved) for one, moved in zip(bins, rows, strict=False)]


def _across(place: Callable[[Bin], float] | None = None) -> Implementation:
    def value(one: Bin, prob: Scores) -> float | None:
        if place:
            return place(one)
        return fmean(prob[i] for i in one.rows) if one.rows else None

    return lambda bins, y, prob, n: [one._replace(across=value(one, prob)) for one in bins]


def _up(measure: Callable[[Labels, Labels], float]) -> Implementation:
    """`measure` takes the labels inside a bin, and all labels."""
    return lambda bins, y, prob, n: [
        one._replace(up=measure([y[i] for i in one.rows], y)) if one.rows else one for one in bins
    ]


def _used(bins: Sequence[Bin], *args: Any) -> list[list[float | None]]:
    return [[one.across for one in bins if one.rows], [one.up for one in bins if one.rows]]


def _keeping(across: Callable[[Bin], float], up: float) -> Implementation:
    return lambda bins, *args: [
        [across(one) if one.across is None else one.across for one in bins],
        [up if one.up is None else one.up for one in bins],
    ]


def _centre(one: Bin) -> float:
    return (one.low + one.high) / 2


EQUALLY_FULL = Mistake(
    N_("bins with equally many patients"),
    N_("Your edges depend on the data. Should the bins be equally full, or equally wide?"),
)
BINNING = Steps(
    [
        _even(lambda n: n),
        Mistake(
            N_("the wrong number of bins"),
            N_("You do not make `n_bins` bins. How many edges do that many bins need?"),
            frozen=True,
        )(_even(lambda n: 10), _even(lambda n: 5), _even(lambda n: n - 1)),
        Mistake(
            N_("bins over the data's range"),
            N_("Your bins go from the lowest probability to the highest. What range is asked for?"),
        )(lambda y, prob, n: np.linspace(min(prob), max(prob), n + 1).tolist()),
        EQUALLY_FULL(lambda y, prob, n: np.quantile(prob, np.linspace(0, 1, n + 1)).tolist()),
    ],
    [
        _RIGHTLY,
        Mistake(
            N_("an edge in the lower bin"),
            N_("A probability lies exactly on an edge. Which of the two bins includes it?"),
        )(
            _filling(lambda p, low, high, edges: low < p <= high),
            _filling(lambda p, low, high, edges: low < p <= high or p == low == edges[0]),
        ),
        Mistake(
            N_("an edge in both bins"),
            N_("A probability on an edge is counted twice. Which of the two bins includes it?"),
        )(_filling(lambda p, low, high, edges: low <= p <= high)),
        Mistake(
            N_("an edge in neither bin"),
            N_("A probability on an edge is left out. Which of the two bins includes it?"),
        )(_filling(lambda p, low, high, edges: low < p < high)),
        Mistake(
            N_("a probability of 1 misplaced"),
            N_("One probability is exactly 1. Which bin does it belong to?"),
        )(
            _HALF_OPEN,
            _with_a_bin_for_the_top,
            lambda edges, y, prob, n: CRASH if 1 in prob else _RIGHTLY(edges, y, prob, n),
        ),
        Mistake(
            N_("an index off by one"),
            N_("The last bin is never reached. Are your bins numbered from 0, or from 1?"),
        )(_shifted, lambda edges, *args: _HALF_OPEN(edges[:-1], *args)),
    ],
    [
        _across(),
        Mistake(
            N_("bin centres for means"),
            N_("You use the bin's centre or edge. What is the mean probability inside it?"),
        )(_across(_centre), _across(lambda one: one.low), _across(lambda one: one.high)),
    ],
    [
        _up(lambda inside, y: fmean(inside)),
        common.COUNTS_FOR_RATES(_up(lambda inside, y: sum(inside))),
        common.OVER_EVERYONE(_up(lambda inside, y: sum(inside) / len(y))),
    ],
    [
        _used,
        Mistake(
            N_("empty bins kept"), N_("One bin holds no patient. Should it give a point at all?")
        )(
            _keeping(lambda one: math.nan, math.nan),
            _keeping(lambda one: 0, 0),
            _keeping(_centre, math.nan),
            _keeping(_centre, 0),
            lambda bins, *args: _used(bins) if all(one.rows for one in bins) else CRASH,
        ),
    ],
)
