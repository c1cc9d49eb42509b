"""The macro AUC, the rates of each group, and net benefit."""

import math
from collections.abc import Callable
from itertools import combinations
from random import Random
from statistics import fmean

from rocedu.checking.patterns import CRASH
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, naive
from rocteach.exercises.common import measuring, then
from rocteach.exercises.model import ByAspect, Cases, Exercise, Implementation, Mistake
from rocteach.exercises.naive import Tally, at
from rocteach.exercises.patients import (
    GAP,
    THRESHOLDED,
    Labels,
    Scores,
    many,
    many_tied,
    sample,
    tied,
)
from rocteach.exercises.steps import Steps

Columns = list[Scores]  # One row per case, one column per class.
Auc = Callable[[Labels, Scores], float]


def _each_class(y: Labels, prob: Columns, auc: Auc = naive.auc) -> list[float]:
    return [
        auc([int(label == k) for label in y], [row[k] for row in prob]) for k in range(len(prob[0]))
    ]


def macro_auc(y: Labels, prob: Columns) -> float:
    return fmean(_each_class(y, prob))


def _macro(auc: Auc) -> Implementation:
    return lambda y, prob: fmean(_each_class(y, prob, auc))


def _micro(y: Labels, prob: Columns) -> float:
    truth = [int(label == k) for label in y for k in range(len(prob[0]))]
    return naive.auc(truth, [p for row in prob for p in row])


def _one_against_one(y: Labels, prob: Columns) -> float:
    def contest(k: int, other: int) -> float:
        rows = [i for i, label in enumerate(y) if label in (k, other)]
        return naive.auc([int(y[i] == k) for i in rows], [prob[i][k] for i in rows])

    return fmean(contest(a, b) + contest(b, a) for a, b in combinations(set(y), 2)) / 2


def _of_winners(y: Labels, prob: Columns) -> float:
    return macro_auc(
        y, [[float(k == row.index(max(row))) for k in range(len(row))] for row in prob]
    )


def _skipping(*, small: bool, constant: bool) -> Implementation:
    """Without the classes that have only one case, or those whose column is constant."""

    def mean(y: Labels, prob: Columns) -> float:
        kept = [
            auc
            for k, auc in enumerate(_each_class(y, prob))
            if not (small and y.count(k) == 1)
            and not (constant and len({row[k] for row in prob}) == 1)
        ]
        return sum(kept) / len(kept)

    return mean


def _breaking_ties(towards: int) -> Implementation:
    return lambda y, prob: (
        y,
        [
            [p + towards * (k == label) * 1e-12 for k, p in enumerate(row)]
            for label, row in zip(y, prob, strict=True)
        ],
    )


def _classes(rng: Random) -> ByAspect:
    def case(
        classes: int, lift: float = 0.3, levels: int = 0, smallest: int = 1
    ) -> tuple[Labels, Columns]:
        """Classes of unequal sizes, so that no other way of averaging gives the same."""
        sizes = rng.sample(range(smallest, smallest + classes + 4), classes)
        y = [k for k, size in enumerate(sizes) for _ in range(size)]
        rng.shuffle(y)
        raw = [[rng.uniform(0.5, 1.5) + lift * (k == c) for k in range(classes)] for c in y]
        if levels:  # As a few neighbours would vote.
            votes = [rng.choices(range(classes), row, k=levels) for row in raw]
            raw = [[row.count(k) for k in range(classes)] for row in votes]
        return y, [[round(value / sum(row), 9) for value in row] for row in raw]

    y, prob = case(3)
    constant_column = [[0.4, p / 2, 0.6 - p / 2] for p, *_others in prob]
    steps = [GAP * place for place in rng.sample(range(len(y)), len(y))]
    crowded = [[0.2 + step, 0.3 + step, 0.5 - 2 * step] for step in steps]
    return {
        "ordinary": [*(case(classes) for classes in (3, 4, 4, 5)), case(3, smallest=130)],
        "ties": [
            *(case(classes, 1, levels) for classes in (3, 4) for levels in (2, 4)),
            (y, constant_column),
        ],
        "edges": [case(2), case(12), case(3, -0.3), case(4, -0.3), case(4, 0), (y, crowded)],
    }


