"""The project, where scikit-learn is allowed. A leak is caught by the results that it changes.

The model in the first exercise is three nearest neighbours, whose scores are counts. No two
neighbours are equally near, so no result depends on a version of scikit-learn or on a processor.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from rocedu.checking.arguments import fitted
from rocedu.checking.patterns import CRASH, Pattern
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common
from rocteach.exercises.choosing import THRESHOLD, like
from rocteach.exercises.model import (
    WITH_SKLEARN,
    ByAspect,
    Cases,
    Exercise,
    Implementation,
    Mistake,
)
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.steps import Steps, unchanged

Model = dict[str, Any]
Features = list[list[float]]

_NEIGHBOURS = fitted("KNeighborsClassifier", [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]], [0, 0, 1])


@dataclass(frozen=True)
class _Method:
    """One way to cross-validate. The defaults are the right way."""

    training: str = "other folds"  # or "all rows", or "all positives" with the other folds
    scaling: str = "training"  # or "all rows", "each part", "training only" or "none"
    copies: int | None = None  # in place of the number that was asked for
    extra_copies: int = 0
    originals_held_out: bool = False  # so that only the copies of those positives leak

    def distances(
        self, X: Features, y: Labels, fold: Labels
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each fold: its rows, the training rows, and the distances from those to these."""
        table, labels, folds = np.array(X), np.array(y), np.array(fold)
        for k in sorted(set(fold)):
            trains = {
                "other folds": folds != k,
                "all rows": folds >= 0,
                "all positives": (folds != k) | (labels == 1),
            }[self.training]
            train, held_out = table[trains], table[folds == k]
            train, held_out = {
                "training": (_scaled(train, train), _scaled(held_out, train)),
                "all rows": (_scaled(train, table), _scaled(held_out, table)),
                "each part": (_scaled(train, train), _scaled(held_out, held_out)),
                "training only": (_scaled(train, train), held_out),
                "none": (train, held_out),
            }[self.scaling]
            apart = np.linalg.norm(held_out[:, None] - train[None], axis=2)
            yield np.flatnonzero(folds == k), np.flatnonzero(trains), apart

    def scores(self, model: Model, X: Features, y: Labels, fold: Labels, copies: int) -> Scores:
        """The share of positives among each row's three nearest training rows."""
        copies = (self.copies or copies) + self.extra_copies
        if self.originals_held_out and copies == 1:
            return _Method(scaling=self.scaling).scores(model, X, y, fold, copies)
        score = [0.0] * len(y)
        for held_out, train, distances in self.distances(X, y, fold):
            for row, apart in zip(held_out, distances, strict=True):
                nearest = []
                for i in train[np.argsort(apart, kind="stable")[:3]]:
                    nearest += [y[i]] * (copies if y[i] else 1)
                    if self.originals_held_out and fold[i] == fold[row]:
                        nearest.pop()
                score[row] = sum(nearest[:3]) / 3
        return score


def _scaled(rows: np.ndarray, fitted_to: np.ndarray) -> np.ndarray:
    """As `MinMaxScaler` does it. Copies change no minimum, so they may be made before or after."""
    width = np.ptp(fitted_to, axis=0)
    return np.asarray((rows - fitted_to.min(axis=0)) / np.where(width > 0, width, 1))


def out_of_fold_scores(
    model: Model, X: Features, labels: Labels, fold: Labels, copies: int
) -> Scores:
    return _Method().scores(model, X, labels, fold, copies)


_LEAKS = (
    _Method(training="all rows"),
    _Method(training="all positives"),
    _Method(scaling="all rows"),
    _Method(scaling="each part"),
)


