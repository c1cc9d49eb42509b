"""The bootstrap and its interval; the Brier score and the reliability diagram."""

import math
from collections.abc import Callable
from itertools import product
from random import Random
from statistics import NormalDist, fmean, pstdev, stdev

from rocedu.checking.patterns import ANYTHING, CRASH, Pattern
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, curves, naive
from rocteach.exercises.binning import BINNING, EQUALLY_FULL
from rocteach.exercises.common import then
from rocteach.exercises.model import ByAspect, Cases, Exercise, Implementation, Mistake, any_of
from rocteach.exercises.patients import GAP, Labels, Scores, extended, many, many_tied, sample, tied

Resamples = list[list[int]]


def _per_resample(auc: Callable[[Labels, Scores], object]) -> Implementation:
    return lambda y, score, resamples: [
        auc([y[i] for i in rows], [score[i] for i in rows]) for rows in resamples
    ]


def bootstrap_aucs(y: Labels, score: Scores, resamples: Resamples) -> list[float]:
    return _per_resample(naive.auc)(y, score, resamples)


def _resampled(rng: Random) -> ByAspect:
    def draw(aspect: str, y: Labels, score: Scores) -> tuple[Resamples]:
        drawn = ([rng.randrange(len(y)) for _ in y] for _ in range(1000))
        with_both = (rows for rows in drawn if len({y[i] for i in rows}) == 2)
        return ([next(with_both) for _ in range(rng.randint(3, 5))],)

    return extended(rng, draw)


def _ties_in_any_order(y: Labels, score: Scores, resamples: Resamples) -> Pattern:
    def options(y: Labels, score: Scores) -> list[float]:
        return sorted({naive.auc_in_order(labels) for labels in naive.tie_orders(y, score)})

    return any_of(list(product(*_per_resample(options)(y, score, resamples))))


def _over_the_original_pairs(y: Labels, score: Scores, resamples: Resamples) -> list[float]:
    wins = _per_resample(lambda y, score: naive.auc(y, score) * y.count(1) * y.count(0))
    return [won / (y.count(1) * y.count(0)) for won in wins(y, score, resamples)]


def _area_without_origin(y: Labels, score: Scores) -> float:
    rows = naive.table(y, score)
    return naive.trapezoid([row.fpr for row in rows], [row.tpr for row in rows])


def _breaking_ties(towards: int) -> Implementation:
    return lambda y, score, drawn: (
        y,
        [s + towards * label * 1e-12 for s, label in zip(score, y, strict=True)],
        drawn,
    )