# The classes here are not the sick and the healthy.
TIES_LOST = Mistake(
    common.TIES_LOST.name,
    N_("A positive and a negative with the same score count 0. What does a tie count?"),
)
TIES_WON = Mistake(
    common.TIES_WON.name,
    N_("A positive and a negative with the same score count 1. What does a tie count?"),
)

MACRO_AUC = Exercise(
    macro_auc,
    Cases(
        {
            "ordinary": [
                (
                    [0, 1, 2, 0],
                    [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.5, 0.3, 0.2], [0.2, 0.4, 0.4]],
                ),
                (
                    [2, 0, 1, 2, 2, 1],
                    [
                        [0.1, 0.2, 0.7],
                        [0.4, 0.5, 0.1],
                        [0.3, 0.4, 0.3],
                        [0.5, 0.1, 0.4],
                        [0.2, 0.6, 0.2],
                        [0.05, 0.3, 0.65],
                    ],
                ),
            ],
            "ties": [
                ([0, 1, 2], [[0.6, 0.2, 0.2], [0.2, 0.6, 0.2], [0.1, 0.7, 0.2]]),
                ([1, 0, 2, 1], [[0.4, 0.6, 0], [0.4, 0.2, 0.4], [0.2, 0.4, 0.4], [0, 0.2, 0.8]]),
            ],
            "edges": [
                ([0, 1, 2], [[0.1, 0.2, 0.7], [0.3, 0.6, 0.1], [0.2, 0.3, 0.5]]),
                ([0, 1, 1, 0], [[0.8, 0.2], [0.6, 0.4], [0.1, 0.9], [0.3, 0.7]]),
                (
                    [3, 0, 1, 2],
                    [
                        [0.1, 0.4, 0.3, 0.2],
                        [0.4, 0.1, 0.2, 0.3],
                        [0.2, 0.3, 0.1, 0.4],
                        [0.3, 0.2, 0.4, 0.1],
                    ],
                ),
            ],
        },
        _classes,
    ),
    [
        Mistake(
            N_("the micro average"),
            N_("You join all the columns into one ranking. How many AUCs should be averaged?"),
        )(_micro),
        Mistake(
            N_("classes weighted by size"),
            N_("A large class has more weight in your mean. What weight should each have?"),
        )(lambda y, prob: fmean(_each_class(y, prob)[label] for label in y)),
        Mistake(
            N_("one against one"),
            N_("You compare the classes two at a time. Which cases are a class's negatives?"),
        )(_one_against_one),
        Mistake(
            N_("a class left out"),
            N_("Not every class is in your mean. Does each column of `prob` give one AUC?"),
            frozen=True,
        )(
            lambda y, prob: fmean(_each_class(y, prob)[1:]),
            lambda y, prob: fmean(_each_class(y, prob)[:-1]),
            _skipping(small=True, constant=False),
            _skipping(small=False, constant=True),
            lambda y, prob: _each_class(y, prob)[0],
            lambda y, prob: _each_class(y, prob)[-1],
            lambda y, prob: fmean(_each_class(y, prob)[:3]) if len(prob[0]) > 2 else CRASH,
        ),
        Mistake(
            N_("one column for every class"),
            N_("You use the same column for every class. Which column has class k's scores?"),
        )(
            lambda y, prob: macro_auc(y, [[row[0]] * len(row) for row in prob]),
            lambda y, prob: macro_auc(y, [[row[1]] * len(row) for row in prob]),
        ),
        Mistake(
            N_("the AUCs not averaged"),
            N_("You have each class's AUC. Which single number should be made from them?"),
        )(_each_class, then(_each_class, sum)),
        Mistake(
            common.HARD_LABELS.name,
            N_("You first pick a class for each case, which loses the order. Is that needed here?"),
        )(_of_winners, _macro(lambda y, score: naive.auc(y, [float(s >= 0.5) for s in score]))),
        TIES_LOST(_macro(lambda y, score: naive.auc(y, score, tie=0))),
        TIES_WON(_macro(lambda y, score: naive.auc(y, score, tie=1))),
        common.FOLDED(_macro(lambda y, score: 0.5 + abs(naive.auc(y, score) - 0.5))),
        common.BACKWARDS(then(macro_auc, lambda auc: 1 - auc)),
        common.NO_BRACKETS(_macro(lambda y, score: naive.auc(y, score) * y.count(0) ** 2)),
        Mistake(
            N_("dividing by the number of cases"),
            N_("You divide the sum of the AUCs by `len(y)`. How many AUCs are there?"),
        )(lambda y, prob: sum(_each_class(y, prob)) / len(y)),
        common.OVERWRITING(lambda y, prob: _each_class(y, prob)[-1] / len(prob[0])),
        *common.presentation(macro_auc),
    ],
    [
        N_("For class k, the positives are the cases with `y == k`, and the score is column k."),
        N_(
            "Find each class's AUC as in stage 2: pairs in the right order, plus half the ties, "
            "over all pairs. Then take the plain mean."
        ),
    ],
    misreadings=[TIES_LOST(_breaking_ties(-1)), TIES_WON(_breaking_ties(1))],
)