def _table(rng: Random, sizes: list[int], copies: int, digits: int = 5) -> tuple[Any, ...]:
    """A case with folds of these sizes, on which each of the leaks changes some score."""
    while True:
        fold = [k for k, size in enumerate(sizes) for _ in range(size)]
        rng.shuffle(fold)
        y = [int(rng.random() < 0.35) for _ in fold]
        X = [
            [round(rng.uniform(1, 9), digits), round(10 * math.exp(rng.uniform(0, 3)), digits)]
            for _ in fold
        ]
        rng.choice(X)[0] += 20  # An outlier, so that it matters which rows the scaler has seen.
        case = (_NEIGHBOURS, [[round(x, digits) for x in row] for row in X], y, fold, copies)
        if _has_one_answer(*case[1:4]):
            right = out_of_fold_scores(*case)
            if all(leak.scores(*case) != right for leak in _LEAKS):
                return case


def _has_one_answer(X: Features, y: Labels, fold: Labels) -> bool:
    """Whether each training set has both classes, and rounding cannot change who is nearest."""
    return all(
        {y[i] for i in train} == {0, 1} and np.diff(np.sort(distances)[:, :4]).min() > 1e-7
        for _held_out, train, distances in _Method().distances(X, y, fold)
    )


def _tables(rng: Random) -> ByAspect:
    return {
        "ordinary": [_table(rng, [14, 10, 12], 2), _table(rng, [160, 140], 3)],
        "edges": [_table(rng, [15, 15], 1), _table(rng, [1, 12, 11], 2)],
    }


def _small_tables(rng: Random) -> ByAspect:
    return {
        "ordinary": [
            _table(rng, [4, 4], 2, digits=0),
            _table(rng, [3, 3, 3], 2, digits=0),
            _table(rng, [2, 2, 2, 2, 2], 3, digits=0),
        ],
        "edges": [_table(rng, [5, 5], 1, digits=0), _table(rng, [1, 4, 4], 2, digits=0)],
    }


def _with(**changes: Any) -> Implementation:
    return lambda method, *args: replace(method, **changes)


def _in_order_of_folds(model: Model, X: Features, y: Labels, fold: Labels, copies: int) -> Scores:
    score = out_of_fold_scores(model, X, y, fold, copies)
    return [score[row] for row in sorted(range(len(y)), key=fold.__getitem__)]


_METHODS = Steps(
    [lambda *args: _Method()],
    [
        unchanged,
        Mistake(
            N_("model fitted to all rows"),
            N_("The model has seen the rows that it scores. Which rows may `fit` get?"),
        )(_with(training="all rows")),
        Mistake(
            N_("oversampling before the split"),
            N_("Held-out positives are among the training rows. Which positives may you copy?"),
        )(
            _with(training="all positives"),
            _with(training="all positives", originals_held_out=True),
        ),
    ],
    [
        unchanged,
        Mistake(
            N_("scaler fitted to all rows"),
            N_("The scaler has seen the held-out rows, which is leakage. Where do you fit it?"),
        )(_with(scaling="all rows")),
        Mistake(
            N_("scaler fitted to the held-out rows"),
            N_("The held-out rows get a scale of their own. Do they need `fit`, or `transform`?"),
        )(_with(scaling="each part")),
        Mistake(
            N_("held-out rows not scaled"),
            N_("The model was fitted to scaled rows. Are the rows that it scores scaled too?"),
        )(_with(scaling="training only")),
        Mistake(
            N_("no scaling"),
            N_("The model gets the columns as they came. Do you use what the scaler returns?"),
        )(_with(scaling="none")),
    ],
    [
        unchanged,
        Mistake(
            N_("no oversampling"),
            N_("Each positive is in the training rows only once. Where do you use `copies`?"),
        )(_with(copies=1)),
        Mistake(
            N_("one copy too many"),
            N_("`copies` includes the original row. How many more do you need to add?"),
        )(_with(extra_copies=1)),
        Mistake(
            N_("a fixed number of copies"),
            N_("The number of copies is always the same. Where do you use `copies`?"),
            frozen=True,
        )(_with(copies=8)),
    ],
    [lambda method, *args: tuple(method.scores(*args))],
)