BOOTSTRAP_AUCS = Exercise(
    bootstrap_aucs,
    Cases(
        {
            "ordinary": [
                ([1, 0, 1], [0.9, 0.6, 0.3], [[0, 0, 1], [0, 1, 2]]),
                ([0, 1, 0, 1], [0.2, 0.4, 0.7, 0.8], [[1, 3, 3, 2], [0, 1, 2, 2], [3, 0, 0, 0]]),
            ],
            "ties": [
                ([1, 0, 0], [0.6, 0.6, 0.2], [[0, 1, 2], [0, 0, 1]]),
                ([0, 1, 1, 0], [0.4, 0.4, 0.8, 0.8], [[0, 1, 2, 2], [3, 1, 2, 0]]),
            ],
            "edges": [
                ([0, 1, 0], [0.9, 0.2, 0.1], [[0, 0, 1]]),
                ([1, 0, 0, 1], [3.0, 2.0, -2.0, -1.0], [[0, 1, 1, 2], [3, 2, 2, 3]]),
                ([0, 1, 0], [0.5, 0.500000001, 0.2], [[0, 1, 1], [2, 1, 0]]),
            ],
        },
        _resampled,
    ),
    [
        *common.ranking(_per_resample),
        common.RANKS_NOT_AVERAGED(_ties_in_any_order),
        Mistake(
            N_("resamples drawn afresh"),
            N_("You draw rows at random. Which argument already says which rows to take?"),
            sign="random",
        ),
        curves.NO_ORIGIN(_per_resample(_area_without_origin)),
        common.NO_BRACKETS(_per_resample(lambda y, score: naive.auc(y, score) * y.count(0) ** 2)),
        common.GRID,
        Mistake(
            N_("labels and scores drawn apart"),
            N_("Only one of the two arrays is resampled. Does each patient keep their own label?"),
        )(
            lambda y, score, drawn: [naive.auc(y, [score[i] for i in rows]) for rows in drawn],
            lambda y, score, drawn: [naive.auc([y[i] for i in rows], score) for rows in drawn],
        ),
        Mistake(
            N_("repeats dropped"), N_("A patient who was drawn twice counts once. Should they?")
        )(lambda y, score, drawn: bootstrap_aucs(y, score, [list(set(rows)) for rows in drawn])),
        Mistake(
            N_("resamples not used"),
            N_("Every AUC is that of the original patients. Where do you pick a resample's rows?"),
        )(lambda y, score, drawn: [naive.auc(y, score)] * len(drawn)),
        Mistake(
            N_("class sizes from the original"),
            N_("You divide by the original number of pairs. How many does this resample have?"),
        )(_over_the_original_pairs),
        Mistake(
            N_("one AUC for all resamples"),
            N_("An interval needs the spread of the AUCs. Can you keep every one of them?"),
        )(
            then(bootstrap_aucs, fmean),
            then(bootstrap_aucs, lambda aucs: aucs[0]),
            then(bootstrap_aucs, lambda aucs: aucs[-1]),
            then(bootstrap_aucs, lambda aucs: aucs[:1]),
            then(bootstrap_aucs, lambda aucs: aucs[-1:]),
        ),
        Mistake(
            N_("results sorted"), N_("The AUCs are sorted. Which resample does each belong to now?")
        )(then(bootstrap_aucs, sorted)),
    ],
    [
        N_("Take one row of `resamples` at a time. It says which patients are in that test set."),
        N_("Pick the same rows from `y` and from `score`, then find their AUC as in stage2."),
    ],
    Form((None,), N_("The function should return one AUC for each row of `resamples`.")),
    misreadings=[common.TIES_LOST(_breaking_ties(-1)), common.TIES_WON(_breaking_ties(1))],
)