def _rates(c: Tally) -> tuple[float, float, float]:
    return c.fn / (c.tp + c.fn), c.fpr, c.precision if c.tp + c.fp else math.nan


def _per_group(
    rates: Callable[[Tally, Tally], tuple[float, ...]],
    order: Callable[[Labels], Labels] = lambda group: sorted(set(group)),
) -> Implementation:
    """`rates` takes the counts of one group, and those of everybody."""

    def table(y: Labels, score: Scores, group: Labels, t: float) -> list[tuple[float, ...]]:
        members = [[i for i, g in enumerate(group) if g == k] for k in order(group)]
        counts = [at([y[i] for i in rows], [score[i] for i in rows], t) for rows in members]
        return list(zip(*(rates(c, at(y, score, t)) for c in counts), strict=True))

    return table


def _own(c: Tally, everybody: Tally) -> tuple[float, float, float]:
    return _rates(c)


def group_rates(y: Labels, score: Scores, group: Labels, t: float) -> list[tuple[float, ...]]:
    return _per_group(_own)(y, score, group, t)


def _replacing(place: int, rate: Callable[[Tally], float]) -> Implementation:
    return _per_group(lambda c, _all: (*_rates(c)[:place], rate(c), *_rates(c)[place + 1 :]))


def _grouped(rng: Random) -> ByAspect:
    def case(
        groups: int, draw: Callable[[Random], tuple[Labels, Scores]] = sample
    ) -> tuple[Labels, Scores, Labels]:
        rows = [(*row, g) for g in range(groups) for row in zip(*draw(rng), strict=True)]
        rng.shuffle(rows)
        y, score, group = map(list, zip(*rows, strict=True))
        return y, score, group

    def between() -> float:
        return rng.randrange(3000, 7000) / 10_000 + 0.00005

    def on_a_score(y: Labels, score: Scores, group: Labels) -> tuple:
        """Every group has a sick and a healthy patient exactly at the threshold."""
        t, groups = rng.choice(score), sorted(set(group))
        return y + [0, 1] * len(groups), score + [t, t] * len(groups), group + sorted(groups * 2), t

    def in_a_group(y: Labels, score: Scores, t: float) -> tuple:
        """These patients as group 0, beside a group whose rates are all a half."""
        return [*y, 1, 1, 0, 0], [*score, *[t + 0.25, t - 0.25] * 2], [0] * len(y) + [1] * 4, t

    y, score, group = case(2)
    one_group_low = [s - g for s, g in zip(score, group, strict=True)]
    return {
        "ordinary": [*((*case(2), between()) for _ in range(4)), in_a_group(*many(rng), 0.03005)],
        "ties": [on_a_score(*case(2, draw)) for draw in (sample, tied, many_tied)],
        "edges": [
            (*case(1), between()),
            (*case(3), between()),
            (*case(5), between()),
            (y, one_group_low, group, between()),
            (y, [100 * s for s in score], group, 100 * between()),
            (y, [s - 0.50005 for s in score], group, 0.0),
            *((y, s, [0] * len(y), t) for y, s, t in THRESHOLDED.hidden(rng)["edges"]),
        ],
    }


