"""AUC three ways: as an area, as pairs, and by ranks."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product, starmap
from random import Random

from rocedu.checking.patterns import ANYTHING, Pattern
from rocedu.i18n import N_
from rocteach.exercises import common, curves, naive, sweeping
from rocteach.exercises.common import in_any_tie_order, then
from rocteach.exercises.model import ByAspect, Cases, Exercise, Implementation, Mistake
from rocteach.exercises.naive import auc_in_order, tie_orders, trapezoid
from rocteach.exercises.patients import RANKINGS, Labels, Scores, sample, samples
from rocteach.exercises.steps import OneOf, Step, Steps, unchanged

Rates = list[float]


def auc_area(fpr: Rates, tpr: Rates) -> float:
    return sum((fpr[i] - fpr[i - 1]) * (tpr[i] + tpr[i - 1]) / 2 for i in range(1, len(fpr)))


def _curve(y: Labels, score: Scores) -> tuple[Rates, ...]:
    rows = naive.table(y, score)
    return [0.0, *(float(row.fpr) for row in rows)], [0.0, *(float(row.tpr) for row in rows)]


def _curves(rng: Random) -> ByAspect:
    patients = samples(rng, large=lambda rng: sample(rng, 200, 400))
    return {aspect: [_curve(*case) for case in group] for aspect, group in patients.items()}


def _rectangles(fpr: Rates, heights: Rates) -> float:
    return sum((fpr[i + 1] - fpr[i]) * heights[i] for i in range(len(fpr) - 1))


def _one_per_fpr(pick: Callable[[Rates], float]) -> Implementation:
    def area(fpr: Rates, tpr: Rates) -> float:
        across = sorted(set(fpr))
        heights = [pick([h for x, h in zip(fpr, tpr, strict=True) if x == a]) for a in across]
        return trapezoid(across, heights)

    return area


def _strips(height: Callable[[float, float], float]) -> Implementation:
    return lambda fpr, tpr: _rectangles(fpr, list(map(height, tpr, tpr[1:])))


_RECTANGLES = Mistake(
    N_("rectangles across a tie"),
    N_("Where the curve slopes, you measure a rectangle. What shape lies under a slope?"),
)
_FROM_THE_DIAGONAL = Mistake(
    N_("the area from the diagonal"),
    N_("You measure between the curve and the diagonal. How far down does the area reach?"),
)
# The shoelace formula without its last corner, and the Gini coefficient.
_DIAGONAL_CHANGES: list[Callable[[float], float]] = [
    lambda area: 0.5 - area,
    lambda area: abs(area - 0.5),
    lambda area: 2 * area - 1,
]
_OFF_BY_ONE = Mistake(
    N_("an index off by one"),
    N_("A strip is missing or extra. How many strips lie between n points?"),
)
_WRONG_POINTS: list[Implementation] = [
    lambda fpr, tpr: (fpr[:-1], tpr[:-1]),
    lambda fpr, tpr: (fpr[1:], tpr[1:]),
    lambda fpr, tpr: ([fpr[-1], *fpr], [tpr[-1], *tpr]),
]

AUC_AREA = Exercise(
    auc_area,
    Cases(
        {
            "ordinary": [
                ([0.0, 0.0, 0.5, 0.5, 1.0], [0.0, 0.5, 0.5, 1.0, 1.0]),
                ([0.0, 0.0, 0.2, 0.2, 1.0, 1.0], [0.0, 0.4, 0.4, 0.9, 0.9, 1.0]),
                _curve([1, 1, 0, 1, 0, 0, 1, 0, 0, 0] * 2, [1 - i / 20 for i in range(20)]),
            ],
            "ties": [
                ([0.0, 0.5, 1.0], [0.0, 1.0, 1.0]),
                ([0.0, 0.0, 0.25, 1.0], [0.0, 0.2, 0.8, 1.0]),
                ([0.0, 0.125, 1.0], [0.0, 0.375, 1.0]),
                ([0.0, 1.0], [0.0, 1.0]),
            ],
            "edges": [
                ([0.0, 0.75, 0.75, 1.0], [0.0, 0.0, 1.0, 1.0]),
                ([0.0, 0.0, 1.0], [0.0, 1.0, 1.0]),
                ([0.0, 1.0, 1.0], [0.0, 0.0, 1.0]),
            ],
        },
        _curves,
    ),
    [
        _RECTANGLES(_rectangles, lambda fpr, tpr: _rectangles(fpr, tpr[1:])),
        common.NEGATIVE_AREA(then(auc_area, lambda a: -a)),
        _FROM_THE_DIAGONAL(*(then(auc_area, change) for change in _DIAGONAL_CHANGES)),
        common.OVERWRITING(
            lambda fpr, tpr: trapezoid(fpr[-2:], tpr[-2:]),
        ),
        common.NO_BRACKETS(
            _strips(lambda left, right: right + left / 2),
            _strips(lambda left, right: left + right / 2),
        ),
        Mistake(
            N_("only the triangles"),
            N_("You use how much a strip rises, not how tall it is. What lies below the rise?"),
        )(
            _strips(lambda left, right: (right - left) / 2),
            _strips(lambda left, right: right - left),
        ),
        common.FOLDED(then(auc_area, lambda a: max(a, 1 - a))),
        Mistake(
            common.AXES_SWAPPED.name,
            N_("This is the area above the curve. Which rate gives widths, and which heights?"),
        )(lambda fpr, tpr: trapezoid(tpr, fpr)),
        Mistake(
            N_("strips of equal width"),
            N_("You treat every strip as equally wide. What does `fpr` say about their widths?"),
        )(
            lambda fpr, tpr: trapezoid(range(len(tpr)), tpr),
            lambda fpr, tpr: trapezoid(range(len(tpr)), tpr) / (len(tpr) - 1),
            lambda fpr, tpr: trapezoid(range(len(tpr)), tpr) / 10,
            lambda fpr, tpr: sum(tpr) / len(tpr),
            lambda fpr, tpr: trapezoid([sorted(set(fpr)).index(x) / 10 for x in fpr], tpr),
        ),
        Mistake(
            N_("heights added, not averaged"),
            N_("The area is twice the right one. What is the mean height of a strip?"),
        )(then(auc_area, lambda a: 2 * a)),
        _OFF_BY_ONE(*(then(way, lambda curve: trapezoid(*curve)) for way in _WRONG_POINTS)),
        Mistake(
            N_("points with equal FPR merged"),
            N_("You keep one point per FPR. What happens to a vertical step?"),
        )(_one_per_fpr(min), _one_per_fpr(max)),
        Mistake(
            N_("points sorted by one rate only"),
            N_("A sort can swap points with the same FPR. Do you need to sort them at all?"),
            sign="unstable sort",
        ),
        *common.presentation(auc_area),
    ],
    [
        N_("Cut the area into vertical strips, one between each point and the next."),
        N_("A strip is a trapezoid. How wide is it, and how tall on average?"),
    ],
    misreadings=[
        _OFF_BY_ONE(*_WRONG_POINTS),
        common.NEGATIVE_AREA(lambda fpr, tpr: (fpr[::-1], tpr[::-1])),
        common.AXES_SWAPPED(lambda fpr, tpr: (tpr, fpr)),
    ],
)


def auc_pairs(y: Labels, score: Scores) -> float:
    return naive.auc(y, score)


def _wins_over(divisor: Callable[[int, int], float]) -> Implementation:
    def share(y: Labels, score: Scores) -> float:
        sick, healthy = y.count(1), y.count(0)
        return naive.auc(y, score) * sick * healthy / divisor(sick, healthy)

    return share


_DIVISORS = [
    Mistake(
        N_("dividing by n squared"),
        N_("You divide by the pairs of any two patients. Which pairs does AUC compare?"),
    )(
        _wins_over(lambda p, n: (p + n) ** 2),
        _wins_over(lambda p, n: (p + n) * (p + n - 1)),
        _wins_over(lambda p, n: (p + n) * (p + n - 1) / 2),
    ),
    Mistake(
        N_("the wrong number of pairs"),
        N_("The numerator is right. In how many ways can you pick one sick and one healthy?"),
    )(
        _wins_over(lambda p, n: p + n),
        _wins_over(lambda p, n: p * p),
        _wins_over(lambda p, n: n * n),
        _wins_over(lambda p, n: p * (p + n)),
        _wins_over(lambda p, n: (p + n) ** 2 / 4),
    ),
    Mistake(common.COUNTS_FOR_RATES.name, N_("This is a count of pairs. What is the total?"))(
        _wins_over(lambda p, n: 1)
    ),
    common.FIXED_COUNT(_wins_over(lambda p, n: 100)),
    replace(
        common.NO_BRACKETS,
        question=N_("`a / b * c` divides by `b`, then multiplies by `c`. Where do you need `( )`?"),
    )(_wins_over(lambda p, n: p / n), _wins_over(lambda p, n: n / p)),
]


def _dividing(mistake: Mistake) -> Mistake:
    """A wrong divisor as a step, which scales whatever AUC the steps before it gave."""

    def scaling(whole: Implementation) -> Implementation:
        return lambda share, y, score: share * whole(y, y)  # A perfect ranking wins every pair.

    return replace(mistake, variants=tuple(map(scaling, mistake.variants)))


_DIVIDING: Step = [unchanged, *map(_dividing, _DIVISORS)]
_FINISHING: Step = [unchanged, common.FOLDED(lambda a, *args: max(a, 1 - a))]
_AUC_MISTAKES = [
    *common.ranking(lambda auc: auc),
    *_DIVISORS,
    _FROM_THE_DIAGONAL(then(naive.auc, lambda area: 2 * area - 1)),
    common.GRID,
    common.ASSUMES_SORTED(lambda y, score: auc_in_order(y), lambda y, score: auc_in_order(y[::-1])),
    common.LABELS_UNSORTED(
        lambda y, score: naive.auc(y, sorted(score)),
        lambda y, score: naive.auc(y, sorted(score, reverse=True)),
    ),
]


def _side_by_side(y: Labels, score: Scores) -> list[float]:
    sick, healthy = ([s for s, label in zip(score, y, strict=True) if label == c] for c in (1, 0))
    return [naive.auc([1, 0], [a, b]) for a, b in zip(sick, healthy, strict=False)]


def _without_draws(y: Labels, score: Scores) -> float:
    won, won_or_drawn = naive.auc(y, score, tie=0), naive.auc(y, score, tie=1)
    return won / (won + (1 - won_or_drawn))


def _area(measure: Callable[[Rates, Rates], float]) -> Implementation:
    return lambda path, *args: measure(*curves.axes(path))


def _as_an_area(split: Mistake) -> Steps:
    """Many learners find AUC by drawing the curve, whatever the exercise asks for."""
    return Steps(
        *curves.sweep_for_an_area(split),
        [curves.plotting(lambda c: (c.fpr, c.tpr))],
        [curves.starting((0, 0)), curves.NO_ORIGIN(unchanged)],
        [unchanged, curves.ending((1, 1))],
        [
            _area(trapezoid),
            _RECTANGLES(_area(_rectangles), _area(lambda fpr, tpr: _rectangles(fpr, tpr[1:]))),
        ],
        [*_FINISHING, common.NEGATIVE_AREA(lambda a, *args: -a)],
    )


_RANDOM = Mistake(
    N_("pairs drawn at random"),
    N_("Random pairs give only an estimate. Can you count every pair exactly once?"),
    sign="random",
)
_TIED_PAIRS_LEFT_OUT = Mistake(
    N_("tied pairs left out"), N_("You skip pairs with equal scores. What does a tie count?")
)
_ONE_PAIR_EACH = Mistake(
    N_("each patient in one pair only"),
    N_("You pair the first with the first, and so on. Which pairs are missing?"),
)
Pairs = list[tuple[float, float]]


def _pairing(meet: Callable[[int, int], bool]) -> Implementation:
    """The scores of each sick and healthy patient whose rows `meet`."""
    return lambda y, score: [
        (a, b)
        for i, a in enumerate(score)
        for j, b in enumerate(score)
        if y[i] > y[j] and meet(i, j)
    ]


def _of_the_last(label: int) -> Implementation:
    def pairs(y: Labels, score: Scores) -> Pairs:
        last = max(i for i in range(len(y)) if y[i] == label)
        return _pairing(lambda i, j: last in (i, j))(y, score)

    return pairs


def _winning(worth: Callable[[float, float], float]) -> Implementation:
    return lambda pairs, y, score: sum(worth(*pair) for pair in pairs) / (y.count(1) * y.count(0))


# `=` in place of `+=`: what a win, a draw and a loss each make of the total so far.
_OVERWRITES: list[Callable[[float], tuple[float, float, float]]] = [
    lambda total: (1, 0.5, 0),
    lambda total: (1, 0.5, total),
    lambda total: (1, total + 0.5, total),
    lambda total: (1, total, total),
    lambda total: (total + 1, 0.5, total),
]


def _overwriting(after: Callable[[float], tuple[float, ...]], sick_first: bool) -> Implementation:
    def wrong(y: Labels, score: Scores) -> float:
        sick, healthy = ([s for s, k in zip(score, y, strict=True) if k == c] for c in (1, 0))
        pairs = product(sick, healthy) if sick_first else ((a, b) for b in healthy for a in sick)
        total = 0.0
        for a, b in pairs:
            total = after(total)[(a <= b) + (a < b)]
        return total / (len(sick) * len(healthy))

    return wrong


_COMPARING: Step = [
    _winning(lambda a, b: (a > b) + (a == b) / 2),
    common.TIES_LOST(_winning(lambda a, b: a > b)),
    common.TIES_WON(_winning(lambda a, b: a >= b)),
]
_BY_PAIRS = Steps(
    [
        _pairing(lambda i, j: True),
        common.OVERWRITING(_of_the_last(1), _of_the_last(0)),
        Mistake(
            N_("pairs in one order only"),
            N_("A pair counts only if its rows come in one order. Which pairs are missing?"),
        )(_pairing(lambda i, j: i < j), _pairing(lambda i, j: i > j)),
        common.BACKWARDS(
            lambda y, score: [(b, a) for a, b in _pairing(lambda i, j: True)(y, score)]
        ),
        common.HARD_LABELS(
            lambda y, score: _pairing(lambda i, j: True)(y, [s >= 0.5 for s in score])
        ),
        common.MERGES_CLOSE(
            lambda y, score: _pairing(lambda i, j: True)(y, [round(s, 3) for s in score])
        ),
    ],
    _COMPARING,
    [*_DIVIDING, *_FINISHING],
)
_BY_DRAWING = Steps(
    [_pairing(lambda i, j: True)],
    _COMPARING,
    [_RANDOM(lambda share, *args: Pattern("drawn around", round(share, 3)))],
)

AUC_PAIRS = Exercise(
    auc_pairs,
    RANKINGS,
    [
        *_AUC_MISTAKES,
        replace(common.TIE_SPLIT, broad=True)(in_any_tie_order(auc_in_order)),
        _TIED_PAIRS_LEFT_OUT(_without_draws),
        common.OVERWRITING(*starmap(_overwriting, product(_OVERWRITES, (True, False)))),
        _ONE_PAIR_EACH(
            then(_side_by_side, lambda wins: sum(wins) / len(wins)),
            then(_side_by_side, lambda wins: wins.count(1) / len(wins)),
            lambda y, score: sum(_side_by_side(y, score)) / (y.count(1) * y.count(0)),
        ),
    ],
    [
        N_("Split the scores in two: those of the sick and those of the healthy."),
        N_("Pair each sick patient with each healthy one. A pair is won, tied or lost."),
    ],
    combinations=[_BY_PAIRS, _BY_DRAWING, _as_an_area(sweeping.TIE_SPLIT)],
)


def auc_ranks(y: Labels, score: Scores) -> float:
    return naive.auc(y, score)


def _from_ranks(y: Labels, ranks: list[float]) -> float:
    sick = y.count(1)
    total = sum(rank for label, rank in zip(y, ranks, strict=True) if label)
    return (total - sick * (sick + 1) / 2) / (sick * y.count(0))


def _ranking_by(rank: Callable[[float, Scores], float]) -> Implementation:
    return lambda y, score: _from_ranks(y, [rank(s, score) for s in score])


def _offset(change: Callable[[int, int], float]) -> Implementation:
    """The step that adds `change(sick, healthy)` to an AUC."""
    return lambda share, y, score: share + change(y.count(1), y.count(0))


def _ranks_off_by(amount: float) -> Implementation:
    return _offset(lambda p, n: amount / n)


def _order_as_ranks(start: int) -> Implementation:
    def wrong(y: Labels, score: Scores) -> object:
        if len(set(score)) < len(score):
            return ANYTHING
        return _from_ranks(y, [start + score.index(s) for s in sorted(score)])

    return wrong


_UNFAIR_RANKS = [
    _ranking_by(lambda s, score: 1 + sum(other < s for other in score)),
    _ranking_by(lambda s, score: sum(other <= s for other in score)),
    _ranking_by(lambda s, score: sum(other <= s for other in set(score))),
]
_BY_RANKS = Steps(
    [
        naive.auc,
        common.RANKS_NOT_AVERAGED(
            lambda y, score: OneOf(map(auc_in_order, tie_orders(y, score))), *_UNFAIR_RANKS
        ),
    ],
    [unchanged, common.BACKWARDS(lambda a, *args: 1 - a)],
    [
        unchanged,
        Mistake(
            N_("ranks off by one"),
            N_("Your ranks and your formula start at different numbers. Is the lowest 0 or 1?"),
        )(*map(_ranks_off_by, (-1, 1))),
        Mistake(
            N_("ranks off by a half"),
            N_("A rank is the mean of two places. If 3 scores lie below, which place comes first?"),
        )(*map(_ranks_off_by, (-0.5, 0.5))),
        Mistake(
            N_("the sick counted against each other"),
            N_("A rank also counts the sick patients below. How much of the sum is theirs?"),
        )(
            _offset(lambda p, n: (p + 1) / 2 / n),
            _offset(lambda p, n: (p * (p + 1) - n * (n + 1)) / 2 / (p * n)),
        ),
    ],
    [*_DIVIDING, *_FINISHING],
)

AUC_RANKS = Exercise(
    auc_ranks,
    RANKINGS,
    [
        *_AUC_MISTAKES,
        common.RANKS_NOT_AVERAGED(in_any_tie_order(auc_in_order), *_UNFAIR_RANKS),
        Mistake(
            N_("argsort for ranks"),
            N_("`argsort` says which row is at each place. How do you get the place of each row?"),
        )(_order_as_ranks(0), _order_as_ranks(1)),
    ],
    [
        N_("The formula needs only the sick patients' ranks. Begin by sorting all the scores."),
        N_("A rank is the mean of the first and the last place of that score."),
        N_(
            "On sorted scores, `np.searchsorted` counts those below a value: add 1 for the first "
            'place. With `side="right"` it gives the last place. It takes many values at once.'
        ),
    ],
    large=200_000,
    combinations=[_BY_RANKS, _BY_PAIRS, _BY_DRAWING, _as_an_area(common.RANKS_NOT_AVERAGED)],
)