OUT_OF_FOLD_SCORES = Exercise(
    out_of_fold_scores,
    Cases(_small_tables(Random(1)), _tables),
    [
        Mistake(
            N_("scores in the order of the folds"),
            N_("The scores are right, but grouped by fold. Which row does each belong to?"),
        )(_in_order_of_folds),
        Mistake(
            N_("a fixed number of folds"),
            N_("It works only with five folds. Can you get the folds from `fold`?"),
            frozen=True,
        )(lambda *args: out_of_fold_scores(*args) if max(args[3]) == 4 else CRASH),
        Mistake(
            N_("predict for scores"),
            N_("These are decisions, 0 or 1. Which method gives probabilities?"),
        )(common.on_each(out_of_fold_scores, lambda p: float(p > 0.5))),
        Mistake(N_("column 0"), N_("These are the probabilities of class 0. Which do you need?"))(
            common.on_each(out_of_fold_scores, lambda p: 1 - p)
        ),
    ],
    [
        N_("Start with an array of zeros. Loop over `np.unique(fold)`, and fill in each fold."),
        N_(
            "`np.flatnonzero(fold != k)` gives the numbers of the training rows. "
            "`np.repeat(rows, times)` repeats each one, and `times` can be an array."
        ),
        N_("`make_pipeline(MinMaxScaler(), model)` fits both steps to the rows that you give it."),
    ],
    Form((None,), N_("The function should return one score for each row of `X`.")),
    WITH_SKLEARN,
    combinations=[_METHODS],
)


def _odds(p: float) -> float:
    return p / (1 - p)


def _times_odds(prob: Scores, factor: float) -> Scores:
    return [1 if p == 1 else factor * _odds(p) / (1 + factor * _odds(p)) for p in prob]


def corrected_probabilities(prob: Scores, old_prevalence: float, new_prevalence: float) -> Scores:
    return _times_odds(prob, _odds(new_prevalence) / _odds(old_prevalence))


def _shifts(rng: Random) -> ByAspect:
    def some(n: int) -> Scores:
        return [round(rng.uniform(0.01, 0.99), 4) for _ in range(n)]

    def rare() -> float:
        return round(rng.uniform(0.05, 0.25), 3)

    def frequent() -> float:
        return round(rng.uniform(0.3, 0.45), 3)

    return {
        "ordinary": [
            (some(8), frequent(), rare()),
            (some(5) * 2, rare(), frequent()),
            (some(300), frequent(), rare()),
        ],
        "edges": [
            ([*some(3), 1.0, 0.0], frequent(), rare()),
            ([0.0, *some(3), 1.0], rare(), frequent()),
        ],
    }


def _each(wrong: Callable[[float, float, float], float]) -> Implementation:
    return lambda prob, old, new: tuple(wrong(p, old, new) for p in prob)


def _by_factor(factor: Callable[[float, float], float]) -> Implementation:
    return lambda prob, old, new: tuple(_times_odds(prob, factor(old, new)))


def _lost_at_one(result: Scores, prob: Scores, old: float, new: float) -> tuple[float, ...]:
    return tuple(math.nan if p == 1 else q for p, q in zip(prob, result, strict=True))


_CORRECTIONS = Steps(
    [
        _by_factor(lambda old, new: _odds(new) / _odds(old)),
        Mistake(
            N_("prevalences swapped"),
            N_("The correction goes the wrong way. If positives become rarer, should `p` rise?"),
        )(_by_factor(lambda old, new: _odds(old) / _odds(new))),
        Mistake(
            N_("the probability multiplied"),
            N_("You multiply the probability itself, so it can pass 1. What should you multiply?"),
        )(
            _each(lambda p, old, new: p * new / old),
            _each(lambda p, old, new: min(p * new / old, 1)),
            _each(lambda p, old, new: p * _odds(new) / _odds(old)),
        ),
        Mistake(
            N_("prevalences in place of their odds"),
            N_("You use the ratio of the two prevalences. What are the odds of each?"),
        )(_by_factor(lambda old, new: new / old)),
        Mistake(
            N_("odds returned"),
            N_("These are the corrected odds. How do you turn odds into a probability?"),
        )(_each(lambda p, old, new: math.inf if p == 1 else _odds(p) * _odds(new) / _odds(old))),
        Mistake(
            N_("old prevalence ignored"),
            N_("This is right only if the old prevalence is 0.5. Where do you use it?"),
        )(_by_factor(lambda old, new: _odds(new))),
    ],
    [
        unchanged,
        Mistake(
            N_("division by zero at 1"),
            N_("A probability of 1 has infinite odds. Can you avoid dividing by `1 - prob`?"),
        )(_lost_at_one),
    ],
)

