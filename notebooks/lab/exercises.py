"""The mammography lab, where scikit-learn is allowed. No result depends on its version."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np

from rocedu.checking.arguments import build, fitted
from rocedu.checking.patterns import CRASH, Pattern
from rocedu.checking.specs import Form
from rocedu.i18n import N_
from rocteach.exercises import common, curves, sweeping
from rocteach.exercises.choosing import (
    BARRED,
    Search,
    best_by,
    grid,
    one_per_gap,
    winners,
    with_threshold,
)
from rocteach.exercises.model import (
    WITH_SKLEARN,
    ByAspect,
    Cases,
    Exercise,
    Implementation,
    Mistake,
    any_of,
)
from rocteach.exercises.naive import Tally, at, table, tie_orders, walk
from rocteach.exercises.patients import Labels, Scores
from rocteach.exercises.recall import (
    A_QUANTILE,
    FIXED_RECALL,
    MORE_THAN,
    NEAREST_RECALL,
    QUANTILES,
    first_with_recall,
)
from rocteach.exercises.steps import OneOf, Steps, unchanged
from rocteach.exercises.sweeping import dropping_rows
from rocteach.exercises.targets import RECALLS

Model = dict[str, Any]
Features = list[list[float]]


def _ranks(values: Sequence[float]) -> Pattern:
    rounded = [round(value, 12) for value in values]
    distinct = sorted(set(rounded))
    return Pattern("ranked as", [distinct.index(value) + 1 for value in rounded])


def _chances(model: Model, X: Features) -> list[float]:
    classifier, features = build([model, X])
    return classifier.predict_proba(features)[:, 1].tolist()


def positive_scores(model: Model, X: Features) -> Pattern:
    return _ranks(_chances(model, X))


def _ranking_by(change: Callable[[float], float]) -> Implementation:
    return lambda model, X: _ranks([change(p) for p in _chances(model, X)])


def _models(rng: Random) -> ByAspect:
    def rows(n: int, spread: float = 1.0) -> Features:
        return [[round(rng.gauss(0, spread), 8) for _ in range(3)] for _ in range(n)]

    def model(kind: str, rare: bool = False) -> Model:
        features = sorted(rows(30), key=lambda row: row[1] - row[2] + rng.gauss(0, 1))
        return fitted(kind, features, [int(i >= (27 if rare else 15)) for i in range(30)])

    logistic, rare = model("LogisticRegression"), model("LogisticRegression", rare=True)
    return {
        "ordinary": [(logistic, rows(12)), (rare, rows(20)), (logistic, rows(300))],
        "ties": [
            (model("KNeighborsClassifier"), rows(20)),
            (model("RandomForestClassifier"), rows(20)),
        ],
        "edges": [(rare, rows(12, spread=1e-4)), (logistic, rows(8) * 2), (logistic, rows(2))],
    }


_TRAINING = [[0.0, 1.0], [1.0, 0.0], [2.0, 1.0], [3.0, 0.0], [4.0, 1.0], [5.0, 0.0]]
_LOGISTIC = fitted("LogisticRegression", _TRAINING, [1, 1, 1, 0, 0, 0])
_NEIGHBOURS = fitted("KNeighborsClassifier", _TRAINING, [1, 1, 1, 0, 0, 0])

POSITIVE_SCORES = Exercise(
    positive_scores,
    Cases(
        {
            "ordinary": [
                (_LOGISTIC, [[1.0, 0.0], [5.0, 0.0], [0.0, 0.0], [3.5, 0.0]]),
                (_LOGISTIC, [[4.0, 1.0], [0.0, 1.0], [2.0, 1.0]]),
            ],
            "ties": [(_NEIGHBOURS, [[3.1, 0.5], [0.1, 0.5], [5.0, 0.5], [2.1, 0.5], [4.6, 0.5]])],
            "edges": [
                (_LOGISTIC, [[4.00002, 0.0], [4.0, 0.0], [4.00001, 0.0]]),
                (_LOGISTIC, [[2.0, 0.0], [1.0, 0.0]]),
            ],
        },
        _models,
    ),
    [
        Mistake(
            N_("predict for scores"),
            N_("These are decisions, 0 or 1, so the ranking is lost. Which method gives scores?"),
        )(lambda model, X: [p > 0.5 for p in _chances(model, X)]),
        Mistake(
            N_("column 0"), N_("The ranking is reversed. Which class does each column belong to?")
        )(_ranking_by(lambda p: -p)),
        Mistake(
            N_("both columns"), N_("You return two numbers per row. Which of them is the score?")
        )(lambda model, X: Pattern("shaped as", (len(X), 2))),
        Mistake(
            N_("a row for a column"),
            N_("These are one row's two numbers. How do you take a column?"),
        )(lambda model, X: Pattern("shaped as", (2,))),
        Mistake(
            N_("confidence for score"),
            N_("You take the larger probability. What score does a clear negative get then?"),
        )(_ranking_by(lambda p: max(p, 1 - p))),
        Mistake(
            N_("decision_function only"),
            N_("Not every model has `decision_function`. Which method gives probabilities?"),
        )(lambda model, X: CRASH if model is _NEIGHBOURS else positive_scores(model, X)),
        Mistake(
            N_("scores sorted"), N_("The scores are sorted. Which row does each belong to now?")
        )(
            lambda model, X: _ranks(sorted(_chances(model, X))),
            lambda model, X: _ranks(sorted(_chances(model, X), reverse=True)),
        ),
        common.MERGES_CLOSE(_ranking_by(lambda p: round(p, 2)), _ranking_by(lambda p: round(p, 4))),
    ],
    [
        N_("A fitted classifier can give a probability for each class, not only a decision."),
        N_("Look at the shape of those probabilities, and at `model.classes_`."),
    ],
    Form((None,), N_("The function should return one score for each row of `X`.")),
    WITH_SKLEARN,
)


def _reaching(rows: Sequence[Tally], target: float) -> list[Tally]:
    return [row for row in rows if row.tpr >= target]


def false_alarms_at_recall(y: Labels, score: Scores, min_recall: float) -> int:
    return min(row.fp for row in _reaching(table(y, score), min_recall))


def _at_first(measure: Callable[[Tally], float]) -> Implementation:
    return lambda y, score, target: measure(_reaching(table(y, score), target)[0])


def _from(rows: Callable[[Labels, Scores], Sequence[Tally]]) -> Implementation:
    return lambda y, score, target: _reaching(rows(y, score), target)[0].fp


def _at_best(gain: Callable[[Tally, float], float], origin: bool = False) -> Implementation:
    def false_alarms(y: Labels, score: Scores, target: float) -> Pattern:
        rows = [at(y, score, max(score) + 1)] * origin + list(table(y, score))
        return any_of([rows[i].fp for i in winners([gain(row, target) for row in rows])])

    return false_alarms


def _nearest(direction: int, origin: bool = False) -> Implementation:
    """Of the rows with the nearest recall, the first from the top or from the bottom."""
    return _at_best(
        lambda c, target: -abs(c.tpr - target) - direction * 1e-6 * (c.tp + c.fp), origin
    )


def _on_grid(steps: int) -> Implementation:
    points = grid(0, 1, steps)
    return _from(lambda y, score: [at(y, score, t) for t in one_per_gap(score, points)[::-1]])


def _corners_only(y: Labels, score: Scores) -> list[Tally]:
    rows = table(y, score)
    return [rows[i] for i in sweeping.corners_only(rows)]


def _never_flagging_everybody(y: Labels, score: Scores, target: float) -> object:
    enough = _reaching(table(y, score)[:-1], target)
    return enough[0].fp if enough else any_of([CRASH, Pattern("nothing"), math.inf])


def _counting_at(threshold: Implementation, strict: bool) -> Implementation:
    def false_alarms(y: Labels, score: Scores, target: float) -> int:
        t = threshold(y, score, target)
        return at(y, score, math.nextafter(t, math.inf) if strict else t).fp

    return false_alarms


def _interpolated(y: Labels, score: Scores, target: float) -> float:
    rows = table(y, score)
    return float(np.interp(target, [0, *(c.tpr for c in rows)], [0, *(c.fp for c in rows)]))


def _between_rows(y: Labels, score: Scores, target: float) -> float:
    """The FPR on the line from the last point that falls short to the first that does not."""
    rows = [at(y, score, math.inf), *table(y, score)]
    short, enough = next(pair for pair in pairwise(rows) if pair[1].tpr >= target)
    return float(np.interp(target, [short.tpr, enough.tpr], [short.fpr, enough.fpr]))


def _reporting(measure: Callable[[Tally], float]) -> Implementation:
    return lambda rows, *args: OneOf([measure(counts) for _t, counts in rows])


_DROPPED = Mistake(
    N_("thresholds dropped"),
    N_("A threshold was skipped. What does `roc_curve` leave out by default?"),
)
_RATES_FOR_COUNTS = Mistake(
    N_("rates for counts"), N_("This is a rate, not a count. How many false alarms are there?")
)
_ALL_ALARMS = Mistake(
    N_("all alarms counted"), N_("You count everyone who is flagged. Which alarms are false?")
)
_NOT_THE_FEWEST = Mistake(
    N_("not the fewest"),
    N_("Your threshold reaches the recall, but a higher one does too. Which flags fewer?"),
)
_FALSE_ALARM_STEPS = Steps(
    *sweeping.sweep(sweeping.TIE_SPLIT, grids=sweeping.USUAL_GRIDS, choosing=True),
    [unchanged, with_threshold(math.inf)],
    [unchanged, _DROPPED(lambda table, *args: table if table.gridded else dropping_rows(table))],
    [
        best_by(first_with_recall),
        MORE_THAN(best_by(lambda c, target: first_with_recall(c, target + 1e-9))),
        NEAREST_RECALL(
            best_by(lambda c, target: -abs(c.tpr - target) - 1e-6 * (c.tp + c.fp)),
            best_by(lambda c, target: -abs(c.tpr - target) + 1e-6 * (c.tp + c.fp)),
        ),
        _NOT_THE_FEWEST(best_by(lambda c, target: c.precision if c.tpr >= target else BARRED)),
    ],
    [
        _reporting(lambda c: c.fp),
        _RATES_FOR_COUNTS(_reporting(lambda c: c.fpr)),
        _ALL_ALARMS(_reporting(lambda c: c.tp + c.fp)),
    ],
)

FALSE_ALARMS_AT_RECALL = Exercise(
    false_alarms_at_recall,
    RECALLS,
    [
        MORE_THAN(_at_best(lambda c, target: -c.fp if c.tpr > target else BARRED)),
        NEAREST_RECALL(_nearest(1), _nearest(-1), _nearest(1, origin=True)),
        FIXED_RECALL(
            lambda y, score, target: false_alarms_at_recall(y, score, 0.9),
            lambda y, score, target: false_alarms_at_recall(y, score, 0.8),
        ),
        # With `>` for `>=`, the result is that of a tie split with its sick cases first.
        Mistake(
            common.TIE_SPLIT.name,
            N_("Some negatives score exactly the threshold. Do you count the whole tie?"),
            broad=True,
        )(
            lambda y, score, target: any_of(
                [_reaching(walk(labels), target)[0].fp for labels in tie_orders(y, score)]
            )
        ),
        Mistake(
            N_("the index returned"),
            N_("This is the index of the right threshold. How many false alarms does it give?"),
        )(lambda y, score, target: sum(row.tpr < target for row in table(y, score))),
        _RATES_FOR_COUNTS(_at_first(lambda c: c.fpr), _at_first(lambda c: 1 - c.precision)),
        _ALL_ALARMS(_at_first(lambda c: c.tp + c.fp), _at_first(lambda c: c.tp + c.fp - 1)),
        Mistake(
            N_("the threshold returned"),
            N_("This is the right threshold. How many negatives does it flag?"),
        )(Search(first_with_recall, ())),
        _NOT_THE_FEWEST(
            lambda y, score, target: y.count(0),
            _at_best(lambda c, target: c.precision if c.tpr >= target else BARRED),
        ),
        _DROPPED(_from(_corners_only)),
        curves.LAST_MISSED(_never_flagging_everybody),
        A_QUANTILE(*(_counting_at(way, strict) for way in QUANTILES for strict in (False, True))),
        Mistake(
            N_("a point between two thresholds"),
            N_("You interpolate along the curve. Can a threshold flag part of a case?"),
        )(
            _interpolated,
            _between_rows,
            lambda y, score, target: _interpolated(y, score, target) / y.count(0),
        ),
        common.ASSUMES_SORTED(
            _from(lambda y, score: walk(y)),
            _from(lambda y, score: [at(y, score, t) for t in score]),
        ),
        common.GRID(*map(_on_grid, (10, 20, 99, 100, 1000))),
        curves.ASCENDING(common.rescoring(false_alarms_at_recall, lambda s: -s)),
        common.assuming_unit(false_alarms_at_recall),
        common.merging(false_alarms_at_recall),
    ],
    [
        N_("A lower threshold never gives less recall, or fewer false alarms."),
        N_("So find the highest threshold whose recall is enough, and count there."),
    ],
    rule=WITH_SKLEARN,
    combinations=[_FALSE_ALARM_STEPS],
)