GROUP_RATES = Exercise(
    group_rates,
    Cases(
        {
            "ordinary": [
                ([1, 0, 0, 1, 1, 0], [0.9, 0.7, 0.2, 0.8, 0.3, 0.1], [0, 0, 0, 1, 1, 1], 0.6),
                (
                    [1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0],
                    [0.9, 0.45, 0.2, 0.1, 0.35, 0.8, 0.7, 0.15, 0.6, 0.25, 0.55],
                    [1, 0, 1, 0, 1, 1, 0, 1, 0, 1, 0],
                    0.3,
                ),
            ],
            "ties": [([1, 0, 1, 0, 0], [0.5, 0.2, 0.9, 0.5, 0.1], [0, 0, 1, 1, 1], 0.5)],
            "edges": [
                ([1, 0, 1, 0], [0.9, 0.2, 0.4, 0.1], [0, 0, 1, 1], 0.6),
                ([1, 0, 1, 0], [0.9, 0.2, 0.4, 0.7], [0, 0, 1, 1], 0.6),
                ([1, 0, 1], [70.0, 55.0, 20.0], [0, 0, 0], 50.0),
                (
                    [1, 0, 1, 0, 1, 0, 1],
                    [2.0, -1.0, 0.3, 1.0, -2.0, -3.0, 4.0],
                    [0, 0, 1, 1, 2, 2, 2],
                    0.0,
                ),
            ],
        },
        _grouped,
    ),
    [
        Mistake(
            N_("recall for the miss rate"),
            N_("You count the sick who are flagged. Which of them does a miss rate count?"),
        )(_replacing(0, lambda c: c.tpr)),
        Mistake(
            N_("misses among the cleared"),
            N_("You divide the misses by everyone who is not flagged. Who can be missed?"),
        )(_replacing(0, lambda c: c.fn / (c.fn + c.tn))),
        common.SPECIFICITY(_replacing(1, lambda c: 1 - c.fpr)),
        Mistake(
            N_("false alarms among the flagged"),
            N_("You divide the false alarms by all who are flagged. What is FPR's denominator?"),
        )(_replacing(1, lambda c: c.fp / (c.fp + c.tp))),
        Mistake(
            N_("recall for precision"),
            N_("Your third rate is a share of the sick. What is precision's denominator?"),
        )(_replacing(2, lambda c: c.tpr)),
        Mistake(
            N_("the groups pooled"),
            N_("Every group gets the rates of all the patients. Where do you select its own?"),
        )(_per_group(lambda c, everybody: _rates(everybody))),
        Mistake(
            N_("a denominator from all groups"),
            N_("You count errors in one group, but divide by all groups. Which should it be?"),
        )(
            _per_group(lambda c, e: (c.fn / (e.tp + e.fn), c.fp / (e.fp + e.tn), _rates(c)[2])),
            _per_group(
                lambda c, e: (c.fn / (e.tp + e.fn), c.fp / (e.fp + e.tn), c.tp / (e.tp + e.fp))
            ),
        ),
        common.OVER_EVERYONE(_per_group(lambda c, _all: (c.fn / c.n, c.fp / c.n, _rates(c)[2]))),
        Mistake(
            N_("a fixed number of groups"),
            N_("You always make two groups. How can `group` tell you how many there are?"),
            frozen=True,
        )(_per_group(_own, order=lambda group: [0, 1])),
        Mistake(
            N_("groups in order of arrival"),
            N_("The rates are right, but not in the order of the groups' numbers. Which is first?"),
        )(_per_group(_own, order=lambda group: list(dict.fromkeys(group)))),
        Mistake(
            N_("one list per group"),
            N_("You return the three rates of each group together. Which three lists are wanted?"),
        )(then(group_rates, lambda table: list(zip(*table, strict=True)))),
        Mistake(
            N_("rates in another order"),
            N_("All three lists are there. In which order does the exercise ask for them?"),
        )(
            then(group_rates, lambda table: [table[1], table[0], table[2]]),
            then(group_rates, lambda table: [table[2], table[0], table[1]]),
        ),
        common.NAN_WITHOUT_TRUE_ALARMS(_replacing(2, lambda c: c.precision if c.tp else math.nan)),
        Mistake(
            N_("no NaN for a group with nobody flagged"),
            N_("In one group nobody is flagged. What should its precision be?"),
        )(
            _replacing(2, lambda c: c.precision if c.tp + c.fp else 0),
            _replacing(2, lambda c: c.precision if c.tp + c.fp else 1),
            then(group_rates, lambda table: CRASH if math.isnan(sum(table[2])) else table),
        ),
        common.CLASSES_SWAPPED(common.relabelling(group_rates)),
        *common.presentation(group_rates),
    ],
    [
        N_("For group g, keep the patients with `group == g`: both their labels and their scores."),
        N_(
            "Within a group: the share of its sick who are not flagged, the share of its healthy "
            "who are flagged, and the share of its flagged who are sick."
        ),
    ],
    Form(
        (3, None),
        N_(
            "The function should return three lists or arrays, each with one value per group: "
            "`miss_rate, fpr, precision`."
        ),
    ),
    misreadings=[
        common.STRICT(lambda y, score, group, t: (y, score, group, math.nextafter(t, math.inf))),
        common.FIXED_HALF(lambda y, score, group, t: (y, score, group, 0.5)),
    ],
)