CORRECTED_PROBABILITIES = Exercise(
    corrected_probabilities,
    Cases(
        {
            "ordinary": [
                ([0.8, 0.5], 0.5, 0.2),
                ([0.5, 0.2, 0.75], 0.4, 0.1),
                ([0.1, 0.6, 0.1], 0.2, 0.6),
            ],
            "edges": [([0.0, 0.5, 1.0], 0.8, 0.1), ([1.0, 0.2, 0.0], 0.1, 0.8)],
        },
        _shifts,
    ),
    [],
    [
        N_("First find the one factor that multiplies all the odds. It needs no `prob`."),
        N_(
            "Write the new odds as a fraction, `a / b`. The new probability is then `a / (a + b)`, "
            "which also works when `b` is 0."
        ),
    ],
    Form((None,), N_("The function should return one probability for each value of `prob`.")),
    WITH_SKLEARN,
    combinations=[_CORRECTIONS],
)


def _share(score: Scores, t: float) -> float:
    return sum(s >= t for s in score) / len(score)


def _lowest_within(score: Scores, budget: float) -> float:
    return min((t for t in score if _share(score, t) <= budget), default=math.inf)


def threshold_for_budget(score: Scores, budget: float) -> Pattern:
    return like(score, [_lowest_within(score, budget)])


def _distinct(rng: Random, n: int, low: float = 0, high: float = 1) -> Scores:
    return [round(low + (high - low) * i / 10_000, 6) for i in rng.sample(range(1, 10_000), n)]