def _quantile(ordered: list[float], share: float) -> float:
    place = share * (len(ordered) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return below + (place - math.floor(place)) * (above - below)


def percentile_interval(values: list[float], level: float) -> list[float]:
    return [_quantile(sorted(values), share) for share in ((1 - level) / 2, (1 + level) / 2)]


def _cutting(shares: Callable[[float], tuple[float, float]]) -> Implementation:
    return lambda values, level: [_quantile(sorted(values), share) for share in shares(level)]


def _picking(place: Callable[[float, int], int]) -> Implementation:
    return lambda values, level: [
        sorted(values)[place(share, len(values))] for share in ((1 - level) / 2, (1 + level) / 2)
    ]


def _around_the_mean(spread: Callable[[list[float]], float], z: float = 0) -> Implementation:
    def interval(values: list[float], level: float) -> list[float]:
        half = (z or NormalDist().inv_cdf((1 + level) / 2)) * spread(values)
        return [fmean(values) - half, fmean(values) + half]

    return interval


_SPREADS: list[Callable[[list[float]], float]] = [
    pstdev,
    stdev,
    lambda values: pstdev(values) / math.sqrt(len(values)),
    lambda values: stdev(values) / math.sqrt(len(values)),
]


def _values(rng: Random) -> ByAspect:
    return {
        "ordinary": [
            *((sample(rng)[1], level) for level in (0.95, 0.9, 0.8, rng.uniform(0.5, 0.9))),
            (many(rng)[1], 0.95),
        ],
        "ties": [
            *((draw(rng)[1], rng.uniform(0.4, 0.95)) for draw in (tied, tied, tied, many_tied)),
            ([rng.random()] * 5, 0.9),
        ],
        "edges": [
            ([200 * value - 100 for value in sample(rng)[1]], 0.999),
            (sample(rng)[1], rng.uniform(0.05, 0.3)),
            ([rng.random(), rng.random()], 0.95),
        ],
    }


def _neighbours(values: list[float], level: float) -> Pattern:
    """Any value beside each true end, as one rule or another for rounding an index picks it."""
    ordered, n = sorted(values), len(values)

    def beside(share: float) -> list[float]:
        # Rounding errors move an index that should be whole. An index of -1 goes round.
        places = range(math.floor(share * n - 1e-9) - 1, math.ceil(share * n + 1e-9) + 1)
        return [ordered[min(place, n - 1)] for place in places if place >= -1]

    ends = list(product(beside((1 - level) / 2), beside((1 + level) / 2)))
    return any_of([*ends, CRASH] if n * (1 + level) / 2 > n - 1 else ends)


_FIXED_LEVEL = Mistake(
    N_("a fixed level"),
    N_("This is always the 95% interval. Where does your code use `level`?"),
    frozen=True,
)
_WHOLE_CUT = Mistake(
    N_("the whole cut at each end"),
    N_("Your interval is too narrow. How is 1 - level shared between the two ends?"),
)
_NO_INTERPOLATION = Mistake(
    N_("no interpolation"),
    N_("You pick one of the values. What does `np.quantile` do between two of them?"),
)

PERCENTILE_INTERVAL = Exercise(
    percentile_interval,
    Cases(
        {
            "ordinary": [
                ([0.9, 0.5, 0.7, 0.6, 0.8], 0.5),
                ([0.8, 0.2, 0.4], 0.9),
                ([0.61, 0.93, 0.75, 0.52, 0.88, 0.7], 0.95),
            ],
            "ties": [([0.7, 0.5, 0.7, 0.9, 0.7, 0.5], 0.6)],
            "edges": [([10.0, -10.0], 0.8), ([0.3, 0.1, 0.9, 0.4], 0.25), ([0.5, 0.2, 0.6], 0.999)],
        },
        _values,
    ),
    [
        _WHOLE_CUT(
            _cutting(lambda level: (1 - level, level)),
            _cutting(lambda level: (level / 2, 1 - level / 2)),
            _cutting(lambda level: ((1 - level) / 2, level)),
            _cutting(lambda level: (1 - level, (1 + level) / 2)),
        ),
        Mistake(
            N_("fractions for percentages"),
            N_("Both ends lie near the smallest value. Does your function want 0.975, or 97.5?"),
        )(
            _cutting(lambda level: ((1 - level) / 200, (1 + level) / 200)),
            _cutting(lambda level: ((1 - level / 100) / 2, (1 + level / 100) / 2)),
        ),
        _FIXED_LEVEL(lambda values, level: percentile_interval(values, 0.95)),
        Mistake(N_("high before low"), N_("Both ends are right. Which one should come first?"))(
            then(percentile_interval, lambda ends: ends[::-1])
        ),
        _NO_INTERPOLATION(
            _neighbours,
            _picking(lambda share, n: int(share * n)),
            _picking(lambda share, n: math.ceil(share * n) - 1),
            _picking(lambda share, n: int(share * n) - (share > 0.5)),
            _picking(lambda share, n: int(share * (n - 1))),
            _picking(lambda share, n: round(share * (n - 1))),
            _picking(lambda share, n: math.ceil(share * (n - 1))),
        ),
        Mistake(
            N_("the normal approximation"),
            N_("You use the mean and the standard deviation. What are the values' quantiles?"),
        )(*(_around_the_mean(spread, z) for spread in _SPREADS for z in (0, 1.96))),
        Mistake(
            common.ASSUMES_SORTED.name,
            N_("This works only if the values come in order. What if they come in any order?"),
        )(lambda values, level: [_quantile(values, (1 + side * level) / 2) for side in (-1, 1)]),
        Mistake(
            N_("the ends clipped"),
            N_("You keep the ends within 0 to 1. Can the values be any numbers?"),
        )(common.on_each(percentile_interval, common.clip)),
        *common.presentation(percentile_interval),
    ],
    [
        N_("At level 0.9, what share of the values lies below the interval, and what share above?"),
        N_("`np.quantile` gives the value below which a given share lies."),
    ],
    Form((2,), N_("The function should return two numbers: `low, high`.")),
    misreadings=[
        _FIXED_LEVEL(lambda values, level: (values, 0.95)),
        _WHOLE_CUT(lambda values, level: (values, 2 * level - 1)),
    ],
)


def _gaps(y: Labels, prob: Scores) -> list[float]:
    return [p - label for label, p in zip(y, prob, strict=True)]


def brier_score(y: Labels, prob: Scores) -> float:
    return sum((p - label) ** 2 for label, p in zip(y, prob, strict=True)) / len(y)


def _forecasts(rng: Random) -> ByAspect:
    y, prob = sample(rng)
    return {
        "ordinary": [*(sample(rng) for _ in range(4)), many(rng)],
        "edges": [
            (y, [float(p > 0.5) for p in prob]),
            (y, [rng.random()] * len(y)),
            sample(rng, shift=-1),
            sample(rng, 1, 14),
            sample(rng, 9, 1),
        ],
    }


BRIER_SCORE = Exercise(
    brier_score,
    Cases(
        {
            "ordinary": [([1, 0], [0.8, 0.4]), ([0, 1, 0], [0.1, 0.7, 0.65])],
            "edges": [
                ([1, 0, 1], [1.0, 0.0, 0.0]),
                ([0, 1, 0], [0.9, 0.1, 0.5]),
                ([0, 1], [0.0, 1.0]),
            ],
        },
        _forecasts,
    ),
    [
        Mistake(
            N_("gaps not squared"),
            N_("A gap twice as large should cost four times as much. Does it?"),
        )(then(_gaps, lambda gaps: fmean(map(abs, gaps))), then(_gaps, fmean)),
        Mistake(
            N_("the mean squared"),
            N_("Gaps of opposite signs cancel. Which comes first: the square or the mean?"),
        )(then(_gaps, lambda gaps: fmean(gaps) ** 2)),
        Mistake(
            N_("the sum for the mean"),
            N_("The result grows with the number of patients. What should you divide by?"),
        )(
            lambda y, prob: brier_score(y, prob) * len(y),
            lambda y, prob: brier_score(y, prob) * len(y) / (len(y) - 1),
        ),
        Mistake(
            N_("a square root"), N_("You take a root at the end. Does the definition have one?")
        )(then(brier_score, math.sqrt)),
        Mistake(
            N_("both classes added"),
            N_("The result is twice the right one. How many gaps does each patient have?"),
        )(then(brier_score, lambda score: 2 * score)),
        Mistake(
            common.HARD_LABELS.name,
            N_("The probabilities were cut at 0.5 first. Should 0.6 and 0.99 cost the same?"),
        )(*common.hardening(brier_score).variants),
        common.CLASSES_SWAPPED(common.relabelling(brier_score)),
        common.OVERWRITING(then(_gaps, lambda gaps: gaps[-1] ** 2 / len(gaps))),
        common.SKIPPED(
            then(_gaps, lambda gaps: sum(gap**2 for gap in gaps[1:]) / len(gaps)),
            then(_gaps, lambda gaps: sum(gap**2 for gap in gaps[:-1]) / len(gaps)),
        ),
        Mistake(
            N_("the score turned round"),
            N_("Your result grows as forecasts get better. What should a perfect one score?"),
        )(then(brier_score, lambda score: 1 - score), then(brier_score, lambda score: -score)),
        *common.presentation(brier_score),
    ],
    [
        N_("For each patient, how far is the probability from what happened, 0 or 1?"),
        N_("A perfect forecast scores 0, and saying 0.5 for everyone scores 0.25."),
    ],
    misreadings=[
        common.HARD_LABELS(lambda y, prob: (y, [float(p >= 0.5) for p in prob])),
        common.CLASSES_SWAPPED(lambda y, prob: ([1 - label for label in y], prob)),
    ],
)


def _binned(y: Labels, prob: Scores, bins: list[int]) -> list[list[float]]:
    """The two means of each bin that is used."""
    used = sorted(set(bins))
    return [
        [fmean(value for value, b in zip(values, bins, strict=True) if b == k) for k in used]
        for values in (prob, y)
    ]


def _bin(p: float, n_bins: int) -> int:
    return min(int(p * n_bins), n_bins - 1)


def reliability_points(y: Labels, prob: Scores, n_bins: int) -> list[list[float]]:
    return _binned(y, prob, [_bin(p, n_bins) for p in prob])


def _in_order_of_arrival(y: Labels, prob: Scores, n_bins: int) -> list[list[float]]:
    bins = [_bin(p, n_bins) for p in prob]
    return _binned(y, prob, [bins.index(b) for b in bins])


def _in_equal_parts(y: Labels, prob: Scores, n_bins: int) -> object:
    if len(set(prob)) < len(prob) or n_bins > len(y):
        return ANYTHING
    size, longer = divmod(len(y), n_bins)
    places = [k for k in range(n_bins) for _ in range(size + (k < longer))]
    return _binned(y, prob, [places[sorted(prob).index(p)] for p in prob])


def _binnings(rng: Random) -> ByAspect:
    """A probability lies on an edge only where the edge is exact in binary."""

    def inside(scale: float = 1.0, sick: int = 12, healthy: int = 20) -> tuple[Labels, Scores]:
        y, prob = sample(rng, sick, healthy)
        return y, [round(p * scale, 4) + 0.00003 for p in prob]

    def on_edges(n_bins: int) -> tuple[Labels, Scores, int]:
        y, prob = sample(rng)
        return y, [int(p * 16) / 16 for p in prob], n_bins

    y, prob = inside()
    return {
        "ordinary": [
            *((*inside(), n_bins) for n_bins in (2, 3, 4, 5)),
            (*inside(sick=280, healthy=320), 2),
        ],
        "ties": [on_edges(n_bins) for n_bins in (2, 4, 8, 16)],
        "edges": [
            ([0, *y, 1, 0], [0.0, *prob, 1.0, 1.0], 4),
            (*inside(0.3), 10),
            (*inside(), 20),
            (*inside(), 1),
            (*inside(sick=1), 5),
            (*inside(healthy=1), 5),
            (y, [prob[0]] * len(y), 4),
            ([0, *y, 1], [0.5 - GAP, *prob, 0.5 + GAP], 4),
        ],
    }


RELIABILITY_POINTS = Exercise(
    reliability_points,
    Cases(
        {
            "ordinary": [
                ([0, 1, 1, 1], [0.1, 0.3, 0.6, 0.7], 2),
                ([1, 0, 0, 1, 0, 1, 0], [0.95, 0.1, 0.45, 0.55, 0.15, 0.75, 0.62], 3),
            ],
            "ties": [
                ([0, 1, 1], [0.2, 0.5, 0.9], 2),
                ([1, 0, 0, 1, 1, 0], [0.75, 0.25, 0.1, 0.25, 0.6, 0.9], 4),
            ],
            "edges": [
                ([0, 0, 1], [0.2, 0.8, 1.0], 2),
                ([0, 1, 1], [0.0, 0.3, 0.7], 2),
                ([0, 1, 0], [0.1, 0.9, 0.2], 4),
                ([0, 1, 0], [0.05, 0.35, 0.15], 4),
                ([1, 0, 0], [0.9, 0.2, 0.4], 1),
            ],
        },
        _binnings,
    ),
    [
        Mistake(
            common.ASSUMES_SORTED.name,
            N_("The points are right, but in the patients' order. Which bin comes first?"),
        )(_in_order_of_arrival),
        EQUALLY_FULL(_in_equal_parts),
        common.AXES_SWAPPED(then(reliability_points, lambda curve: curve[::-1])),
        common.CLASSES_SWAPPED(common.relabelling(reliability_points)),
        curves.TRANSPOSED(then(reliability_points, lambda curve: list(zip(*curve, strict=True)))),
        *common.presentation(reliability_points),
    ],
    [
        N_("First give each patient a bin number. Be careful with a probability of 1."),
        N_("For each bin that is used, take two means over its patients."),
    ],
    Form(
        (2, None),
        N_(
            "The function should return two lists or arrays of one length: `mean_prob, share_sick`."
        ),
        (N_("Mean probability"), N_("Share who are sick")),
    ),
    combinations=[BINNING],
)