def _benefit(formula: Callable[[Tally, float], float]) -> Implementation:
    return lambda y, prob, t: formula(at(y, prob, t), t / (1 - t))


def net_benefit(y: Labels, prob: Scores, t: float) -> float:
    tp, fp, _fn, _tn = at(y, prob, t)
    return (tp - fp * t / (1 - t)) / len(y)


def _cut_at_half(y: Labels, prob: Scores, t: float) -> tuple[Labels, Scores, float]:
    """`t` is still the price, so the probabilities move and it stays."""
    return y, [float(p >= 0.5) for p in prob], t


def _priced(price: Callable[[float], float]) -> Implementation:
    return lambda y, prob, t: measuring(lambda c: (c.tp - c.fp * price(t)) / c.n)(y, prob, t)


def _risks(rng: Random) -> ByAspect:
    def between(y: Labels, prob: Scores) -> tuple[Labels, Scores, float]:
        """The threshold is below some healthy patient, so that the cost of a false alarm shows."""
        healthy = sorted(p for label, p in zip(y, prob, strict=True) if not label)
        return y, prob, rng.choice(healthy) - 0.00005

    def on_a_score(y: Labels, prob: Scores) -> tuple[Labels, Scores, float]:
        t = rng.choice([p for p in prob if p != 0.5] or [0.25])
        return [*y, 1, 0], [*prob, t, t], t

    y, prob = sample(rng)
    return {
        "ordinary": [*(between(*sample(rng)) for _ in range(5)), (*many(rng), 0.03005)],
        "ties": [on_a_score(*draw(rng)) for draw in (sample, sample, tied, many_tied)],
        "edges": [
            (y, [p / 2 for p in prob], rng.uniform(0.6, 0.9)),
            (y, [1.0] * len(y), rng.uniform(0.8, 0.95)),
            ([0, *y, 1], [1.0, *prob, 0.0], rng.uniform(0.001, 0.01)),
            ([0, 0, *y], [1.0, 1.0, *prob], rng.uniform(0.97, 0.99)),
            ([1, 0, *y], [0.40005 - GAP, 0.40005 - GAP, *prob], 0.40005),
            (*sample(rng, shift=-1), 0.90005),
            between(*sample(rng, 1, 14)),
            between(*sample(rng, 9, 1)),
        ],
    }