def _budget(rng: Random, n: int) -> float:
    """A share of `n` cases that is far from a whole number, so that rounding decides nothing."""
    return round((rng.randint(n // 6, n // 3) + rng.choice([0.3, 0.7])) / n, 5)


def _budgets(rng: Random) -> ByAspect:
    def case(score: Scores) -> tuple[Scores, float]:
        return score, _budget(rng, len(score))

    def tied_across(budget: float) -> tuple[Scores, float]:
        """Eight scores, each three times. The budget ends inside a tie, or just after one."""
        score = _distinct(rng, 8) * 3
        rng.shuffle(score)
        return score, budget

    return {
        "ordinary": [case(_distinct(rng, n)) for n in (13, 20, 37, 300)],
        "ties": [tied_across(0.3), tied_across(0.35), tied_across(0.25), (_distinct(rng, 16), 0.5)],
        "edges": [
            case(_distinct(rng, 15, -9, -1)),
            case(_distinct(rng, 15, 2, 90)),
            case([0.5 + i * 1e-9 for i in rng.sample(range(30), 12)]),
            (_distinct(rng, 9), 1.0),
            (_distinct(rng, 9), 0.05),
        ],
    }


def _choosing(choose: Callable[[Scores, float], float]) -> Implementation:
    return lambda score, budget: like(score, [choose(score, budget)])


def _at_place(rounding: Callable[[float], int]) -> Implementation:
    """The score of the last case that the budget pays for, whatever is tied with it."""

    def choose(score: Scores, budget: float) -> float:
        return [math.inf, *sorted(score, reverse=True)][rounding(budget * len(score))]

    return _choosing(choose)


def _counting_above(score: Scores, budget: float) -> float:
    return min(t for t in score if sum(s > t for s in score) <= budget * len(score))


THRESHOLD_FOR_BUDGET = Exercise(
    threshold_for_budget,
    Cases(
        {
            "ordinary": [
                ([0.3, 0.9, 0.1, 0.7, 0.4], 0.5),
                ([0.2, 0.35, 0.05, 0.15, 0.3, 0.1], 0.3),
                ([0.6, 0.95, 0.8, 0.5, 0.9, 0.7, 0.85], 0.6),
            ],
            "ties": [
                ([0.9, 0.7, 0.7, 0.2], 0.5),
                ([0.4, 0.8, 0.1, 0.6], 0.5),
                ([0.3, 0.6, 0.3, 0.6, 0.1, 0.6], 0.6),
                ([0.8, 0.2, 0.8, 0.8], 0.5),
            ],
            "edges": [
                ([-2.0, -0.5, -3.0, -1.0], 0.6),
                ([12.0, 40.0, 7.0, 25.0], 0.3),
                ([0.500000001, 0.5, 0.500000002, 0.1], 0.6),
                ([0.4, 0.2, 0.9], 1.0),
                ([0.4, 0.2, 0.9], 0.1),
                ([0.7, 0.3], 0.0),
            ],
        },
        _budgets,
    ),
    [
        Mistake(
            common.TIE_SPLIT.name,
            N_("Other clients have the same score as your threshold. How many does it flag?"),
        )(_at_place(math.floor)),
        Mistake(
            N_("the budget rounded up"),
            N_("The budget pays for part of one more call. Are you allowed to make that call?"),
        )(_at_place(math.ceil), _at_place(round)),
        Mistake(
            N_("'less than' for 'at most'"),
            N_("A threshold uses exactly the whole budget here. Is that allowed?"),
        )(_choosing(lambda score, budget: _lowest_within(score, budget - 1e-9))),
        Mistake(
            N_("one client too many"),
            N_("A score equal to the threshold is flagged too. Do you count that client?"),
        )(_choosing(_counting_above)),
        Mistake(
            N_("a quantile for the budget"),
            N_("A quantile can flag more than the budget allows. Can you count the flagged?"),
        )(_choosing(lambda score, budget: float(np.quantile(score, 1 - budget)))),
        Mistake(
            N_("the budget used as a score"),
            N_("The budget is a share of the clients. How many does your threshold flag?"),
        )(lambda score, budget: budget, lambda score, budget: 1 - budget),
        Mistake(
            N_("the budget not used up"),
            N_("A lower threshold also stays within the budget. Which flags the most?"),
        )(_choosing(lambda score, budget: max(*score, _lowest_within(score, budget)))),
        Mistake(
            N_("never flagging nobody"),
            N_("Here even the highest score flags too many. What should you return then?"),
        )(
            _choosing(lambda score, budget: min(max(score), _lowest_within(score, budget))),
            lambda score, budget: (
                CRASH if _share(score, max(score)) > budget else threshold_for_budget(score, budget)
            ),
        ),
    ],
    [
        N_("Try each distinct score as the threshold. `np.mean(score >= t)` is the share flagged."),
        N_("Keep the thresholds within the budget, and take the lowest. There may be none."),
    ],
    THRESHOLD,
    WITH_SKLEARN,
)


def _counts(y: Labels, score: Scores, t: float) -> tuple[int, int]:
    flagged = [label for label, s in zip(y, score, strict=True) if s >= t]
    return len(flagged), sum(flagged)


def results_at_budget(
    score_val: Scores, y_test: Labels, score_test: Scores, budget: float
) -> tuple[int, int]:
    return _counts(y_test, score_test, _lowest_within(score_val, budget))


def _chosen_on_test(val: Scores, y: Labels, test: Scores, budget: float) -> tuple[int, int]:
    return results_at_budget(test, y, test, budget)


def _chosen_on_both(val: Scores, y: Labels, test: Scores, budget: float) -> tuple[int, int]:
    return results_at_budget(val + test, y, test, budget)


def _two_sets(rng: Random, n: int, shift: float, tied: bool = False) -> tuple[Any, ...]:
    """A case on which a threshold that has seen the test scores gives other counts."""
    while True:
        val, budget = _distinct(rng, n), _budget(rng, n)
        t = _lowest_within(val, budget)
        # Any threshold above `below` and up to `t` is right, so no test score lies between them.
        below = max(s for s in val if s < t)
        drawn = _distinct(rng, n + 5, max(shift, 0), min(1 + shift, 1))
        test = [s for s in drawn if not below < s <= t] + [t, t] * tied
        rng.shuffle(test)
        case = (val, [int(rng.random() < s) for s in test], test, budget)
        flagged, found = right = results_at_budget(*case)
        if 0 < found < flagged and right not in (_chosen_on_test(*case), _chosen_on_both(*case)):
            return case


def _pairs_of_sets(rng: Random) -> ByAspect:
    return {
        "ordinary": [_two_sets(rng, 20, 0.3), _two_sets(rng, 30, -0.1), _two_sets(rng, 300, 0.2)],
        "ties": [_two_sets(rng, 20, 0.3, tied=True), _two_sets(rng, 25, -0.1, tied=True)],
    }


def _reporting(change: Callable[[int, int, Labels], Any]) -> Implementation:
    return lambda val, y, test, budget: change(*results_at_budget(val, y, test, budget), y)


RESULTS_AT_BUDGET = Exercise(
    results_at_budget,
    Cases(
        {
            "ordinary": [
                ([0.2, 0.6, 0.4, 0.1], [1, 0, 1, 0, 1], [0.9, 0.7, 0.8, 0.3, 0.65], 0.3),
                ([0.9, 0.5, 0.7, 0.8, 0.6], [0, 1, 1, 0, 0], [0.85, 0.4, 0.95, 0.1, 0.3], 0.7),
                ([0.3, 0.1, 0.5], [1, 0, 0, 1, 0, 1], [0.6, 0.7, 0.2, 0.9, 0.8, 0.1], 0.4),
            ],
            "ties": [
                ([0.2, 0.6, 0.4, 0.1], [1, 0, 1, 0], [0.6, 0.7, 0.9, 0.3], 0.3),
                ([0.5, 0.3, 0.1], [0, 1, 0, 0, 1], [0.3, 0.3, 0.8, 0.6, 0.05], 0.7),
            ],
        },
        _pairs_of_sets,
    ),
    [
        Mistake(
            N_("threshold chosen on the test set"),
            N_("The test scores decide your threshold, which is leakage. Which scores should?"),
        )(_chosen_on_test),
        Mistake(
            N_("threshold chosen on both sets"),
            N_("The test scores help to choose your threshold. Can you choose it without them?"),
        )(_chosen_on_both),
        Mistake(
            common.STRICT.name,
            N_("A client scoring exactly the threshold was left out. Is that client flagged?"),
        )(
            lambda val, y, test, budget: _counts(
                y, test, math.nextafter(_lowest_within(val, budget), math.inf)
            )
        ),
        Mistake(
            N_("counts in another order"),
            N_("The two counts are right. Which of them should come first?"),
        )(_reporting(lambda flagged, found, y: (found, flagged))),
        Mistake(
            N_("all positives counted"),
            N_("You count every positive in the test set. Which of them were flagged?"),
        )(_reporting(lambda flagged, found, y: (flagged, sum(y)))),
        Mistake(N_("rates for counts"), N_("These are shares. How many clients are they?"))(
            _reporting(lambda flagged, found, y: (flagged / len(y), found / flagged)),
            _reporting(lambda flagged, found, y: (flagged / len(y), found / sum(y))),
            _reporting(lambda flagged, found, y: (flagged, found / flagged)),
        ),
    ],
    [
        N_("The threshold needs only two of the four arguments. Which two?"),
        N_("`score_test >= t` marks the flagged clients. Use it to select from `y_test` too."),
    ],
    Form((2,), N_("The function should return two counts: `flagged, found`.")),
    WITH_SKLEARN,
)