_WRONG_COSTS = [
    Mistake(
        N_("the odds upside down"),
        N_("Your false alarms cost much at a low threshold. Should they cost much, or little?"),
    )(_priced(lambda t: (1 - t) / t)),
    Mistake(
        N_("the threshold for its odds"),
        N_("Your false alarm costs `t`, or `1 - t`. What are the odds of `t`?"),
    )(_priced(lambda t: t), _priced(lambda t: 1 - t)),
    Mistake(
        N_("false alarms not priced"),
        N_("Your cost of a false alarm does not depend on `t`. How should it?"),
    )(_priced(lambda t: 1), _priced(lambda t: 0)),
]
_NOT_PER_PATIENT = Mistake(
    N_("not per patient"),
    N_("This is the benefit of all the patients together. What is it per patient?"),
)

NET_BENEFIT = Exercise(
    net_benefit,
    Cases(
        {
            "ordinary": [
                ([1, 1, 0, 0, 0], [0.9, 0.3, 0.4, 0.1, 0.05], 0.2),
                ([0, 1, 0, 1, 0, 0, 1], [0.45, 0.8, 0.1, 0.2, 0.7, 0.25, 0.6], 0.3),
                ([1, 0, 1, 0, 1, 1], [0.9, 0.7, 0.55, 0.2, 0.8, 0.65], 0.6),
            ],
            "ties": [
                ([1, 1, 0], [0.9, 0.2, 0.1], 0.2),
                ([0, 1, 0, 1], [0.4, 0.8, 0.1, 0.6], 0.4),
            ],
            "edges": [
                ([1, 0, 0], [0.6, 0.4, 0.1], 0.7),
                ([1, 0, 0, 0], [1.0, 1.0, 1.0, 0.0], 0.75),
            ],
        },
        _risks,
    ),
    [
        *_WRONG_COSTS,
        Mistake(
            N_("the harm added"),
            N_("False alarms raise your result. Are they a benefit, or a harm?"),
        )(_benefit(lambda c, odds: (c.tp + c.fp * odds) / c.n)),
        Mistake(
            N_("the price on both counts"),
            N_("You multiply the true positives by the cost too. Which count has a cost?"),
        )(_benefit(lambda c, odds: (c.tp - c.fp) * odds / c.n)),
        Mistake(
            N_("TPR and FPR in net benefit"),
            N_("You divide each count by its own class. What should both be divided by?"),
        )(_benefit(lambda c, odds: c.tpr - c.fpr * odds)),
        _NOT_PER_PATIENT(_benefit(lambda c, odds: c.tp - c.fp * odds)),
        Mistake(
            N_("misses for false alarms"),
            N_("You subtract the misses. Which error can flagging a patient cause?"),
        )(_benefit(lambda c, odds: (c.tp - c.fn * odds) / c.n)),
        Mistake(
            N_("a loss hidden"),
            N_("You never go below 0. Can a model do more harm than flagging nobody?"),
        )(then(net_benefit, lambda benefit: max(benefit, 0)), then(net_benefit, abs)),
        common.NO_BRACKETS(
            _benefit(lambda c, o: c.tp - c.fp * o / c.n),
            lambda y, prob, t: measuring(lambda c: (c.tp - c.fp * t - t) / c.n)(y, prob, t),
            lambda y, prob, t: measuring(lambda c: (c.tp - c.fp * t) / c.n - t)(y, prob, t),
        ),
        common.CLASSES_SWAPPED(common.relabelling(net_benefit)),
        *common.presentation(net_benefit),
    ],
    [
        N_("Count TP and FP among the patients with `prob >= t`, as in stage 1."),
        N_(
            "Each false alarm cancels `t / (1 - t)` of a true positive. Divide by all the patients."
        ),
    ],
    misreadings=[
        common.STRICT(lambda y, prob, t: (y, prob, math.nextafter(t, math.inf))),
        common.FIXED_HALF(_cut_at_half),
    ],
    combinations=[
        Steps(_WRONG_COSTS, [_NOT_PER_PATIENT(lambda benefit, y, prob, t: benefit * len(y))])
    ],
)
